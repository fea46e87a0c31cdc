#include "estimate.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/driver/thread_count.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::farm {
namespace fs = std::filesystem;
namespace {

/// The size of a stored world.
constexpr double typical_bytes_per_cell = 30, max_bytes_per_cell = 100, max_overhead_bytes = 200e3;
/// A row is in its shard, in the index and, while the index is replaced, in the temporary copy.
constexpr double row_copy_count = 3;
constexpr double max_sampling_cpu_s = 1.5;
constexpr int max_sample_count = 100;

/// `directory` need not exist yet.
double get_free_bytes(fs::path directory) {
  for (directory = fs::absolute(directory); !fs::exists(directory);)
    directory = directory.parent_path();
  return double(fs::space(directory).available);
}

/// The requested worlds, by their state in the library.
struct WorldCounts {
  double missing = 0;        ///< not generated yet, or failed
  double kept = 0;           ///< satisfy the conditions and need no work; used only with `until`
  double to_regenerate = 0;  ///< satisfy the conditions, but are not stored, or are lost
};

WorldCounts count_library_worlds(const FarmContext& context) {
  WorldCounts counts{.missing = context.count_requested_worlds()};
  if (!catalog::is_library(context.request.library)) return counts;
  catalog::LibraryIndex index(context.request.library, context.header,
                              catalog::LibraryIndex::UpdatePolicy::read_only);
  const auto visit_requested = [&](std::vector<std::string> conditions, const char* extra,
                                   const auto& visit) {
    conditions.emplace_back(extra);
    index.for_each_match({.conditions = std::move(conditions), .include_rejected = true},
                         [&](std::int64_t id) {
                           if (context.is_requested(id)) visit(id);
                         });
  };
  const std::vector<std::string>& keep_conditions = context.options.keep_conditions;
  visit_requested({}, "error IS NULL", [&](std::int64_t) { --counts.missing; });
  if (context.stores_worlds()) {
    catalog::StoredWorldChecker checker(context.request.library, context.header,
                                        catalog::CheckDepth::sizes);
    visit_requested(keep_conditions, "error IS NULL", [&](std::int64_t id) {
      const catalog::Row row = index.get_row(id);
      const bool is_intact =
          row.status == catalog::WorldStatus::stored && !checker.find_damage(row);
      ++(is_intact ? counts.kept : counts.to_regenerate);
    });
  } else if (context.options.target_kept_count) {
    visit_requested(keep_conditions, "error IS NULL", [&](std::int64_t) { ++counts.kept; });
  }
  return counts;
}

/// The mean cost of one world.
struct WorldCost {
  double seconds = 0, stored_bytes = 0, kept_fraction = 1;
  int sample_count = 0;
  double peak_run_directory_bytes = 0;  ///< while a large world is generated
};

/// Uses the driver's cost model. For small worlds, `stored_bytes` is an upper bound.
WorldCost predict_world_cost(const FarmContext& context) {
  WorldCost cost;
  const auto variant_count = double(context.header.variant_count());
  const double bytes_per_cell =
      context.uses_checkpoints ? typical_bytes_per_cell : max_bytes_per_cell;
  for (std::int64_t id = 0; id < context.header.variant_count(); ++id) {
    const Settings settings = context.header.get_settings(id);
    const driver::RunEstimate run = driver::estimate_run(settings, 1, 1);
    const auto cell_count = double(get_cell_count(settings));
    cost.seconds += run.seconds / variant_count;
    cost.stored_bytes += (max_overhead_bytes + cell_count * bytes_per_cell) / variant_count;
    if (context.uses_checkpoints)
      cost.peak_run_directory_bytes = std::max(cost.peak_run_directory_bytes, run.disk_bytes);
  }
  return cost;
}

/// Generates seeds 0, 1, ... on one thread, each with a random variant.
WorldCost measure_world_cost(const FarmContext& context) {
  const catalog::LibraryHeader& header = context.header;
  catalog::Filter filter(header, context.options.keep_conditions);
  Settings single_threaded;
  single_threaded.set("threads", "1");
  const driver::ScopedThreadCount threads(single_threaded, {}, {});
  const std::clock_t start = std::clock();
  int sample_count = 0, kept_count = 0, serialized_count = 0;
  double cpu_seconds = 0, serialized_bytes = 0;
  for (; sample_count < max_sample_count && cpu_seconds < max_sampling_cpu_s; ++sample_count) {
    const std::int64_t seed = sample_count;
    const std::int64_t id =
        header.make_id(seed, Random(seed, "sample").uniform_int(0, header.variant_count()));
    catalog::InMemoryRun run(header.get_settings(id));
    run.execute();
    const bool is_kept = filter.accepts(catalog::make_row(header, id, run.summary()));
    if (is_kept) ++kept_count;
    if ((is_kept || serialized_count == 0) && context.stores_worlds()) {
      const catalog::WorldRecord record = run.serialize();
      serialized_bytes += double(record.world.size() + record.thumbnail.size());
      ++serialized_count;
    }
    cpu_seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  }
  return {.seconds = cpu_seconds / sample_count,
          .stored_bytes = serialized_bytes / std::max(serialized_count, 1),
          .kept_fraction = double(kept_count) / sample_count,
          .sample_count = sample_count};
}

FarmEstimate extrapolate_cost(const FarmContext& context, const WorldCounts& counts,
                              const WorldCost& cost) {
  double world_count = counts.missing + counts.to_regenerate;
  double kept_count = counts.missing * cost.kept_fraction + counts.to_regenerate;
  if (const auto target = context.options.target_kept_count) {
    const double needed_count = std::max(0.0, double(*target) - counts.kept);
    if (needed_count == 0) {
      world_count = 0;
    } else if (needed_count < kept_count) {
      world_count = world_count * needed_count / kept_count;
    }
    kept_count = std::min(kept_count, needed_count);
  }
  const double row_bytes =
      row_copy_count * double(catalog::get_row_bytes(context.header.statistic_count()));
  const double stored_count = context.stores_worlds() ? kept_count : 0;
  const int rank_count = context.communicator.size(), group_size = context.get_group_size();
  const double concurrent_count =
      std::min<double>(world_count, std::max(1, rank_count / group_size));
  return {.world_count = std::llround(world_count),
          .kept_fraction = cost.kept_fraction,
          .sample_count = cost.sample_count,
          .core_seconds = world_count * cost.seconds,
          .disk_bytes = world_count * row_bytes + stored_count * cost.stored_bytes +
                        concurrent_count * cost.peak_run_directory_bytes,
          .free_bytes = get_free_bytes(context.request.library),
          .uses_checkpoints = context.uses_checkpoints,
          .ranks_per_world = context.uses_checkpoints ? group_size : 1,
          .worker_count = context.thread_count * rank_count};
}

}  // namespace

