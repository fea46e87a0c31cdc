// Generates one world of a library in memory, without checkpoints.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/shards.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::catalog {

/// Whether the world takes too long to lose to a kill, or too much memory to generate on every core
/// at once. A large world is generated as a checkpointed run instead. `settings` are resolved.
bool is_large_world(const Settings& settings);

/// The row of a finished world. Its status is `rejected` until the caller has applied a Filter.
Row make_row(const LibraryHeader& header, std::int64_t id, const driver::WorldSummary& summary);
/// Returns the bytes of a PNG file.
std::string render_thumbnail(const WorldView& world);

class InMemoryRun {
 public:
  /// `settings` are resolved.
  explicit InMemoryRun(const Settings& settings);

  /// Runs all rounds. Returns false if `should_stop`, which is polled before each, cancels the run.
  bool execute(const std::function<bool()>& should_stop = [] { return false; });
  /// Both require a completed run.
  const driver::WorldSummary& summary() const { return summary_; }
  WorldRecord serialize();

 private:
  Simulation simulation_;
  std::optional<World> world_;
  driver::WorldSummary summary_;
};

}  // namespace worldfarm::catalog
