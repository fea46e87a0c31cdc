// The root rank's bookkeeping: it assigns world ids to workers and commits their rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "farm_context.hpp"
#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::farm {

class WorkTracker {
 public:
  /// Both arguments must outlive the tracker.
  WorkTracker(const FarmContext& context, const FarmCallbacks& callbacks);

  /// Up to `count` ids of worlds to generate. If it returns fewer, no more will follow.
  std::vector<std::int64_t> assign_ids(std::int64_t count);
  /// Accepts the row of an assigned id, and returns the ids that this call committed. With `until`,
  /// rows are committed in seed order and none after the last one needed, so that the library does
  /// not depend on which worker finishes first.
  std::vector<std::int64_t> submit_row(const catalog::Row& row);
  /// Whether workers should discard the worlds in progress.
  bool is_closed() const { return is_stopped_ || has_reached_target(); }
  void stop() { is_stopped_ = true; }
  /// Flushes the committed rows to disk, and reports progress.
  void sync();
  FarmResult get_result() const;

 private:
  struct QueueEntry {
    std::int64_t id;
    bool is_assigned;  ///< otherwise the library already has its row
  };

  /// The next id of this array task, in seed order.
  std::optional<std::int64_t> advance_cursor();
  std::optional<std::int64_t> advance_repair_cursor();
  /// Whether the world of a row with statistics is not stored, or is lost or corrupt.
  bool needs_storing(const catalog::Row& row);
  /// Makes the new row of a damaged world supersede its old one.
  void supersede_damaged_row(catalog::Row& row);
  /// Adds the row to the result and, if it is new or has changed, to the shard.
  void commit_row(catalog::Row row, bool is_new);
  bool has_reached_target() const { return target_ && result_.kept_count >= *target_; }

  const FarmContext& context_;
  const FarmCallbacks& callbacks_;
  std::optional<std::int64_t> target_;  ///< `until`
  catalog::LibraryIndex index_;
  catalog::Filter filter_;
  catalog::ShardWriter shard_writer_;
  catalog::StoredWorldChecker checker_;
  std::map<std::int64_t, catalog::Row> damaged_rows_;  ///< by id, while they are regenerated
  std::int64_t damaged_count_ = 0;

  /// The cursor: a range of the seed list, the next id in it, and the number of ids before that.
  std::size_t range_index_ = 0;
  std::int64_t next_id_, next_position_ = 0;

  /// With `until`, a reorder buffer: the uncommitted ids in seed order, starting at the first one
  /// in progress, and the rows that have been submitted for them.
  std::deque<QueueEntry> commit_queue_;
  std::map<std::int64_t, catalog::Row> buffered_rows_;

  std::int64_t in_progress_count_ = 0;
  std::int64_t known_kept_count_ = 0;  ///< with `until`: kept worlds, committed or still queued
  bool is_exhausted_ = false, is_stopped_ = false;
  FarmResult result_;
};

}  // namespace worldfarm::farm
