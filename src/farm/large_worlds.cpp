#include "large_worlds.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <format>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "worker_pool.hpp"
#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::farm {
using catalog::WorldStatus;
namespace {

/// Applies the conditions to a finished run and, if the world is to be stored, renders its
/// thumbnail.
GeneratedWorld evaluate_run(const FarmContext& context, std::int64_t id) {
  driver::StoredWorld world =
      driver::open_world(catalog::get_run_directory(context.request.library, id));
  Statistics& statistics = world.summary.statistics;
  if (!std::ranges::contains(statistics, "fairness", &Statistics::value_type::first)) {
    statistics.emplace_back(
        "fairness", formats::compute_start_positions(*world.view, world.summary.settings).fairness);
  }
  catalog::Row row = catalog::make_row(context.header, id, world.summary);
  if (catalog::Filter(context.header, context.options.keep_conditions).accepts(row))
    row.status = context.get_kept_status();
  if (row.status != WorldStatus::stored) return {row};
  return {row, catalog::WorldRecord{"", catalog::render_thumbnail(*world.view)}};
}

/// Returns the encoded row, once everything that it refers to is on disk.
std::string store_run(const FarmContext& context, GeneratedWorld world,
                      catalog::ShardWriter& shard_writer) {
  if (world.record) {
    world.row.extent = shard_writer.append_world(*world.record);
    shard_writer.sync();
    // The run has synced its files, and the writer the library's entries.
    sync_path(context.request.library / catalog::runs_directory_name);
  }
  return catalog::encode_row(world.row, context.header.statistic_count());
}

void set_aside_damaged_runs(const FarmContext& context, const std::vector<std::int64_t>& ids,
                            const FarmCallbacks& callbacks) {
  for (const std::int64_t id : ids) {
    const auto path = catalog::set_aside_damaged_run(context.request.library, context.header, id);
    if (path && callbacks.log) {
      callbacks.log(std::format("renamed the damaged run of id {} to {}, which may be deleted", id,
                                path->string()));
    }
  }
}

/// Returns the world, which is valid on the group's root, or nothing if the run was stopped.
/// Collective over `group`.
std::optional<GeneratedWorld> generate_on_group(const FarmContext& context,
                                                const Communicator& group, std::int64_t id) {
  try {
    const driver::RunOutcome outcome =
        driver::execute_run(context.make_run_settings(id),
                            catalog::get_run_directory(context.request.library, id), group, {});
    if (outcome == driver::RunOutcome::stopped) return std::nullopt;
    GeneratedWorld world;
    run_on_root(group, [&] { world = evaluate_run(context, id); });
    return world;
  } catch (const std::exception& error) {
    // Continuing after an error that only this rank threw would deadlock the rest of the group.
    const bool is_collective = dynamic_cast<const CollectiveError*>(&error) != nullptr ||
                               dynamic_cast<const UsageError*>(&error) != nullptr;
    if (is_io_error(error) || (group.size() > 1 && !is_collective)) throw;
    return GeneratedWorld{{.id = id, .error = error.what()}};
  }
}

/// Submits the encoded rows of one batch, and removes the run directories of committed worlds that
/// are not stored. `removable_ids` holds those that are not committed yet. Root rank only.
void commit_batch(const FarmContext& context, WorkTracker& tracker,
                  const std::vector<std::string>& records, std::set<std::int64_t>& removable_ids) {
  std::vector<std::int64_t> committed_ids;
  for (const std::string& record : records) {
    catalog::decode_rows(record, context.header.statistic_count(), [&](const catalog::Row& row) {
      if (row.status == WorldStatus::rejected || row.status == WorldStatus::kept)
        removable_ids.insert(row.id);
      committed_ids.append_range(tracker.submit_row(row));
    });
  }
  // A run directory may be removed only after its statistics are on disk.
  tracker.sync();
  for (const std::int64_t id : committed_ids) {
    if (removable_ids.erase(id) > 0)
      std::filesystem::remove_all(catalog::get_run_directory(context.request.library, id));
  }
}

}  // namespace

void generate_large_worlds(FarmContext& context, WorkTracker* tracker,
                           const FarmCallbacks& callbacks) {
  const Communicator& communicator = context.communicator;
  const int group_count = std::max(1, communicator.size() / context.get_group_size());
  const int group_index =
      int(std::int64_t{communicator.rank()} * group_count / communicator.size());
  const Communicator group = communicator.split(group_index);
  catalog::ShardWriter shard_writer = context.make_shard_writer();
  std::set<std::int64_t> removable_ids;
  for (bool is_stopped = false; !is_stopped;) {
    std::vector<std::int64_t> ids;
    run_on_root(communicator, [&] {
      ids = tracker->assign_ids(group_count);
      set_aside_damaged_runs(context, ids, callbacks);
    });
    ids = broadcast_vector(communicator, ids);
    if (ids.empty()) return;
    if (communicator.is_root() && callbacks.log) {
      callbacks.log(
          std::format("generating {}{}; worldfarm info shows the progress",
                      catalog::get_run_directory(context.request.library, ids[0]).string(),
                      ids.size() > 1 ? std::format(" and {} more", ids.size() - 1) : ""));
    }

    const bool has_work = group_index < std::ssize(ids);
    const std::optional<GeneratedWorld> world =
        has_work ? generate_on_group(context, group, ids[group_index]) : std::nullopt;
    context.stop_condition.record_progress();
    is_stopped = communicator.allreduce_or((has_work && !world) ||
                                           driver::StopSignalHandler::is_stop_requested());

    const std::vector<std::string> records = communicator.gather(
        world && group.is_root() ? store_run(context, *world, shard_writer) : "");
    run_on_root(communicator, [&] { commit_batch(context, *tracker, records, removable_ids); });
  }
}

}  // namespace worldfarm::farm
