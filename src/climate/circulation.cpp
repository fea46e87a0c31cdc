// Winds advect heat and water vapor, and the vapor precipitates where the air rises.
#include "circulation.hpp"

#include <utility>

#include "constants.hpp"
#include "transport.hpp"
#include "winds.hpp"
#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::climate {
namespace {

using namespace exact;
using namespace fitted;

constexpr float open_sea_c = 0, pack_ice_c = -12;  ///< air temperature
constexpr float vapor_at_freezing_mm = 11, max_vapor_temperature_c = 34;
constexpr float max_lift = 2.5f;

/// The saturation vapor content of an air column (Clausius-Clapeyron relation).
inline float compute_saturation_vapor_mm(float celsius) {
  return vapor_at_freezing_mm * exp(vapor_growth_per_k * min(celsius, max_vapor_temperature_c));
}

TransportSolver make_transport_solver(const Geography& geography, const Winds& winds) {
  LatticeField diffusivity = map_cells(
      [](float belt) {
        return seconds_per_day * lerp(tropical_diffusivity_km2_s, storm_diffusivity_km2_s,
                                      smoothstep(abs(belt), 15, 45));
      },
      winds.belt_latitude);
  return {geography.lattice,
          {winds.wind.right.clone(), winds.wind.down.clone()},
          std::move(diffusivity)};
}

/// Air relaxes to the seasonal anomaly of the surface and advects it downwind. The amplitude is
/// large over land and small over open sea; sea ice has a winter like that of land. Without
/// currents to redistribute heat, land is also hotter in the tropics and colder near the poles all
/// year.
LatticeField compute_air_temperature(const Geography& geography, const TransportSolver& solver,
                                     float declination) {
  // Hot ground radiates more, which saturates the seasonal forcing at a large tilt.
  const float forcing = 3 * declination / (2 + abs(declination));
  const float contrast = geography.insolation_contrast;
  LatticeField source = map_cells(
      [=](float land, float latitude, float mean_c, float current_k) {
        const float sine = sin_degrees(latitude);
        const float summer = forcing * sine;
        const float winter_k = land_winter_k * lerp(tropical_winter_fraction, 1, abs(sine));
        const float over_land = summer * (summer > 0 ? land_summer_k : winter_k) +
                                contrast * lerp(tropical_land_k, -polar_land_k, square(sine));
        const float season = clamp(declination, -1, 1) * smooth_hemisphere_sign(latitude);
        const float open_sea = summer * sea_amplitude_k + current_k -
                               winter_current_fraction * season * max(current_k, 0);
        const float ice = smoothstep(mean_c + open_sea, open_sea_c, pack_ice_c);
        const float over_sea = open_sea + ice * ice_winter_k * min(summer, 0);
        return lerp(over_sea / sea_relaxation_days, over_land / land_relaxation_days, land);
      },
      geography.land, geography.effective_latitude, geography.mean_c, geography.current_k);
  LatticeField sink_rate = map_cells(
      [](float land) { return lerp(1 / sea_relaxation_days, 1 / land_relaxation_days, land); },
      geography.land);
  return map_cells([](float mean_c, float anomaly_k) { return mean_c + anomaly_k; },
                   geography.mean_c,
                   solver.solve_steady_state(std::move(source), std::move(sink_rate)));
}

/// Ascent relative to the latitude belt, as the natural logarithm of a factor on the rain rate.
LatticeField compute_lift(const Geography& geography, const Winds& winds) {
  // Air rises on the side of a low where it moves poleward, and subsides on the other, so a monsoon
  // has a desert to its west (Rodwell and Hoskins 1996).
  const LatticeField monsoon_lift = map_cells(
      [](float heating, float east, float north, float latitude) {
        return lift_by_heating * heating + lift_by_westerly_m_s * east * gaussian(latitude, 25) +
               lift_by_poleward_m_s * north * smooth_hemisphere_sign(latitude) *
                   smoothstep(abs(latitude), 55, 30);
      },
      winds.heating, winds.monsoon.east, winds.monsoon.north, geography.latitude);
  // The subtropical highs cause subsidence on west coasts, most where there is upwelling. Storms
  // form over the warm currents off east coasts.
  const LatticeField coastal_lift = map_cells(
      [](float west_coast_index, float upwelling, float landfall, float latitude) {
        const float west = max(west_coast_index, 0) * gaussian(abs(latitude) - 26, 16);
        const float east = max(-west_coast_index, 0) * gaussian(abs(latitude) - 35, 16);
        return lift_by_landfall_per_day * soft_sign(landfall, 1) + east_coast_lift * east -
               west_coast_subsidence * west - upwelling_subsidence * upwelling;
      },
      geography.west_coast_index, geography.upwelling, dot(winds.wind, geography.land_gradient),
      geography.effective_latitude);
  // Solar heating of an island triggers convection in the moist air under those highs.
  const LatticeField island_convection = map_cells(
      [](float island, float latitude) {
        return island_lift * island * gaussian(abs(latitude) - 23, 14);
      },
      geography.island_index, geography.effective_latitude);
  return map_cells(
      [](float monsoon, float coasts, float island_index, float rain_noise) {
        return min(monsoon + coasts + island_index + rain_noise, max_lift);
      },
      monsoon_lift, coastal_lift, island_convection, geography.rain_noise);
}

/// The fraction of its vapor that saturated air precipitates per day. It peaks in the tropical rain
/// belt, on the equator, and on the storm tracks, which are strongest in winter.
LatticeField compute_rain_rate(const Geography& geography, const Winds& winds, float declination) {
  const float width_scale =
      max(1, sqrt(geography.declination_amplitude));  // a fast-moving belt spreads its rain
  const float summer_north = clamp(declination, -1, 1);
  return map_cells(
      [=](float belt, float lift, float land, float latitude) {
        const float storm_track_offset = abs(belt) - storm_degrees;
        const float storms =
            gaussian(min(storm_track_offset, 0), storm_width_degrees) *
            lerp(1, polar_storm_fraction, smoothstep(storm_track_offset, 0, 30)) *
            (1 - summer_storm_reduction * summer_north * smooth_hemisphere_sign(belt) * (1 - land));
        return (belt_rain_per_day / width_scale * gaussian(belt, belt_width_degrees * width_scale) +
                equator_rain_per_day * gaussian(latitude, 7) + storm_rain_per_day * storms +
                background_rain_per_day) *
               exp(lift);
      },
      winds.belt_latitude, compute_lift(geography, winds), geography.land,
      geography.effective_latitude);
}

LatticeField compute_rainfall(const Geography& geography, const Winds& winds,
                              const TransportSolver& solver, const LatticeField& temperature_c,
                              float declination) {
  const LatticeField upslope = dot(winds.wind, geography.height_gradient);  // km/day
  const LatticeField rate = compute_rain_rate(geography, winds, declination);
  const LatticeField capacity =
      map_cells([](float celsius) { return compute_saturation_vapor_mm(celsius); }, temperature_c);
  const auto get_evaporation_rate = [](float land) {
    return lerp(1 / evaporation_days, 1 / land_evaporation_days, land);
  };
  LatticeField source = map_cells(
      [=](float land, float saturation_mm) { return get_evaporation_rate(land) * saturation_mm; },
      geography.land, capacity);
  LatticeField sink_rate = map_cells(
      [=](float land, float rain_rate, float ascent, float slope_squared) {
        return get_evaporation_rate(land) + rain_rate * lerp(1, runoff_fraction, land) +
               range_drying_per_km *
                   (max(ascent, 0) + gust_m_s * km_day_per_m_s * sqrt(slope_squared));
      },
      geography.land, rate, upslope, dot(geography.height_gradient, geography.height_gradient));
  return map_cells(
      [](float vapor_mm, float saturation_mm, float rain_rate, float ascent) {
        // Rain that falls through dry air evaporates.
        const float humidity = clamp(vapor_mm / saturation_mm, 0.01f, 1);
        return (rain_rate + slope_rain_per_km * max(ascent, 0)) * saturation_mm *
               pow(humidity, 1 + humidity_power) * rain_gain;
      },
      solver.solve_steady_state(std::move(source), std::move(sink_rate)), capacity, rate, upslope);
}

struct Season {
  VectorField wind;
  LatticeField temperature_c, rain_mm;
};

/// `declination` is the solar declination relative to Earth's at the June solstice.
Season compute_season(const Geography& geography, float declination) {
  Winds winds(geography, declination);
  const TransportSolver solver = make_transport_solver(geography, winds);
  LatticeField temperature_c = compute_air_temperature(geography, solver, declination);
  LatticeField rain_mm = compute_rainfall(geography, winds, solver, temperature_c, declination);
  return {std::move(winds.wind), std::move(temperature_c), std::move(rain_mm)};
}

}  // namespace

