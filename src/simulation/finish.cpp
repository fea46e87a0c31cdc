#include "finish.hpp"

#include <cstdint>
#include <utility>

#include "centering.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/coastal_landforms.hpp"
#include "worldfarm/hydrology/drainage.hpp"
#include "worldfarm/hydrology/seas.hpp"
#include "worldfarm/refinement/window.hpp"

namespace worldfarm {
namespace {

/// The steps of `finish_world`, in order.
class WorldFinisher {
 public:
  WorldFinisher(const State& state, const SimulationConfig& config, const GlobalState& global_state,
                Progress progress)
      : state_(state),
        config_(config),
        global_state_(global_state),
        progress_(progress),
        result_(create_centered_world()) {}

  void copy_state_fields() {
    world_.elevation = copy_centered(state_.ground.height);
    world_.plate = copy_centered(state_.crust.plate);
    world_.landform =
        copy_centered(tectonics::classify_landforms(state_.grid(), state_.crust, state_.ground));
    state_discharge_ = copy_centered(state_.water.discharge);
  }

  void compute_seas() {
    const DomainDecomposition& domain = world_.domain;
    const hydrology::CoastFields coast{domain,          world_.elevation,
                                       world_.landform, state_discharge_,
                                       config_.seed,    progress_ == Progress::refined ? 0.45f : 1};
    const bool has_fixed_sea_level = global_state_.is_window() || is_imported(config_);
    const bool shapes_coasts = progress_ != Progress::initial && !has_fixed_sea_level;
    if (shapes_coasts) hydrology::set_sea_level(domain, world_.elevation, config_.land);
    if (shapes_coasts && progress_ == Progress::eroded) {
      tectonics::warp_sea_floor(domain, world_.elevation, config_.seed);
    }
    if (progress_ != Progress::initial) {
      auto flow = Field<std::uint8_t>::with_fixed_boundary(domain.box(), no_flow);
      flow.copy_from(copy_centered(state_.water.flow_direction), domain.box());
      hydrology::breach_diagonal_steps(coast, flow);
    }
    if (shapes_coasts) hydrology::carve_fjords(coast, config_.warmth);
    world_.cover = has_fixed_sea_level ? hydrology::find_seas(domain, world_.elevation)
                                       : hydrology::fill_seas(domain, world_.elevation,
                                                              config_.land, config_.inland_seas);
    if (shapes_coasts) hydrology::build_deltas(coast, world_.cover);
  }

  void compute_climate() {
    const DomainDecomposition& domain = world_.domain;
    // The climate model treats any negative height as sea, so dry depressions are clamped to 0.
    Field<float> relief(domain.box());
    for_cells(domain.box(), [&](int x, int y) {
      const float height = world_.elevation(x, y);
      relief(x, y) = is_sea(world_.cover(x, y)) ? height : exact::max(height, 0);
    });
    result_.coarse_relief = global_state_.is_window()
                                ? global_state_.coarse_relief
                                : climate::compute_coarse_relief(domain, relief);
    world_.climate = climate::compute_climate(domain, relief, result_.coarse_relief,
                                              make_climate_params(config_));
    for_cells(domain.box(), [&](int x, int y) {
      if (is_sea(world_.cover(x, y))) world_.climate.koppen(x, y) = Koppen::sea;
    });
  }

  void compute_drainage() {
    // A window may lie mostly inside one of its planet's lakes, so its lake area is not limited.
    const double max_lake_fraction = global_state_.is_window() ? 1 : 0.02 + 0.03 * config_.wetness;
    hydrology::DrainageParams params{max_lake_fraction, config_.seed,
                                     is_imported(config_) && progress_ == Progress::initial};
    if (progress_ == Progress::refined) params.parent_discharge = &state_discharge_;
    if (global_state_.is_window()) {
      refinement::apply_river_crossings(world_.domain, world_.elevation,
                                        config_.window.value_or(Box{}),
                                        global_state_.river_crossings, params);
    }
    hydrology::Drainage drainage = hydrology::compute_drainage(
        world_.domain, world_.elevation, world_.cover, world_.landform, world_.climate, params);
    state_discharge_ = {};
    world_.water_level = std::move(drainage.water_level);
    world_.discharge = std::move(drainage.discharge);
    world_.flow = std::move(drainage.flow);
    world_.basin = std::move(drainage.basin);
    result_.sweep_count = drainage.sweep_count;
  }

  void classify_terrain() {
    const classify::Params params{config_.hills, config_.warmth, config_.wetness, config_.extended,
                                  config_.seed};
    if (global_state_.thresholds) {
      result_.thresholds = *global_state_.thresholds;
      classify::classify_window(world_, params, result_.thresholds);
    } else {
      result_.thresholds = classify::classify_world(world_, params);
    }
  }

  FinishResult take_result() { return std::move(result_); }

 private:
  /// A refined state is already centered, because its base was.
  FinishResult create_centered_world() const {
    Grid grid = state_.grid();
    Cell origin;
    if (progress_ != Progress::refined) {
      if (config_.center && !is_imported(config_) && grid.wraps_x()) {
        origin = find_centering_origin(state_.domain, state_.ground.height);
      }
      grid.placement.origin = {double(origin.x) / grid.width, double(origin.y) / grid.height};
    }
    return {World(DomainDecomposition(grid, state_.domain.communicator())), origin};
  }

  template <class T>
  Field<T> copy_centered(const Field<T>& field) const {
    return state_.domain.redistribute(field, world_.domain, result_.origin);
  }

  const State& state_;
  const SimulationConfig& config_;
  const GlobalState& global_state_;
  Progress progress_;
  FinishResult result_;
  World& world_ = result_.world;
  Field<std::uint16_t> state_discharge_;  ///< of the last round, centered
};

}  // namespace

FinishResult finish_world(const State& state, const SimulationConfig& config,
                          const GlobalState& global_state, Progress progress, Timer& timer) {
  WorldFinisher finisher(state, config, global_state, progress);
  finisher.copy_state_fields();
  finisher.compute_seas();
  timer.record_elapsed("seas");
  finisher.compute_climate();
  timer.record_elapsed("climate");
  finisher.compute_drainage();
  timer.record_elapsed("settling");
  finisher.classify_terrain();
  timer.record_elapsed("classes");
  return finisher.take_result();
}

}  // namespace worldfarm
