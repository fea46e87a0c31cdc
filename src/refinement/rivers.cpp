// Carries the rivers and lakes of a coarse level over to a refined one.
#include <algorithm>
#include <cstdint>

#include "height_compression.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/breaching.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"
#include "worldfarm/math/float16.hpp"
#include "worldfarm/refinement/refine.hpp"

namespace worldfarm::refinement {
namespace {

/// The minimum compressed height of a divide above the major river that it separates from another
/// basin.
constexpr float min_divide_height = 0.5f;

}  // namespace

void enforce_drainage(World& world) {
  const Field<std::uint8_t> breach_flow =
      hydrology::breach_depressions(world.domain, world.elevation, world.cover);
  const float major_m3_per_s = Float16::decode(hydrology::get_major_river_threshold(world.grid())) *
                               hydrology::get_discharge_unit_m3_per_s(world.grid());
  // Breach channels are treated as major rivers, even if dry, so that they are preserved.
  for_cells(world.domain.box(), [&](int x, int y) {
    if (breach_flow(x, y) == no_flow) return;
    world.flow(x, y) = breach_flow(x, y);
    world.discharge(x, y) = exact::max(world.discharge(x, y), major_m3_per_s);
  });

  // A river that moves only in cardinal directions may pass beside lower ground of another basin.
  const Neighborhood& neighborhood = world.grid().neighborhood();
  world.domain.exchange(world.elevation, world.discharge, world.basin);
  const Field<float> height = world.elevation.clone(), discharge = world.discharge.clone();
  for_cells(world.domain.box(), [&](int x, int y) {
    if (world.cover(x, y) != Cover::land || breach_flow(x, y) != no_flow) return;
    const float min_river_discharge = 2 * exact::max(major_m3_per_s, discharge(x, y));
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
      const bool is_other_basin =
          world.basin[neighbor] != 0 && world.basin[neighbor] != world.basin(x, y);
      if (!is_other_basin || discharge[neighbor] < min_river_discharge) continue;
      const float divide_height =
          decompress_height(compress_height(height[neighbor]) + min_divide_height);
      if (divide_height <= world.elevation(x, y)) continue;
      world.elevation(x, y) = divide_height;
      world.discharge(x, y) = 0;
    }
  });
}

void copy_major_rivers(const World& world, hydrology::WaterState& water) {
  const float discharge_unit = hydrology::get_discharge_unit_m3_per_s(world.grid());
  const std::uint16_t major_discharge = hydrology::get_major_river_threshold(world.grid());
  for_cells(world.domain.box(), [&](int x, int y) {
    const std::uint16_t discharge = Float16::encode(world.discharge(x, y) / discharge_unit);
    if (discharge >= major_discharge) {
      water.discharge(x, y) = discharge;
      water.flow_direction(x, y) = world.flow(x, y);
    } else {
      water.discharge(x, y) = std::min<std::uint16_t>(water.discharge(x, y), major_discharge - 1);
    }
  });
}

int solve_steady_state_water(const LevelFields& level, std::span<const RiverCrossing> crossings,
                             Box window) {
  const DomainDecomposition& domain = level.domain;
  const Box box = domain.box();
  const Field<float>& height = level.ground.height;
  hydrology::DrainageParams boundary;
  if (!crossings.empty()) apply_river_crossings(domain, height, window, crossings, boundary);
  Field<Cover> cover(box);
  for_cells(box,
            [&](int x, int y) { cover(x, y) = height(x, y) < 0 ? Cover::ocean : Cover::land; });
  hydrology::FilledSurface filled =
      hydrology::fill_depressions(domain, height, cover, boundary.outlets, Connectivity::full);
  for_cells(box, [&](int x, int y) {
    level.water.lake_depth(x, y) = hydrology::encode_lake_depth(
        hydrology::decode_flood_height(filled.level(x, y)) - exact::max(height(x, y), 0));
  });
  filled.level = {};
  level.water.flow_direction.copy_from(filled.flow, box);

  constexpr float fixed_point_scale = 1 << 16;
  Field<std::int64_t> discharge(box);
  for_cells(box, [&](int x, int y) {
    discharge(x, y) =
        std::int64_t(fixed_point_scale * hydrology::compute_round_runoff_m(level.rain_mm(x, y)));
  });
  for (const hydrology::Inflow& inflow : boundary.inflows) {
    if (!box.contains(inflow.cell)) continue;
    discharge[inflow.cell] += std::int64_t(fixed_point_scale * inflow.discharge_m3_per_s /
                                           hydrology::get_discharge_unit_m3_per_s(domain.grid()));
  }
  const int sweep_count =
      filled.sweep_count + hydrology::accumulate_flow(domain, filled.flow, discharge);
  for_cells(box, [&](int x, int y) {
    level.water.discharge(x, y) = Float16::encode(float(discharge(x, y)) / fixed_point_scale);
  });
  return sweep_count;
}

}  // namespace worldfarm::refinement
