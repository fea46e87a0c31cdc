#include "worldfarm/hydrology/coastal_landforms.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "water_bodies.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/runoff.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/parallel/least_cost.hpp"

namespace worldfarm::hydrology {
namespace {

using exact::max;
using exact::min;

/// The path cost of the cells that a fjord or delta does not reach.
constexpr float out_of_range = 1e9f;

/// Neighbor indices around a cell: two cardinal neighbors that are diagonal to each other, the flow
/// direction from the first to the second, and the opposite cell of their 2x2 block.
struct DiagonalStep {
  int from, to, direction, opposite;
};

std::vector<DiagonalStep> list_diagonal_steps(const Neighborhood& neighborhood) {
  const auto find_direction = [&](float right, float down) {
    int k = 0;
    while (exact::abs(neighborhood.offsets[k].vector_x - right) +
               exact::abs(neighborhood.offsets[k].vector_y - down) >
           0.01f)
      ++k;
    return k;
  };
  std::vector<DiagonalStep> diagonal_steps;
  for (int from = 0; from < 4; ++from) {
    for (const int to : {from ^ 2, from ^ 3}) {
      const NeighborOffset &a = neighborhood.offsets[from], &b = neighborhood.offsets[to];
      diagonal_steps.push_back({from, to,
                                find_direction(b.vector_x - a.vector_x, b.vector_y - a.vector_y),
                                find_direction(a.vector_x + b.vector_x, a.vector_y + b.vector_y)});
    }
  }
  return diagonal_steps;
}

/// Updates the mask `delta`. A delta that would enclose a small lagoon fills it; one that would cut
/// off a sea is removed.
void remove_blocking_deltas(const DomainDecomposition& domain, const Field<Cover>& cover,
                            Field<std::uint8_t>& delta) {
  constexpr double max_lagoon_km2 = 30'000;
  const Box box = domain.box();
  const double cell_area_km2 = Geometry(domain.grid()).mean_cell_area_km2();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  Field<Cover> new_cover = cover.clone();
  for_cells(box,
            [&](int x, int y) { new_cover(x, y) = delta(x, y) != 0 ? Cover::land : cover(x, y); });
  auto enclosed_sea = Field<std::uint8_t>::with_fixed_boundary(box, 0);
  WaterBodies(domain, new_cover)
      .for_each_enclosed_cell(box, [&](int x, int y, const ConnectedComponents::Component& body) {
        const bool is_lagoon = double(body.cell_count) * cell_area_km2 <= max_lagoon_km2;
        (is_lagoon ? delta : enclosed_sea)(x, y) = 1;
      });
  domain.exchange(enclosed_sea);
  const ConnectedComponents deltas(domain, delta, Connectivity::full);
  std::vector<std::int64_t> blocks_strait(deltas.local_components().size());
  const std::vector<Cell> cells = find_cells(box, [&](int x, int y) { return delta(x, y) != 0; });
  for (const Cell cell : cells) {
    for (int k = 0; k < neighborhood.neighbor_count; ++k)
      blocks_strait[deltas.label(cell.x, cell.y)] |=
          enclosed_sea[get_neighbor(neighborhood, cell, k)];
  }
  deltas.allreduce_max(blocks_strait);
  for (const Cell cell : cells)
    delta[cell] = blocks_strait[deltas.label(cell.x, cell.y)] == 0 ? 1 : 0;
}

}  // namespace

void breach_diagonal_steps(const CoastFields& fields, Field<std::uint8_t>& flow) {
  const Neighborhood& neighborhood = fields.domain.grid().neighborhood();
  if (neighborhood.neighbor_count == neighborhood.cardinal_count) return;
  constexpr std::uint16_t min_discharge = Float16::encode(0.9f);
  const std::vector<DiagonalStep> diagonal_steps = list_diagonal_steps(neighborhood);
  fields.domain.exchange(fields.height, fields.discharge, flow);
  const Field<float> old_height = fields.height.clone();
  const Field<std::uint16_t> old_discharge = fields.discharge.clone();
  for_cells(fields.domain.box(), [&](int x, int y) {
    if (old_height(x, y) < 0) return;
    for (const DiagonalStep& step : diagonal_steps) {
      const Cell from = get_neighbor(neighborhood, {x, y}, step.from);
      if (flow[from] != step.direction || old_discharge[from] < min_discharge) continue;
      if (old_height(x, y) > old_height[get_neighbor(neighborhood, {x, y}, step.opposite)])
        continue;
      const float mean_height = (max(old_height[from], 0) +
                                 max(old_height[get_neighbor(neighborhood, {x, y}, step.to)], 0)) /
                                2;
      fields.height(x, y) = min(fields.height(x, y), mean_height);
      fields.discharge(x, y) = std::max(fields.discharge(x, y), old_discharge[from]);
    }
  });
}

void carve_fjords(const CoastFields& fields, double warmth) {
  constexpr float typical_length_km = 210, min_catchment_km2 = 2200, cold_runoff_m = 0.4f;
  constexpr float max_floor_m = 1500, mouth_depth_m = -350, head_depth_m = -90;
  const Grid& grid = fields.domain.grid();
  const Box box = fields.domain.box();
  const Neighborhood& neighborhood = grid.neighborhood();
  const float step_km = float(Geometry(grid).resolution_km()),
              glacial_degrees = float(32 + 32 * warmth);
  const float catchment = max(2.5f, min_catchment_km2 / float(Geometry(grid).mean_cell_area_km2()));
  const std::uint16_t min_discharge = Float16::encode(cold_runoff_m * catchment);
  // The valley wall height of a high coast, at this resolution.
  const float wall_m = 55 * exact::sqrt(min(step_km, 60));
  const Noise roughness(grid, Random(fields.seed, "fjords"), 3500, 1500);
  fields.domain.exchange(fields.height);

  auto length_fraction = Field<float>::with_fixed_boundary(box, out_of_range);
  for_cells(box, [&](int x, int y) {
    length_fraction(x, y) = fields.height(x, y) < 0 ? 0 : out_of_range;
  });
  const auto get_entry_cost = [&](float path_cost, Cell cell) {
    if (fields.discharge[cell] < min_discharge || fields.height[cell] > max_floor_m)
      return out_of_range;
    const Point position = grid.get_planet_coordinates(cell);
    const float glaciation = exact::ramp(exact::abs(grid.compute_latitude(position)),
                                         glacial_degrees, glacial_degrees + 12);
    if (glaciation == 0) return out_of_range;
    float max_neighbor_m = 0;
    for (int k = 0; k < neighborhood.neighbor_count; ++k)
      max_neighbor_m = max(max_neighbor_m, fields.height[get_neighbor(neighborhood, cell, k)]);
    const float length_km = fields.extent_scale * typical_length_km * glaciation *
                            exact::exp2(1.8f * roughness.sample(position)) *
                            (0.1f + 1.4f * exact::ramp(max_neighbor_m, 0.3f * wall_m, 2 * wall_m));
    const float total = path_cost + step_km / length_km;
    return total < 1 ? total : out_of_range;
  };
  propagate_least_cost(fields.domain, length_fraction, out_of_range, neighborhood.cardinal_count,
                       get_entry_cost, [](Cell) { return 0.0f; });
  for_cells(box, [&](int x, int y) {
    if (length_fraction(x, y) == 0 || length_fraction(x, y) == out_of_range) return;
    fields.height(x, y) = exact::lerp(mouth_depth_m, head_depth_m, length_fraction(x, y));
    fields.landform(x, y) = Landform::fjord;
  });
}

void build_deltas(const CoastFields& fields, Field<Cover>& cover) {
  // The length grows with the square root of the discharge: about 130 km for 20,000 m³/s in shallow
  // water.
  constexpr float km_per_root_discharge = 1.3f, min_discharge_m3_per_s = 3000, max_length_km = 260;
  constexpr float min_seabed_m = -400, halving_depth_m = 250;
  const Grid& grid = fields.domain.grid();
  const Box box = fields.domain.box();
  const Neighborhood& neighborhood = grid.neighborhood();
  const float step_km = float(Geometry(grid).resolution_km()),
              discharge_unit = get_discharge_unit_m3_per_s(grid);
  if (step_km > max_length_km) return;
  const std::uint16_t min_discharge = Float16::encode(min_discharge_m3_per_s / discharge_unit);
  const Noise lobe_noise(grid, Random(fields.seed, "deltas"), 160, 3 * step_km, 0.75f);
  fields.domain.exchange(cover);

  // The cost is the remaining length, negated.
  auto cost = Field<float>::with_fixed_boundary(box, out_of_range);
  for_cells(box, [&](int x, int y) {
    if (cover(x, y) != Cover::land || fields.discharge(x, y) < min_discharge) return;
    const float discharge = Float16::decode(fields.discharge(x, y)) * discharge_unit;
    cost(x, y) =
        -fields.extent_scale * min(km_per_root_discharge * exact::sqrt(discharge), max_length_km);
  });
  const auto get_entry_cost = [&](float path_cost, Cell cell) {
    if (cover[cell] != Cover::ocean || fields.height[cell] < min_seabed_m ||
        fields.landform[cell] == Landform::fjord) {
      return out_of_range;
    }
    const float total =
        path_cost + step_km * (0.8f - fields.height[cell] / halving_depth_m) *
                        exact::exp2(1.5f * lobe_noise.sample(grid.get_planet_coordinates(cell)));
    return total < 0 ? total : out_of_range;
  };
  propagate_least_cost(fields.domain, cost, out_of_range, neighborhood.cardinal_count,
                       get_entry_cost, [](Cell) { return -out_of_range; });
  Field<std::uint8_t> delta(box);
  for_cells(box, [&](int x, int y) {
    delta(x, y) = cover(x, y) == Cover::ocean && cost(x, y) != out_of_range;
  });
  remove_blocking_deltas(fields.domain, cover, delta);
  for_cells(box, [&](int x, int y) {
    if (delta(x, y) == 0) return;
    cover(x, y) = Cover::land;
    fields.height(x, y) = 0.5f - 0.01f * min(cost(x, y), 0);
    fields.landform(x, y) = Landform::delta;
  });
}

}  // namespace worldfarm::hydrology
