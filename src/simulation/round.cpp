#include "round.hpp"

#include <algorithm>

#include "worldfarm/hydrology/seas.hpp"
#include "worldfarm/math/float16.hpp"

namespace worldfarm {
namespace {

constexpr hydrology::ErosionParams erosion_per_era{7, 0.3f};
/// Lower, because no uplift renews imported relief.
constexpr hydrology::ErosionParams imported_erosion_per_era{0.6f, 0.05f};
constexpr hydrology::ErosionParams refinement_erosion_per_round{0.04f, 0.002f};
/// The banks of a river with at least this discharge count as wet ground.
constexpr float wet_bank_discharge_m3_per_s = 1500;

hydrology::ErosionParams compute_base_erosion(const SimulationConfig& config, const Grid& grid) {
  const auto& per_era = is_imported(config) ? imported_erosion_per_era : erosion_per_era;
  const float era_fraction = compute_era_fraction_per_round(grid.size());
  return {per_era.incision * era_fraction, per_era.diffusion * era_fraction};
}

void drift_plates(State& state, Model& model, Timer& timer) {
  const Grid& grid = state.grid();
  model.plates.choose_steps(grid);
  tectonics::advect_crust(grid, state.crust, state.ground, model.plates, model.rock_noise,
                          state.select_fields(FieldFlag::advected));
  tectonics::apply_hotspots_and_impacts(grid, state.crust, state.ground, model.plates.drift_count,
                                        model.tectonic_params);
  timer.record_elapsed("plates");

  state.exchange_halos(FieldFlag::orogeny_input);
  timer.record_elapsed("halos");

  const float sea_rise_m = hydrology::estimate_sea_level(state.domain, state.ground.height,
                                                         model.lowstand_land_fraction);
  timer.record_elapsed("sea level");

  tectonics::apply_orogeny(grid, state.crust, state.ground, model.plates, model.tectonic_params,
                           sea_rise_m);
  timer.record_elapsed("plates");

  state.exchange_all_halos();
  timer.record_elapsed("halos");
}

}  // namespace

void advance_round(State& state, Model& model, int round, Timer& timer) {
  if (model.is_drift_round(round)) drift_plates(state, model, timer);

  update_weather(state);
  timer.record_elapsed("weather");

  hydrology::route_and_erode(state.grid(), state.water, state.ground, state.atmosphere.rain_mm,
                             model.erosion);
  timer.record_elapsed("water");

  state.exchange_halos(FieldFlag::per_round);
  timer.record_elapsed("halos");
}

void update_weather(State& state) {
  const std::uint16_t wet_bank_discharge = Float16::encode(
      wet_bank_discharge_m3_per_s / hydrology::get_discharge_unit_m3_per_s(state.grid()));
  climate::advect_moisture(state.grid(), state.atmosphere, state.ground.height,
                           state.water.discharge, wet_bank_discharge);
}

Model::Model(const SimulationConfig& config, const Grid& base_grid)
    : has_moving_plates(!is_imported(config)),
      tectonic_params{config.seed, float(config.islands)},
      plates(tectonics::Plates::generate(base_grid, config.seed)),
      rock_noise(base_grid, config.seed),
      lowstand_land_fraction(config.land + 0.07 * std::min(config.land, 1 - config.land)),
      erosion(compute_base_erosion(config, base_grid)) {}

void Model::configure_for_refinement(const Grid& grid) {
  has_moving_plates = false;
  erosion = refinement_erosion_per_round;
  erosion.protected_discharge = Float16::decode(hydrology::get_major_river_threshold(grid));
}

}  // namespace worldfarm
