#include "work_tracker.hpp"

#include <algorithm>
#include <format>

#include "worldfarm/grid/random.hpp"

namespace worldfarm::farm {
using catalog::WorldStatus;
namespace {

constexpr std::int64_t max_logged_failure_count = 5;

}  // namespace

WorkTracker::WorkTracker(const FarmContext& context, const FarmCallbacks& callbacks)
    : context_(context),
      callbacks_(callbacks),
      target_(context.options.target_kept_count),
      index_(context.request.library, context.header),
      filter_(context.header, context.options.keep_conditions),
      shard_writer_(context.make_shard_writer()),
      checker_(
          context.request.library, context.header,
          context.request.is_repair ? catalog::CheckDepth::checksums : catalog::CheckDepth::sizes),
      next_id_(context.seeds ? context.header.make_id(context.seeds->ranges().front().first, 0)
                             : 0) {
  result_.rejected_counts.resize(context.options.keep_conditions.size());
}

std::optional<std::int64_t> WorkTracker::advance_cursor() {
  if (context_.request.is_repair) return advance_repair_cursor();
  const catalog::LibraryHeader& header = context_.header;
  const std::vector<IntegerRange>& ranges = context_.seeds->ranges();
  const int task_count = target_ ? 1 : context_.request.task_count;
  while (range_index_ < ranges.size()) {
    const std::int64_t id = next_id_++, position = next_position_++;
    if (header.get_seed(next_id_) > ranges[range_index_].last) {
      ++range_index_;
      if (range_index_ < ranges.size()) next_id_ = header.make_id(ranges[range_index_].first, 0);
    }
    // Tasks take diagonals of the seed-by-variant matrix, which spreads the expensive variants.
    const std::int64_t diagonal =
        position / header.variant_count() + position % header.variant_count();
    if (diagonal % task_count == context_.request.task_number - 1) return id;
  }
  return std::nullopt;
}

std::optional<std::int64_t> WorkTracker::advance_repair_cursor() {
  while (next_position_ < std::ssize(context_.repair_ids)) {
    const std::int64_t id = context_.repair_ids[next_position_++];
    // Tasks divide the ids by hash, because they may see different lists, at any stride.
    if (Random(id, "repair").uniform_int(0, context_.request.task_count) ==
        context_.request.task_number - 1) {
      return id;
    }
  }
  return std::nullopt;
}

bool WorkTracker::needs_storing(const catalog::Row& row) {
  if (row.status != WorldStatus::stored) return true;
  const std::optional<catalog::WorldDamage> damage = checker_.find_damage(row);
  if (!damage) return false;
  damaged_rows_[row.id] = row;
  if (++damaged_count_ <= max_logged_failure_count && callbacks_.log) {
    callbacks_.log(std::format("regenerating seed {}: {} {}", context_.header.get_seed(row.id),
                               damage->path.string(), damage->description));
  }
  return true;
}

std::vector<std::int64_t> WorkTracker::assign_ids(std::int64_t count) {
  std::vector<std::int64_t> ids;
  while (std::ssize(ids) < count && !is_exhausted_ && !is_stopped_) {
    if (context_.stop_condition.should_stop()) {
      stop();
      break;
    }
    const auto id = target_ && known_kept_count_ >= *target_ ? std::nullopt : advance_cursor();
    is_exhausted_ = !id;
    if (!id) break;
    const std::optional<catalog::Row> row = index_.find_row(*id);
    const bool has_statistics = row && row->status != WorldStatus::failed;
    const bool is_accepted = has_statistics && filter_.accepts(*row);
    const bool needs_generating =
        !has_statistics || (is_accepted && context_.stores_worlds() && needs_storing(*row));
    if (needs_generating) {
      ids.push_back(*id);
      ++in_progress_count_;
    } else if (is_accepted) {
      ++known_kept_count_;
    }
    if (target_ && (needs_generating || !commit_queue_.empty())) {
      commit_queue_.push_back({*id, needs_generating});
    } else if (!needs_generating) {
      commit_row(*row, /*is_new=*/false);
    }
  }
  return ids;
}

std::vector<std::int64_t> WorkTracker::submit_row(const catalog::Row& row) {
  --in_progress_count_;
  if (!target_) {
    commit_row(row, /*is_new=*/true);
    return {row.id};
  }
  if (row.status >= WorldStatus::kept) ++known_kept_count_;
  buffered_rows_.emplace(row.id, row);
  std::vector<std::int64_t> committed_ids;
  for (; !commit_queue_.empty() && !has_reached_target(); commit_queue_.pop_front()) {
    const auto [id, is_assigned] = commit_queue_.front();
    if (is_assigned && !buffered_rows_.contains(id)) break;
    commit_row(is_assigned ? buffered_rows_.extract(id).mapped() : index_.get_row(id), is_assigned);
    committed_ids.push_back(id);
  }
  return committed_ids;
}

void WorkTracker::supersede_damaged_row(catalog::Row& row) {
  const auto entry = damaged_rows_.extract(row.id);
  if (!entry || row.status != WorldStatus::stored) return;
  const catalog::Row& damaged = entry.mapped();
  row.revision = damaged.revision + 1;
  if (row.digest != damaged.digest && callbacks_.log) {
    callbacks_.log(std::format("warning: id {} now has the digest {}; the lost world had {}",
                               row.id, row.digest, damaged.digest));
  }
}

void WorkTracker::commit_row(catalog::Row row, bool is_new) {
  const bool is_failed = row.status == WorldStatus::failed;
  const std::vector<std::size_t> failed_conditions =
      is_failed ? std::vector<std::size_t>{} : filter_.get_failed_conditions(row);
  // An earlier farm with stricter conditions may have rejected the world.
  const bool is_promoted = row.status == WorldStatus::rejected && failed_conditions.empty();
  if (is_promoted) row.status = WorldStatus::kept;
  supersede_damaged_row(row);
  if (is_new || is_promoted) shard_writer_.append_row(row, context_.header.statistic_count());
  ++result_.processed_count;
  if (is_failed) {
    if (++result_.failed_count <= max_logged_failure_count && callbacks_.log) {
      callbacks_.log(
          std::format("seed {} failed: {}", context_.header.get_seed(row.id), row.error));
    }
    return;
  }
  if (is_new) ++result_.generated_count;
  if (failed_conditions.empty()) ++result_.kept_count;
  for (const std::size_t index : failed_conditions) ++result_.rejected_counts[index];
}

void WorkTracker::sync() {
  shard_writer_.sync();
  if (!callbacks_.on_progress) return;
  double expected_count = context_.count_requested_worlds();
  if (!target_) {
    expected_count /= context_.request.task_count;
  } else if (result_.kept_count > 0) {
    expected_count = std::min(expected_count, double(result_.processed_count) * double(*target_) /
                                                  double(result_.kept_count));
  }
  callbacks_.on_progress(result_, std::max(result_.processed_count, std::int64_t(expected_count)));
}

FarmResult WorkTracker::get_result() const {
  FarmResult result = result_;
  const bool is_done = has_reached_target() || (is_exhausted_ && in_progress_count_ == 0);
  result.outcome = is_done ? driver::RunOutcome::done : driver::RunOutcome::stopped;
  return result;
}

}  // namespace worldfarm::farm
