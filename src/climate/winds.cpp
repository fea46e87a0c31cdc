#include "winds.hpp"

#include "constants.hpp"
#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::climate {
namespace {

using namespace exact;
using namespace fitted;

constexpr float polar_front_degrees = 72, polar_easterly_fraction = 0.3f;
constexpr float doldrums_degrees = 6;
/// The heating saturates at this value, however wide a plateau is.
constexpr float max_heating = 3;

/// 1 inside the trade wind belt, 0 poleward of it.
float compute_trade_wind_weight(float belt_latitude) {
  return smoothstep(abs(belt_latitude), trades_end_degrees + 10, trades_end_degrees - 10);
}

/// Trade winds, westerlies and polar easterlies.
float compute_zonal_wind_m_s(float belt_latitude) {
  const float polar =
      smoothstep(abs(belt_latitude), polar_front_degrees - 18, polar_front_degrees + 12);
  return lerp(westerly_m_s * lerp(1, -polar_easterly_fraction, polar), -trade_wind_m_s,
              compute_trade_wind_weight(belt_latitude));
}

float compute_meridional_wind_m_s(float belt_latitude) {
  return -trade_inflow_m_s * soft_sign(belt_latitude, doldrums_degrees) *
         compute_trade_wind_weight(belt_latitude);
}

/// Land, and most of all a plateau, heats the air in summer. Land cools it in winter.
LatticeField compute_heating(const Geography& geography, float forcing) {
  const LatticeField surface_heating = map_cells(
      [=](float land, float height_km, float latitude) {
        const float summer =
            forcing * latitude / monsoon_degrees * gaussian(latitude, monsoon_fade_degrees);
        return max(summer, 0) * (land + plateau_heating_per_km * height_km) +
               land * (min(summer, 0) * winter_cooling + tropical_heating * gaussian(latitude, 20));
      },
      geography.land, geography.height_km, geography.latitude);
  LatticeField heating =
      map_cells([](float heat) { return max_heating * soft_sign(heat, max_heating); },
                geography.lattice.gaussian_blur(surface_heating, monsoon_radius_km));
  geography.lattice.fill_halo(heating);
  return heating;
}

}  // namespace

Winds::Winds(const Geography& geography, float declination) {
  // The atmosphere's response saturates at a large declination.
  const float forcing = 2 * declination / (1 + abs(declination));
  heating = compute_heating(geography, forcing);
  const CompassVectorField heating_gradient =
      geography.compute_scaled_gradient(heating, monsoon_radius_km);

  // The rain belt shifts farthest where hot land lies poleward of a sea.
  belt_latitude = map_cells(
      [=](float latitude, float heat, float northward_gradient) {
        const float tropical =
            belt_shift_degrees + land_shift_degrees * max(heat, 0) +
            monsoon_shift_degrees * max(northward_gradient * clamp(forcing, -1, 1), 0);
        const float shift = lerp(tropical, storm_shift_degrees, smoothstep(abs(latitude), 20, 45));
        return latitude - forcing * shift;
      },
      geography.effective_latitude, heating, heating_gradient.north);

  // Air flows into a low, and the Coriolis force deflects it around the low.
  const auto get_rotation_m_s = [](float latitude) {
    return monsoon_rotation_m_s * smooth_hemisphere_sign(latitude);
  };
  monsoon = {map_cells(
                 [=](float east, float north, float latitude) {
                   return monsoon_inflow_m_s * east + get_rotation_m_s(latitude) * north;
                 },
                 heating_gradient.east, heating_gradient.north, geography.latitude),
             map_cells(
                 [=](float east, float north, float latitude) {
                   return monsoon_inflow_m_s * north - get_rotation_m_s(latitude) * east;
                 },
                 heating_gradient.east, heating_gradient.north, geography.latitude)};
  wind = geography.to_map_axes(
      {map_cells(
           [](float belt, float monsoon_m_s) {
             return (compute_zonal_wind_m_s(belt) + monsoon_m_s) * km_day_per_m_s;
           },
           belt_latitude, monsoon.east),
       map_cells(
           [](float belt, float monsoon_m_s) {
             return (compute_meridional_wind_m_s(belt) + monsoon_m_s) * km_day_per_m_s;
           },
           belt_latitude, monsoon.north)});
}

}  // namespace worldfarm::climate
