// Runs the runoff kernel on the CPU executor.
#include "worldfarm/hydrology/runoff.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "runoff_kernel.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/stencil/executor.hpp"
#include "worldfarm/stencil/row_params.hpp"

namespace worldfarm::hydrology {
namespace {

namespace kernel = runoff_kernel;

/// Lakes rise at this rate until they spill. Their surface slopes by one round's rise per cell.
constexpr float lake_rise_m_per_era = 500;
/// Rivers stop incising at this slope, so that plains still descend to the sea.
constexpr float graded_slope_m_per_km = 0.045f;
/// How strongly the dip of the rock deflects a stream from the steepest descent, causing meanders.
constexpr float dip_deflection = 0.4f;
/// The deep sea floor diffuses this many times as fast as land, which smooths tectonic artifacts.
constexpr float deep_sea_diffusion_factor = 7;

kernel::Params make_kernel_params(const Neighborhood& neighborhood, float spacing_km,
                                  const ErosionParams& erosion) {
  const float lake_rise_m =
      exact::max(lake_rise_m_per_era * spacing_km / 40'000, 2 * lake_depth_unit_m);
  kernel::Params params{
      .incision = erosion.incision,
      .protected_discharge = erosion.protected_discharge,
      .diffusion = erosion.diffusion,
      .deep_sea_diffusion = exact::min(deep_sea_diffusion_factor * erosion.diffusion, 0.1f),
      .lake_rise_m = lake_rise_m,
      .min_drop_m = lake_rise_m + graded_slope_m_per_km * spacing_km,
      .inverse_distance = {},
      .dip_weight_x = {},
      .dip_weight_y = {}};
  for (int k = 0; k < neighborhood.neighbor_count; ++k) {
    const NeighborOffset& offset = neighborhood.offsets[k];
    params.inverse_distance[k] = 1 / offset.length;
    params.dip_weight_x[k] = dip_deflection * offset.vector_x / exact::square(offset.length);
    params.dip_weight_y[k] = dip_deflection * offset.vector_y / exact::square(offset.length);
  }
  return params;
}

void load_row(const stencil::RowLoader<kernel::StencilValues>& row, const WaterState& water,
              const Ground& ground) {
  using kernel::StencilValues;
  row.load(&StencilValues::height_m, [](float height_m) { return height_m; }, ground.height);
  row.load(
      &StencilValues::surface_m,
      [](float height_m, std::uint16_t lake_depth) {
        return exact::max(height_m, 0) + float(lake_depth) * lake_depth_unit_m;
      },
      ground.height, water.lake_depth);
  row.load(
      &StencilValues::outflow,
      [](std::uint16_t discharge, std::uint8_t direction) {
        return kernel::pack_outflow(Float16::decode(discharge), direction);
      },
      water.discharge, water.flow_direction);
  row.load(
      &StencilValues::sediment_m,
      [](std::uint16_t code) { return Float16::decode(code) - Float16::min; }, water.sediment);
}

void store_row(const stencil::ResultRow<kernel::Result>& results, WaterState& water,
               Ground& ground) {
  using kernel::Result;
  results.store(&Result::height_m, [](float height_m) { return height_m; }, ground.height);
  results.store(
      &Result::lake_depth_m, [](float depth_m) { return encode_lake_depth(depth_m); },
      water.lake_depth);
  results.store(
      &Result::discharge, [](float discharge) { return Float16::encode(discharge); },
      water.discharge);
  results.store(
      &Result::sediment_m, [](float load_m) { return Float16::encode(load_m + Float16::min); },
      water.sediment);
  results.store(
      &Result::direction, [](std::int32_t direction) { return std::uint8_t(direction); },
      water.flow_direction);
}

template <bool ProtectsRivers>
void run_kernel(const Grid& grid, WaterState& water, Ground& ground,
                const Field<std::uint16_t>& rain_mm,
                const stencil::RowParams<kernel::Params>& row_params) {
  const std::array<const UntypedField*, 7> fields{
      &ground.height,  &ground.rock,          &water.lake_depth, &water.discharge,
      &water.sediment, &water.flow_direction, &rain_mm};
  const auto load = [&](const auto& row) { load_row(row, water, ground); };
  stencil::update_in_place<kernel::StencilValues>(grid, fields, load, [&](auto& row) {
    const kernel::Params params = row_params[row.y()];
    const std::int32_t* rock = ground.rock.row(row.y());
    const float* rain = row.widen([](std::uint16_t value) { return float(value); }, rain_mm);
    const auto results = row.run_with_fast_path(
        [=](int i) { return kernel::LocalValues{{rock[i]}, rain[i]}; },
        [&](const auto& cell) {
          if constexpr (ProtectsRivers) {
            return kernel::update_protected_cell(cell, params);
          } else {
            return kernel::update_cell(cell, params);
          }
        },
        [](const auto& cell) { return kernel::is_open_sea(cell); },
        [&](const auto& cell) { return kernel::update_open_sea_cell(cell, params); });
    store_row(results, water, ground);
  });
}

}  // namespace

// Beyond a non-periodic edge the lake depth is the maximum, so no water flows off the map.
WaterState::WaterState(Box box)
    : lake_depth(Field<std::uint16_t>::with_fixed_boundary(box, UINT16_MAX)),
      discharge(box),
      sediment(box),
      flow_direction(Field<std::uint8_t>::with_fixed_boundary(box, no_flow)) {
  for_rows(box, [&](int y) { std::fill_n(lake_depth.row(y), box.width, 0); });
}

float get_discharge_unit_m3_per_s(const Grid& grid) {
  constexpr double seconds_per_year = 31'557'600;
  return float(Geometry(grid).mean_cell_area_km2() * 1e6 / seconds_per_year);
}

std::uint16_t get_major_river_threshold(const Grid& grid) {
  constexpr float major_river_m3_per_s = 1500;
  return Float16::encode(exact::max(major_river_m3_per_s / get_discharge_unit_m3_per_s(grid), 1));
}

void route_and_erode(const Grid& grid, WaterState& water, Ground& ground,
                     const Field<std::uint16_t>& rain_mm, const ErosionParams& erosion) {
  const Geometry geometry(grid);
  const stencil::RowParams<kernel::Params> row_params(geometry, ground.height.box(), [&](int y) {
    return make_kernel_params(grid.neighborhood(), float(geometry.cell_spacing_km(y)), erosion);
  });
  if (erosion.protected_discharge <= Float16::max) {
    run_kernel<true>(grid, water, ground, rain_mm, row_params);
  } else {
    run_kernel<false>(grid, water, ground, rain_mm, row_params);
  }
}

}  // namespace worldfarm::hydrology
