#include "worldfarm/simulation/simulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <format>
#include <utility>

#include "finish.hpp"
#include "round.hpp"
#include "state.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/load_balance.hpp"
#include "worldfarm/refinement/refine.hpp"
#include "worldfarm/refinement/window.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

constexpr int rebalance_interval_rounds = 256;
/// The time to migrate the state and to create checkpoint files for the new tiles.
constexpr double migration_cost_rounds = 12;
/// The first refinement step warps least, so that the world remains recognizable.
constexpr float first_step_warp_scale = 0.65f;

/// Collisions consume continental area, so the simulation starts with more than `land_fraction`.
double compute_initial_land_fraction(double land_fraction) {
  return land_fraction + 0.10 * std::min(land_fraction, 1 - land_fraction);
}

/// Returns the index of the stage whose grid holds the state after `round`.
std::size_t find_stage_index(const std::vector<Stage>& stages, int round) {
  const auto stage = std::ranges::lower_bound(stages, round, {}, &Stage::last_round);
  if (stage == stages.end()) {
    throw UsageError(std::format(
        "the saved state is at round {}, but the settings end at round {}; request more rounds",
        round, stages.back().last_round));
  }
  return stage - stages.begin();
}

}  // namespace

struct Simulation::Impl {
  Impl(SimulationConfig simulation_config, const Communicator& communicator, int start_round,
       GlobalState start_global_state)
      : config(std::move(simulation_config)),
        stages(plan_stages(config)),
        global_state(std::move(start_global_state)),
        round(start_round),
        last_full_update_round(start_round),
        stage_index(find_stage_index(stages, start_round)),
        model(config, stages[0].grid),
        state(DomainDecomposition(get_stage_grid(stage_index), communicator), config,
              stage_index == 0 && model.has_moving_plates) {
    // Rejects a rank count that does not fit some stage before any work is done.
    for (const Stage& stage : stages) compute_tile_layout(stage.grid, communicator.size());
    if (stage_index > 0) model.configure_for_refinement(state.grid());
    // The plates' motion is not saved, but replayed.
    while (model.has_moving_plates &&
           model.plates.drift_count * tectonics::rounds_per_drift < round) {
      model.plates.choose_steps(state.grid());
    }
  }

  /// A refinement stage inherits the origin of the centered base.
  Grid get_stage_grid(std::size_t index) const {
    Grid grid = stages[index].grid;
    grid.placement.origin.x += global_state.origin.x;
    grid.placement.origin.y += global_state.origin.y;
    return grid;
  }

  Box window() const { return config.window.value_or(Box{}); }

  void initialize_state() {
    const bool runs_tectonics = model.has_moving_plates && stages[0].last_round > 0;
    const double land = runs_tectonics ? compute_initial_land_fraction(config.land) : config.land;
    state.ground.height = relief::generate_relief({state.domain, config.relief, config.seed, land});
    tectonics::initialize_rock(state.grid(), state.ground, config.seed);
    if (model.has_moving_plates) {
      tectonics::assign_plates(state.domain, state.crust, state.ground, model.plates, config.seed);
    } else {
      for_cells(state.domain.box(), [&](int x, int y) { state.crust.plate(x, y) = 0; });
    }
    if (runs_tectonics) {
      tectonics::add_inherited_relief(state.grid(), state.crust, state.ground,
                                      model.tectonic_params);
    }
    state.exchange_all_halos();
    timer.record_elapsed("set-up");
  }

  void load_state(const SavedState& saved) {
    const Size size = state.grid().size();
    if (saved.size != size) {
      throw UsageError(
          std::format("the saved state is {}x{} cells, but these settings give {}x{} in round {}",
                      saved.size.width, saved.size.height, size.width, size.height, saved.round));
    }
    state.domain.communicator().run_collectively([&] {
      for (const RegisteredField& entry : state.get_field_registry()) {
        if (entry.is_selected_by(FieldFlag::checkpointed))
          saved.read_field(entry.name, *entry.field);
      }
    });
    state.exchange_all_halos();
    timer.record_elapsed("set-up");
  }

