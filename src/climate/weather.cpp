// Initializes the atmosphere, and runs the weather kernel on the CPU executor. Rates are specified
// per kilometer traveled, so the weather does not depend on the resolution.
#include "worldfarm/climate/weather.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "weather_kernel.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/math/latitude_samples.hpp"
#include "worldfarm/stencil/executor.hpp"
#include "worldfarm/stencil/row_params.hpp"

namespace worldfarm::climate {
namespace {

namespace kernel = weather_kernel;

/// The e-folding distances over which air relaxes to a new equilibrium.
constexpr float sea_evaporation_km = 600, ground_evaporation_km = 4000, river_evaporation_km = 1500;
constexpr float drizzle_km = 4500, condensation_km = 150;
/// The annual rainfall from saturated air that loses all its moisture within one kilometer.
constexpr float moisture_flux_mm_km = 5e6f;
/// The cells that a wind of speed 1 travels in a round.
constexpr float max_courant_number = 0.5f;
/// Limits the step on the smallest maps, whose cells are wider than the e-folding distances.
constexpr float max_travel_km = 400;

/// Trade winds, westerlies and polar easterlies, with the rain belts between them.
PackedSnorm8x4 compute_prevailing(float latitude, float north_x, float north_y, float warming_k) {
  const float abs_latitude = exact::abs(latitude), hemisphere = latitude < 0 ? -1 : 1;
  const float zonal_phase = 0.25f + (abs_latitude - 15) / 60 * (abs_latitude < 15 ? 0.6f : 1);
  const float eastward = exact::clamp(-1.6f * exact::sin_turns(zonal_phase), -1, 1);
  const float northward = -0.45f * hemisphere * exact::sin_turns(abs_latitude / 60);
  const float temperature_c = -18 + 46 * exact::cos_degrees(abs_latitude) + warming_k;
  return PackedSnorm8x4::pack((-north_y * eastward + north_x * northward) * 0.9f,
                              (north_x * eastward + north_y * northward) * 0.9f,
                              temperature_c / kernel::temperature_scale_c,
                              exact::cos_turns(abs_latitude / 52));
}

kernel::Params make_kernel_params(const Neighborhood& neighborhood, float spacing_km,
                                  float wetness) {
  const float travel_km = exact::min(spacing_km * max_courant_number, max_travel_km);
  const auto compute_rate = [&](float e_folding_km) {
    return 1 - exact::exp(-travel_km / e_folding_km);
  };
  kernel::Params params{.sea_evaporation_rate = compute_rate(sea_evaporation_km),
                        .ground_evaporation_rate = compute_rate(ground_evaporation_km),
                        .river_evaporation_rate = compute_rate(river_evaporation_km),
                        .drizzle_rate = compute_rate(drizzle_km),
                        .condensation_rate = 0.8f * compute_rate(condensation_km),
                        .rain_mm_per_humidity = wetness * moisture_flux_mm_km /
                                                (kernel::saturation_humidity * travel_km),
                        .courant_x = {},
                        .courant_y = {}};
  const float cardinal_count = float(neighborhood.cardinal_count);
  for (int k = 0; k < neighborhood.cardinal_count; ++k) {
    params.courant_x[k] =
        neighborhood.offsets[k].vector_x * max_courant_number * 4 / cardinal_count;
    params.courant_y[k] =
        neighborhood.offsets[k].vector_y * max_courant_number * 4 / cardinal_count;
  }
  return params;
}

}  // namespace

Atmosphere::Atmosphere(const Grid& grid, Box box, const Params& params)
    : humidity(box),
      rain_mm(box),
      prevailing(box),
      rainfall_factor(float(0.4 + 1.2 * params.wetness)) {
  const Box padded = box.expand(halo_width, halo_width);
  const float warming_k = 30 * float(params.warmth - 0.5);
  const auto compute_prevailing_bits = [=](float latitude, float north_x, float north_y) {
    return compute_prevailing(latitude, north_x, north_y, warming_k).bits;
  };
  const auto compute_initial_humidity = [](std::int32_t prevailing_bits) {
    const float temperature_c = PackedSnorm8x4{prevailing_bits}[kernel::sea_level_temperature] *
                                kernel::temperature_scale_c;
    return std::uint16_t(int(0.6f * kernel::saturation_humidity *
                             kernel::compute_relative_saturation(temperature_c)));
  };
  // Without point poles, all cells of a row have the same latitude.
  const int sample_count = grid.has_point_poles() ? padded.width : 1;
  for_rows(padded, [&](int y) {
    const LatitudeSamples samples(grid, PlanetCoordinates(grid, padded.x, y, sample_count));
    std::int32_t* const row = &prevailing(padded.x, y);
    dispatch_simd([&] {
      stencil::convert_cells(sample_count, row, compute_prevailing_bits, samples.latitude.data(),
                             samples.north_x.data(), samples.north_y.data());
      std::fill_n(row + sample_count, padded.width - sample_count, row[0]);
      stencil::convert_cells(padded.width, &humidity(padded.x, y), compute_initial_humidity, row);
    });
  });
}

void advect_moisture(const Grid& grid, Atmosphere& atmosphere, const Field<float>& height,
                     const Field<std::uint16_t>& discharge, std::uint16_t river_threshold) {
  using kernel::Result;
  using kernel::StencilValues;

  const Geometry geometry(grid);
  const stencil::RowParams<kernel::Params> row_params(geometry, height.box(), [&](int y) {
    return make_kernel_params(grid.neighborhood(), float(geometry.cell_spacing_km(y)),
                              atmosphere.rainfall_factor);
  });
  const std::array<const UntypedField*, 5> fields{
      &height, &atmosphere.humidity, &atmosphere.prevailing, &atmosphere.rain_mm, &discharge};

  const auto load = [&](const stencil::RowLoader<StencilValues>& row) {
    row.load(
        &StencilValues::humidity, [](std::uint16_t value) { return float(value); },
        atmosphere.humidity);
    row.load(
        &StencilValues::sea_mask, [](float height_m) { return height_m < 0 ? 1.0f : 0.0f; },
        height);
    row.load(
        &StencilValues::temperature_c,
        [](float height_m, std::int32_t prevailing_bits) {
          return kernel::compute_surface_temperature_c(height_m, {prevailing_bits});
        },
        height, atmosphere.prevailing);
  };
  stencil::update_in_place<StencilValues>(grid, fields, load, [&](auto& row) {
    const std::int32_t* prevailing = atmosphere.prevailing.row(row.y());
    const float* excess_discharge =
        row.widen([=](std::uint16_t code) { return float(code - river_threshold); }, discharge);
    const auto results = row.run(
        [=](int i) { return kernel::LocalValues{{prevailing[i]}, excess_discharge[i] > 0}; },
        [params = row_params[row.y()]](const auto& cell) {
          return kernel::update_cell(cell, params);
        });
    results.store(
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative; lround does not vectorize
        &Result::humidity, [](float value) { return std::uint16_t(int(value + 0.5f)); },
        atmosphere.humidity);
    results.store(
        &Result::rain_mm, [](float value) { return std::uint16_t(int(value)); },
        atmosphere.rain_mm);
  });
}

}  // namespace worldfarm::climate