LargeScaleClimate::LargeScaleClimate(const ReliefFields& relief, const Grid& grid,
                                     const Params& params) {
  Geography geography(relief, grid, params);
  Season north = compute_season(geography, geography.declination_amplitude);
  Season equinox = compute_season(geography, 0);
  Season south = compute_season(geography, -geography.declination_amplitude);
  const auto compute_rain_weighted_wind = [&](LatticeField VectorField::* component) {
    return map_cells(
        [](float a, float a_mm, float b, float b_mm, float c, float c_mm) {
          return (a * a_mm + 2 * b * b_mm + c * c_mm) / ((a_mm + 2 * b_mm + c_mm) * km_day_per_m_s);
        },
        north.wind.*component, north.rain_mm, equinox.wind.*component, equinox.rain_mm,
        south.wind.*component, south.rain_mm);
  };
  lattice = geography.lattice;
  fields[wind_right] = compute_rain_weighted_wind(&VectorField::right);
  fields[wind_down] = compute_rain_weighted_wind(&VectorField::down);
  fields[north_c] = std::move(north.temperature_c);
  fields[equinox_c] = std::move(equinox.temperature_c);
  fields[south_c] = std::move(south.temperature_c);
  fields[north_mm] = std::move(north.rain_mm);
  fields[equinox_mm] = std::move(equinox.rain_mm);
  fields[south_mm] = std::move(south.rain_mm);
  fields[latitude] = std::move(geography.effective_latitude);
  fields[coarse_land] = std::move(geography.land);
  for (LatticeField& field : fields) lattice.fill_halo(field);
}

}  // namespace worldfarm::climate