  void advance() {
    timer.restart();
    if (round == stages[stage_index].last_round) start_next_stage();
    if (stage_index == 0 && round % rebalance_interval_rounds == 0) rebalance_domain();
    advance_round(state, model, round, timer);
    if (model.is_drift_round(round)) last_full_update_round = round + 1;
    ++round;
  }

  /// Land costs more than open sea, and it drifts. The domain is repartitioned if the predicted
  /// saving exceeds the migration time.
  void rebalance_domain() {
    const auto estimate_cost = [&](int x, int y, int cell_count) {
      return state.estimate_round_cost(x, y, cell_count);
    };
    // A new partition is expected to last as long as the previous one.
    const int remaining_rounds = stages[0].last_round - round;
    const int lifetime_rounds =
        round == 0 ? remaining_rounds : std::min(remaining_rounds, round - last_rebalance_round);
    if (const auto domain = compute_rebalance(state.domain, estimate_cost,
                                              migration_cost_rounds / lifetime_rounds)) {
      state.migrate_to(State(*domain, config, model.has_moving_plates));
      last_rebalance_round = round;
      last_full_update_round = round + 1;
    }
    timer.record_elapsed("halos");
  }

  /// Refines the state to the grid of the next stage.
  void start_next_stage() {
    const Size window_parent_size = config.via.empty() ? stages[0].grid.size() : config.via.back();
    const bool extracts_window =
        config.window && !global_state.is_window() && state.grid().size() == window_parent_size;
    const bool is_first_step = stage_index == 0 || extracts_window;
    if (is_first_step) replace_state_with_finished_world(extracts_window);
    State fine(DomainDecomposition(get_stage_grid(stage_index + 1), state.domain.communicator()),
               config, /*has_moving_plates=*/false);
    refinement::upsample_level(
        state.get_level_fields(), extracts_window ? window() : state.grid().box(),
        fine.get_level_fields(), config.seed, is_first_step ? first_step_warp_scale : 1);
    state = std::move(fine);
    ++stage_index;
    model.configure_for_refinement(state.grid());
    equilibrate_water(global_state.river_crossings);
    last_full_update_round = round + 1;
    timer.record_elapsed("refinement");
  }

  /// Refinement starts from the world as the user saw it: centered, with its seas, fjords and flood
  /// plains. A window also inherits that world's climate, thresholds and inflowing rivers.
  void replace_state_with_finished_world(bool extracts_window) {
    FinishResult planet = finish();
    World& world = planet.world;
    global_state.origin = world.grid().placement.origin;
    if (extracts_window) {
      global_state.coarse_relief = std::move(planet.coarse_relief);
      global_state.thresholds = planet.thresholds;
      global_state.river_crossings = refinement::find_river_crossings(world, window());
    }
    // The round trip rounds the values to those that a resumed run would read.
    global_state = deserialize_global_state(serialize_global_state(global_state));
    const auto humidity =
        state.domain.redistribute(state.atmosphere.humidity, world.domain, planet.origin);
    state = State(world.domain, config, /*has_moving_plates=*/false);
    if (stage_index == 0 && !is_imported(config)) refinement::enforce_drainage(world);
    state.ground.height = std::move(world.elevation);
    state.crust.plate = std::move(world.plate);
    state.crust.landform = std::move(world.landform);
    state.atmosphere.humidity.copy_from(humidity, humidity.box());
    equilibrate_water({});
    refinement::copy_major_rivers(world, state.water);
  }

  void equilibrate_water(std::span<const refinement::RiverCrossing> crossings) {
    state.exchange_all_halos();
    update_weather(state);
    sweep_count +=
        refinement::solve_steady_state_water(state.get_level_fields(), crossings, window());
    state.exchange_all_halos();
  }

