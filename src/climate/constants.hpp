// Constants of the seasonal climate at Earth's tilt, warmth and wetness. They are fitted to Earth
// without the Americas and to an idealized continent (see docs/climate.md). None is specific to a
// location.
#pragma once

namespace worldfarm::climate::fitted {

// The annual mean sea-level temperature decreases with sin²(latitude) and sin⁴(latitude).
inline constexpr float equator_c = 26.4f;
inline constexpr float cooling_sin2_k = 18.2f;
inline constexpr float cooling_sin4_k = 15.7f;
// Fitted to surface temperatures, so it differs from the lapse rate of the free atmosphere.
inline constexpr float surface_lapse_rate_k_per_km = 5.72f;

// The solstice temperature anomaly of land at a pole, without advection.
inline constexpr float land_summer_k = 26.1f;
inline constexpr float land_winter_k = 33.4f;
// The fraction of that winter anomaly that remains in the tropics.
inline constexpr float tropical_winter_fraction = 0.28f;
// In the annual mean, land is this much warmer than the sea at the equator, and colder at a pole.
inline constexpr float tropical_land_k = 2.45f;
inline constexpr float polar_land_k = 9.0f;
// The solstice anomaly over open sea and over sea ice.
inline constexpr float sea_amplitude_k = 5.71f;
inline constexpr float ice_winter_k = 17.0f;
// The time scale on which air relaxes to the surface temperature.
inline constexpr float land_relaxation_days = 1.71f;
inline constexpr float sea_relaxation_days = 0.564f;
// The warming of dry ground, which has no evaporative cooling.
inline constexpr float desert_heat_k = 3.61f;

// Ocean currents, off a long, straight coast.
inline constexpr float gyre_radius_km = 1440.0f;
inline constexpr float gyre_boundary_degrees = 38.8f;
inline constexpr float cold_current_k = 5.94f;
inline constexpr float warm_current_k = 1.6f;
inline constexpr float warm_drift_k = 18.0f;
inline constexpr float cold_drift_k = 2.88f;
// A warm current's effect is larger by this fraction in winter, and smaller in summer.
inline constexpr float winter_current_fraction = 0.65f;
// Upwelling of cold water along west coasts.
inline constexpr float upwelling_radius_km = 385.0f;
inline constexpr float upwelling_degrees = 24.2f;
inline constexpr float upwelling_width_degrees = 8.98f;

// The tilt of the climate belts across a continent, and their deflection toward high ground.
inline constexpr float continent_radius_km = 2200.0f;
inline constexpr float belt_tilt_degrees = 13.0f;
inline constexpr float belt_deflection_degrees_per_km = 4.0f;

// The wind belts shift with the solar declination, and farther over heated land.
inline constexpr float belt_shift_degrees = 3.89f;
inline constexpr float land_shift_degrees = 4.02f;
inline constexpr float monsoon_shift_degrees = 15.2f;
inline constexpr float storm_shift_degrees = 7.44f;
inline constexpr float trades_end_degrees = 33.9f;
inline constexpr float trade_wind_m_s = 6.95f;
inline constexpr float trade_inflow_m_s = 1.44f;
inline constexpr float westerly_m_s = 7.1f;
inline constexpr float tropical_diffusivity_km2_s = 0.839f;
inline constexpr float storm_diffusivity_km2_s = 2.08f;

// Monsoons: air converges on heated land and circulates around it, and diverges from cold land.
inline constexpr float monsoon_radius_km = 766.0f;
inline constexpr float monsoon_degrees = 45.0f;
inline constexpr float monsoon_fade_degrees = 51.8f;
inline constexpr float plateau_heating_per_km = 0.945f;
// Relative to a summer heating of 1: winter cooling, and year-round tropical heating.
inline constexpr float winter_cooling = 2.23f;
inline constexpr float tropical_heating = 0.992f;
inline constexpr float monsoon_inflow_m_s = 5.46f;
inline constexpr float monsoon_rotation_m_s = 1.66f;

// Water vapor.
inline constexpr float vapor_growth_per_k = 0.0601f;
inline constexpr float evaporation_days = 8.69f;
inline constexpr float land_evaporation_days = 418.0f;
// The fraction of the rain on land that does not re-evaporate.
inline constexpr float runoff_fraction = 0.0978f;
// Vapor loss and rainfall per km of ascent. Gusts ascend slopes of any aspect.
inline constexpr float range_drying_per_km = 0.234f;
inline constexpr float gust_m_s = 0.723f;
inline constexpr float slope_rain_per_km = 0.0322f;
// Rain decreases faster than relative humidity. The gain represents moisture convergence.
inline constexpr float humidity_power = 0.205f;
inline constexpr float rain_gain = 1.71f;

// The fraction of its vapor that saturated air precipitates per day.
inline constexpr float belt_rain_per_day = 0.217f;
inline constexpr float belt_width_degrees = 10.3f;
inline constexpr float equator_rain_per_day = 0.0584f;
inline constexpr float storm_rain_per_day = 0.124f;
inline constexpr float storm_degrees = 53.7f;
inline constexpr float storm_width_degrees = 16.8f;
inline constexpr float polar_storm_fraction = 0.555f;
inline constexpr float summer_storm_reduction = 0.313f;
inline constexpr float background_rain_per_day = 0.0199f;

// Additive terms in the natural logarithm of that fraction.
inline constexpr float lift_by_heating = 0.549f;
inline constexpr float lift_by_poleward_m_s = 0.237f;
inline constexpr float lift_by_westerly_m_s = 0.221f;
inline constexpr float upwelling_subsidence = 1.14f;
inline constexpr float west_coast_subsidence = 0.402f;
inline constexpr float east_coast_lift = 2.11f;
inline constexpr float island_lift = 1.5f;
inline constexpr float lift_by_landfall_per_day = 0.19f;

// Per-cell downscaling.
inline constexpr float rain_shadow_length_km = 334.0f;
inline constexpr float orographic_rain_per_km = 0.493f;
inline constexpr float rain_decay_per_km = 0.105f;
inline constexpr float sea_breeze_rain = 0.32f;
inline constexpr float sea_breeze_damping = 0.302f;
inline constexpr float driest_month_fraction = 0.875f;

}  // namespace worldfarm::climate::fitted
