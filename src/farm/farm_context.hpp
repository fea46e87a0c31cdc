// A validated FarmRequest, and the state that each rank derives from it.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "seed_list.hpp"
#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/driver/stop_condition.hpp"
#include "worldfarm/farm/farm.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::farm {

struct FarmContext {
  /// Throws a UsageError if the request is invalid. Only the root rank reads the seed file and the
  /// library. `farm_request` must outlive the context. Collective.
  FarmContext(const FarmRequest& farm_request, const Communicator& farm_communicator);

  bool stores_worlds() const { return options.store_mode == StoreMode::worlds; }
  /// Creates the library or checks its shards, and takes its identity for `header`. Collective.
  void open_library_for_writing();
  catalog::ShardWriter make_shard_writer() const;
  /// Whether the world is among those to process. Root rank only.
  bool is_requested(std::int64_t id) const;
  /// The status of a world that satisfies the conditions.
  catalog::WorldStatus get_kept_status() const;
  /// The preferred number of ranks for one large world.
  int get_group_size() const;
  /// A double, because seeds times variants may exceed 2^63. Root rank only.
  double count_requested_worlds() const;
  /// The settings for the checkpointed run of a large world that starts now.
  Settings make_run_settings(std::int64_t id) const;

  const FarmRequest& request;
  const FarmOptions& options;
  Communicator communicator;
  catalog::LibraryHeader header;
  std::optional<SeedList> seeds;         ///< set only on the root rank; optional in a repair
  std::vector<std::int64_t> repair_ids;  ///< on the root rank: the stored worlds to check, sorted
  bool uses_checkpoints = false;         ///< whether the worlds are generated as large worlds
  int thread_count = 1;                  ///< of this rank
  Timer timer;
  driver::StopCondition stop_condition;
};

/// An I/O error says nothing about a seed, so it stops the farm instead of being recorded.
bool is_io_error(const std::exception& error);

/// The number of cells of a world with these resolved settings.
std::int64_t get_cell_count(const Settings& settings);

}  // namespace worldfarm::farm