  FinishResult finish() {
    const Progress progress = stage_index > 0 ? Progress::refined
                              : round > 0     ? Progress::eroded
                                              : Progress::initial;
    FinishResult result = finish_world(state, config, global_state, progress, timer);
    sweep_count += result.sweep_count;
    return result;
  }

  Timer timer;
  SimulationConfig config;
  std::vector<Stage> stages;
  GlobalState global_state;
  int round;
  int last_full_update_round;  ///< the last round that modified every field
  int last_rebalance_round = 0;
  int sweep_count = 0;
  std::size_t stage_index;
  Model model;
  State state;
};

Simulation::Simulation(const SimulationConfig& config, const Communicator& communicator)
    : impl_(std::make_unique<Impl>(config, communicator, 0, GlobalState{})) {
  impl_->initialize_state();
}

Simulation::Simulation(const SimulationConfig& config, const Communicator& communicator,
                       const SavedState& saved)
    : impl_(std::make_unique<Impl>(config, communicator, saved.round, saved.global_state)) {
  impl_->load_state(saved);
}

Simulation::~Simulation() = default;

int Simulation::round() const { return impl_->round; }
int Simulation::round_count() const { return impl_->stages.back().last_round; }
void Simulation::advance() { impl_->advance(); }
const DomainDecomposition& Simulation::domain() const { return impl_->state.domain; }
Timings Simulation::timings() const { return impl_->timer.timings(); }
int Simulation::sweep_count() const { return impl_->sweep_count; }

bool Simulation::is_sync_due() const {
  constexpr std::int64_t cell_rounds_per_rank = 1'000'000, max_interval_rounds = 16;
  const int rank_count = domain().communicator().size();
  const auto interval_rounds = std::clamp<std::int64_t>(
      cell_rounds_per_rank * rank_count / domain().grid().cell_count(), 1, max_interval_rounds);
  return rank_count == 1 || is_done() || round() % interval_rounds == 0;
}

StateSnapshot Simulation::snapshot() const {
  std::vector<StateField> fields;
  fields.reserve(registered_field_count);
  for (const RegisteredField& entry : impl_->state.get_field_registry()) {
    if (!entry.is_selected_by(FieldFlag::checkpointed)) continue;
    const int last_modified_round =
        entry.is_selected_by(FieldFlag::per_round) ? round() : impl_->last_full_update_round;
    fields.push_back({entry.name, entry.type, entry.field, last_modified_round});
  }
  return {domain(), round(), std::move(fields), impl_->global_state};
}

Field<float> Simulation::sample_preview(int max_side) const {
  const Grid& grid = domain().grid();
  const Point extent = grid.extent();
  const double pixel_size = std::max(extent.x, extent.y) / max_side;
  const Box box{0, 0, std::max(1, int(std::lround(extent.x / pixel_size))),
                std::max(1, int(std::lround(extent.y / pixel_size)))};
  // Exactly one rank owns each sample, so an integer sum of the bit patterns gathers them.
  std::vector<std::int64_t> bits(box.cell_count());
  for_cells(box, [&](int x, int y) {
    const Cell nearest = grid.find_nearest_cell({(x + 0.5) * pixel_size, (y + 0.5) * pixel_size});
    const Cell cell{std::clamp(nearest.x, 0, grid.width - 1),
                    std::clamp(nearest.y, 0, grid.height - 1)};
    if (domain().box().contains(cell)) {
      bits[y * box.width + x] = std::bit_cast<int>(impl_->state.ground.height[cell]);
    }
  });
  domain().communicator().allreduce_sum(bits);
  Field<float> heights(box);
  for_cells(box, [&](int x, int y) {
    heights(x, y) = std::bit_cast<float>(int(bits[y * box.width + x]));
  });
  return heights;
}

World Simulation::finish() const {
  impl_->timer.restart();
  return impl_->finish().world;
}

World make_world(const SimulationConfig& config, const Communicator& communicator) {
  Simulation simulation(config, communicator);
  while (!simulation.is_done()) simulation.advance();
  return simulation.finish();
}

}  // namespace worldfarm
