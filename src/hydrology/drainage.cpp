// Every depression is first filled to its spill level. Those whose evaporation would exceed their
// inflow then become sinks, with a salt lake or a salt pan, and flow is routed again, this time
// with sloping flood plains where there is no lake.
#include "worldfarm/hydrology/drainage.hpp"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "lakes.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/runoff.hpp"
#include "worldfarm/math/noise.hpp"

namespace worldfarm::hydrology {
namespace {

using exact::max;

constexpr float min_land_height_m = 0.5f;

FlowRouting route_flow(const DomainDecomposition& domain, const Field<float>& height,
                       const Field<Cover>& cover, const climate::Climate& climate,
                       std::span<const Outlet> outlets, std::span<const Inflow> inflows,
                       const Field<std::uint16_t>* rise) {
  FlowRouting routing{
      fill_depressions(domain, height, cover, outlets, Connectivity::cardinal, rise),
      Field<std::int64_t>(domain.box())};
  const double discharge_per_mm = get_discharge_per_runoff_mm(domain.grid());
  for_cells(domain.box(), [&](int x, int y) {
    if (is_sea(cover(x, y))) return;
    routing.discharge(x, y) = std::int64_t(
        discharge_per_mm * compute_runoff_mm(climate.rain(x, y), climate.temperature(x, y)));
  });
  for (const Inflow& inflow : inflows) {
    if (domain.box().contains(inflow.cell))
      routing.discharge[inflow.cell] +=
          std::int64_t(inflow.discharge_m3_per_s * milliliters_per_m3);
  }
  routing.surface.sweep_count += accumulate_flow(domain, routing.surface.flow, routing.discharge);
  return routing;
}

/// Returns the sediment's rise per cell, in `rise_unit_m`. It is nearly zero along the winding zero
/// contours of a noise field, which the rivers follow, and so meander. The banks between them are
/// raised slightly in `height`, which has the same effect on gentle slopes.
Field<std::uint16_t> build_flood_plains(const DomainDecomposition& domain, Field<float>& height,
                                        const Field<Cover>& cover, const DrainageParams& params) {
  constexpr float channel_m_per_km = 0.012f, bank_m_per_km = 0.3f;
  const Grid& grid = domain.grid();
  const Box box = domain.box();
  const double resolution_km = Geometry(grid).resolution_km();
  const float step_km = exact::min(float(resolution_km), 60);
  const Noise meander_noise(grid, Random(params.seed, "meanders"), 11 * resolution_km,
                            4 * resolution_km, 0.45f);
  const std::uint16_t major_river_threshold = get_major_river_threshold(grid);
  Field<std::uint16_t> rise(box);
  for_rows(box, [&](int y) {
    const std::vector<float> noise =
        meander_noise.sample(PlanetCoordinates(grid, box.x, y, box.width));
    for (int i = 0; i < box.width; ++i) {
      const bool is_river_bed = params.parent_discharge != nullptr &&
                                params.parent_discharge->row(y)[i] >= major_river_threshold;
      const float slope = is_river_bed
                              ? channel_m_per_km
                              : exact::lerp(channel_m_per_km, bank_m_per_km,
                                            exact::smoothstep(exact::abs(noise[i]), 0.1f, 0.45f));
      if (cover.row(y)[i] != Cover::land) continue;
      rise.row(y)[i] = 1 + int(slope * step_km / rise_unit_m);
      height.row(y)[i] += slope * step_km;
    }
  });
  return rise;
}

}  // namespace

float compute_runoff_mm(float rain_mm, float temperature_c) {
  const float evaporated =
      rain_mm /
      exact::sqrt(0.9f + exact::square(rain_mm / compute_potential_evaporation_mm(temperature_c)));
  return max(rain_mm - evaporated, 0.03f * rain_mm);
}

Drainage compute_drainage(const DomainDecomposition& domain, Field<float>& height,
                          Field<Cover>& cover, Field<Landform>& landform,
                          const climate::Climate& climate, const DrainageParams& params) {
  const Box box = domain.box();
  domain.exchange(cover);
  Drainage drainage;
  FlowRouting routing =
      route_flow(domain, height, cover, climate, params.outlets, params.inflows, nullptr);
  std::vector<Outlet> outlets = classify_lakes(domain, height, cover, climate, routing, params);
  // The sinks of the first routing remain: a window's edges, or the lowest cell of a world without
  // sea.
  for_cells_serial(box, [&](int x, int y) {
    if (routing.surface.flow(x, y) == no_flow && !is_sea(cover(x, y))) {
      outlets.push_back({{x, y}, decode_flood_height(routing.surface.level(x, y))});
    }
  });
  drainage.sweep_count = routing.surface.sweep_count;
  routing = {};
  const Field<std::uint16_t> rise = params.keep_heights
                                        ? Field<std::uint16_t>(box)
                                        : build_flood_plains(domain, height, cover, params);
  routing = route_flow(domain, height, cover, climate, outlets, params.inflows, &rise);
  drainage.sweep_count += routing.surface.sweep_count;

  drainage.discharge = Field<float>(box);
  for_cells(box, [&](int x, int y) {
    drainage.discharge(x, y) = float(double(routing.discharge(x, y)) / milliliters_per_m3);
  });
  routing.discharge = {};
  drainage.water_level = Field<float>(box);
  drainage.flow = std::move(routing.surface.flow);
  for_cells(box, [&](int x, int y) {
    Cover& cell_cover = cover(x, y);
    if (is_sea(cell_cover)) return;
    const float level = decode_flood_height(routing.surface.level(x, y));
    if (cell_cover == Cover::lake && level <= height(x, y))
      cell_cover = Cover::land;  // drained by a nearby sink
    const bool is_on_edge = !domain.grid().box().expand(-1, -1).contains({x, y});
    if (drainage.flow(x, y) == no_flow && cell_cover == Cover::land &&
        !(params.has_open_boundary && is_on_edge))
      cell_cover = Cover::lake;
    drainage.water_level(x, y) = level;
    if (params.keep_heights) return;
    if (!is_lake(cell_cover) && level > height(x, y) + min_lake_depth_m &&
        landform(x, y) == Landform::none) {
      landform(x, y) = Landform::basin;
    }
    drainage.water_level(x, y) = max(level, 2 * min_land_height_m);
    height(x, y) =
        is_lake(cell_cover) ? max(height(x, y), min_land_height_m) : drainage.water_level(x, y);
  });
  drainage.basin = label_basins(domain, drainage.flow, cover);
  return drainage;
}

}  // namespace worldfarm::hydrology
