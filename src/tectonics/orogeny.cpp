// Runs the orogeny kernel on the CPU executor.
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "exaggeration.hpp"
#include "orogeny_kernel.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/stencil/executor.hpp"
#include "worldfarm/stencil/row_params.hpp"
#include "worldfarm/stencil/sparse_cells.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {
namespace {

namespace kernel = orogeny_kernel;
using kernel::BoundaryValues;
using kernel::VerticalValues;

/// The uplift of an island arc where plates converge at full speed, for `islands` = 0.5.
constexpr float arc_m_per_era = 11000;
constexpr float cooling_rate_per_era = 2.2f;

kernel::Params make_kernel_params(const Grid& grid, const Geometry& geometry, int y,
                                  const Params& params, const kernel::Velocity* velocity_by_plate,
                                  float sea_level_rise_m) {
  const float era_fraction = compute_era_fraction_per_round(grid.size()) * rounds_per_drift;
  const float spacing_km = float(geometry.cell_spacing_km(y));
  kernel::Params kernel_params{
      .era_fraction = era_fraction,
      .inverse_exaggeration = 1 / compute_exaggeration(geometry),
      .ridges_per_km = 1 / (170 + 2.2f * float(geometry.resolution_km())),
      .arc_m_per_era = arc_m_per_era * (0.45f + 1.1f * params.islands),
      .cooling_fraction = 1 - exact::exp(-cooling_rate_per_era * era_fraction),
      .sea_level_rise_m = sea_level_rise_m,
      .velocity_by_plate = velocity_by_plate,
      .inverse_max_speed = 1 / get_max_plate_speed(grid),
      .half_spacing = exact::min(0.5f * spacing_km / boundary_distance_unit_km, INT16_MAX),
      .neighbor_distance = {},
      .neighbor_x = {},
      .neighbor_y = {}};
  const Neighborhood& neighborhood = grid.neighborhood();
  for (int k = 0; k < neighborhood.neighbor_count; ++k) {
    const NeighborOffset& offset = neighborhood.offsets[k];
    kernel_params.neighbor_distance[k] = offset.length * spacing_km / boundary_distance_unit_km;
    kernel_params.neighbor_x[k] = offset.vector_x;
    kernel_params.neighbor_y[k] = offset.vector_y;
  }
  return kernel_params;
}

void apply_row_contacts(const Neighborhood& neighborhood, const Crust& crust, const Ground& ground,
                        int y, const stencil::ResultRow<BoundaryValues>& boundary,
                        const kernel::Params& params) {
  const auto read = [plate = crust.plate.row(y), rock_bits = ground.rock.row(y)](std::ptrdiff_t i) {
    return kernel::PlateValues{plate[i], {rock_bits[i]}};
  };
  const auto offsets = stencil::compute_neighbor_offsets(crust.plate, neighborhood, y);
  stencil::for_label_boundary_cells(crust.plate, offsets, y, [&](int i) {
    const stencil::FieldNeighborhood cell{read, offsets, neighborhood.neighbor_count, i};
    boundary.set(i, kernel::apply_plate_contacts(cell, boundary.get(i), params));
  });
}

void store_row(const stencil::ResultRow<BoundaryValues>& boundary,
               const stencil::ResultRow<VerticalValues>& vertical, Crust& crust, Ground& ground) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative; lround does not vectorize
  const auto round_to_uint16 = [](float value) { return std::uint16_t(int(value + 0.5f)); };
  boundary.store(
      &BoundaryValues::boundary_distance, [](float value) { return std::int16_t(int(value)); },
      crust.boundary_distance);
  boundary.store(&BoundaryValues::subduction_rate, round_to_uint16, crust.subduction_rate);
  boundary.store(&BoundaryValues::collision_rate, round_to_uint16, crust.collision_rate);
  vertical.store(&VerticalValues::thermal_uplift, round_to_uint16, crust.thermal_uplift);
  vertical.store(&VerticalValues::height_m, [](float height_m) { return height_m; }, ground.height);
}

}  // namespace

void apply_orogeny(const Grid& grid, Crust& crust, Ground& ground, const Plates& plates,
                   const Params& params, float sea_level_rise_m) {
  std::vector<kernel::Velocity> velocities;
  velocities.reserve(plates.all.size());
  for (const Plate& plate : plates.all) velocities.push_back({plate.velocity.x, plate.velocity.y});
  const Geometry geometry(grid);
  const stencil::RowParams<kernel::Params> row_params(geometry, crust.plate.box(), [&](int y) {
    return make_kernel_params(grid, geometry, y, params, velocities.data(), sea_level_rise_m);
  });
  const Neighborhood& neighborhood = grid.neighborhood();
  const std::array<const UntypedField*, 7> fields{&crust.boundary_distance,
                                                  &crust.subduction_rate,
                                                  &crust.collision_rate,
                                                  &crust.thermal_uplift,
                                                  &crust.plate,
                                                  &ground.height,
                                                  &ground.rock};

  const auto to_float = [](auto value) { return float(value); };
  const auto load = [&](const stencil::RowLoader<BoundaryValues>& row) {
    row.load(&BoundaryValues::boundary_distance, to_float, crust.boundary_distance);
    row.load(&BoundaryValues::subduction_rate, to_float, crust.subduction_rate);
    row.load(&BoundaryValues::collision_rate, to_float, crust.collision_rate);
  };
  stencil::update_in_place<BoundaryValues>(grid, fields, load, [&](auto& row) {
    const int y = row.y();
    const kernel::Params kernel_params = row_params[y];
    const auto boundary = row.run(stencil::NoLocalValues{}, [&](const auto& cell) {
      return kernel::propagate_boundary(cell, kernel_params);
    });
    apply_row_contacts(neighborhood, crust, ground, y, boundary, row_params[y]);

    const float* height = ground.height.row(y);
    const float* thermal_uplift = row.widen(to_float, crust.thermal_uplift);
    const std::int32_t* rock_bits = ground.rock.row(y);
    const auto vertical = row.run_pointwise([&](int i) {
      return kernel::apply_uplift({height[i], thermal_uplift[i]}, {rock_bits[i]}, boundary.get(i),
                                  kernel_params);
    });
    store_row(boundary, vertical, crust, ground);
  });
}

}  // namespace worldfarm::tectonics