FarmEstimate compute_estimate(const FarmContext& context, Sampling sampling) {
  const WorldCounts counts = count_library_worlds(context);
  const FarmEstimate predicted = extrapolate_cost(context, counts, predict_world_cost(context));
  if (context.uses_checkpoints || predicted.world_count == 0 ||
      (sampling == Sampling::if_disk_may_fill && predicted.disk_bytes <= predicted.free_bytes)) {
    return predicted;
  }
  return extrapolate_cost(context, counts, measure_world_cost(context));
}

std::string format_estimate(const FarmEstimate& estimate) {
  using driver::format_approximate_bytes, driver::format_approximate_duration;
  std::string text = std::format(
      "worlds to generate: {}, {}\n", estimate.world_count,
      estimate.uses_checkpoints
          ? std::format("each with checkpoints on up to {} ranks", estimate.ranks_per_world)
          : "one per core");
  if (estimate.sample_count > 0) {
    text += std::format("kept: {:.0f}% of a sample of {}\n", 100 * estimate.kept_fraction,
                        estimate.sample_count);
  }
  text += std::format("time: {} on one core", format_approximate_duration(estimate.core_seconds));
  if (estimate.worker_count > 1) {
    text += std::format(", {} on {}",
                        format_approximate_duration(estimate.core_seconds / estimate.worker_count),
                        estimate.worker_count);
  }
  return text + std::format("\ndisk: {}, of {} free\n",
                            format_approximate_bytes(estimate.disk_bytes),
                            format_approximate_bytes(estimate.free_bytes));
}

void check_disk_space(const FarmEstimate& estimate, const fs::path& library) {
  if (estimate.disk_bytes <= estimate.free_bytes) return;
  throw UsageError(std::format(
      "{} would grow by {}, but its disk has {} free; use fewer seeds, --until, --store stats or "
      "another disk",
      library.string(), driver::format_approximate_bytes(estimate.disk_bytes),
      driver::format_approximate_bytes(estimate.free_bytes)));
}

}  // namespace worldfarm::farm
