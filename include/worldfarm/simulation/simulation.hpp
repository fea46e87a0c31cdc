// The simulation: rounds at the base size, then a few rounds at each refined size.
#pragma once

#include <memory>
#include <vector>

#include "worldfarm/simulation/config.hpp"
#include "worldfarm/simulation/snapshot.hpp"
#include "worldfarm/util/timer.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm {

/// The rounds in (`first_round`, `last_round`] run on `grid`.
struct Stage {
  Grid grid;
  int first_round, last_round;
};

/// Returns the base stage and each refinement stage. Throws UsageError for incompatible sizes.
std::vector<Stage> plan_stages(const SimulationConfig& config);

/// The constructors, `advance`, `sample_preview` and `finish` are collective.
class Simulation {
 public:
  /// Starts at round 0.
  explicit Simulation(const SimulationConfig& config, const Communicator& communicator = {});
  /// Resumes from `saved`. Its configuration must equal `config`, except that it may have fewer
  /// rounds (aging) or end at `base` or at one of the `via` sizes (refinement).
  Simulation(const SimulationConfig& config, const Communicator& communicator,
             const SavedState& saved);
  ~Simulation();

  int round() const;
  int round_count() const;  ///< including the refinement stages
  bool is_done() const { return round() == round_count(); }
  /// Runs one round. Rebalancing and refinement change `domain()` and reallocate the fields.
  void advance();
  /// Whether the ranks should synchronize their control flags after this round. On small tiles that
  /// reduction is a large part of a round's cost, so it is due only every few milliseconds of work.
  bool is_sync_due() const;

  const DomainDecomposition& domain() const;
  /// Returns everything that is needed to resume after the current round.
  StateSnapshot snapshot() const;

  /// Samples the current heights (m above sea level) on a square grid with the map's aspect ratio
  /// and at most `max_side` cells per side, for previews and time-lapses. Every rank gets the
  /// result.
  Field<float> sample_preview(int max_side) const;
  /// Centers, drains and classifies a copy of the state. The state is not modified.
  World finish() const;

  /// The phases are "set-up", "plates", "sea level", "weather", "water", "halos", "refinement",
  /// "seas", "climate", "settling" and "classes".
  Timings timings() const;
  /// The number of halo exchanges that depression filling and flow accumulation needed to converge.
  int sweep_count() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Runs all rounds, without checkpoints, and returns the finished world. Collective.
World make_world(const SimulationConfig& config, const Communicator& communicator = {});

}  // namespace worldfarm
