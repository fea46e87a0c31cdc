#include "worldfarm/slurm/job_sizing.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::slurm {
namespace {

constexpr double bytes_per_mb = 1 << 20;
/// Time estimates are accurate to a factor of two, and memory estimates to 20%.
constexpr double time_safety_factor = 2, memory_safety_factor = 1.3;
constexpr double startup_allowance_s = 600, rank_overhead_mb = 300;

// More ranks mean a longer wait in the queue. They are added for speed only within these limits;
// the memory requirement or `slurm.nodes` may exceed them.
constexpr double target_run_time_s = 600;
constexpr std::int64_t min_tile_cell_count = 256 * 256;
constexpr int max_default_node_count = 8;

constexpr int default_cpus_per_task = 4, max_default_array_task_count = 100;
constexpr double target_array_task_s = 1800;
constexpr double export_mb_per_rank = 4000;

int divide_rounding_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

/// Slurm reports 1 MB for a node whose memory is not configured.
bool is_memory_known(const Partition& partition) { return partition.memory_mb > 1; }

double compute_rank_memory_mb(const driver::RunEstimate& estimate) {
  return memory_safety_factor * estimate.bytes_per_rank / bytes_per_mb + rank_overhead_mb;
}

/// Sets the time limit and the memory. Throws a UsageError if Slurm would never schedule the job.
Resources complete_resources(Resources job, double run_time_s, double node_memory_mb,
                             const SlurmOptions& options, const Partition& partition) {
  const double max_time_s = partition.max_time_s > 0 ? partition.max_time_s : HUGE_VAL;
  job.time_limit_s = options.time_limit_s.value_or(
      std::min(time_safety_factor * run_time_s + startup_allowance_s, max_time_s));
  job.memory_mb = options.memory_mb.value_or(
      is_memory_known(partition) ? int(std::ceil(std::min(node_memory_mb, partition.memory_mb)))
                                 : 0);
  if (job.time_limit_s > max_time_s) {
    throw UsageError(std::format(
        "slurm.time = {} exceeds the limit of partition {}; use at most {}, since the job requeues "
        "itself",
        format_duration(job.time_limit_s), partition.name, format_duration(max_time_s)));
  }
  if (job.node_count > partition.node_count || job.node_count < partition.min_node_count) {
    throw UsageError(std::format(
        "the job needs {} nodes, but partition {} allows {} to {}; change slurm.nodes or "
        "slurm.partition",
        job.node_count, partition.name, partition.min_node_count, partition.node_count));
  }
  return job;
}

}  // namespace

Resources size_world_job(const Settings& settings, const Partition& partition,
                         const std::optional<driver::FileSystemProfile>& file_system) {
  const SlurmOptions options = parse_slurm_options(settings);
  const RunOptions run_options = parse_run_options(settings);
  const SimulationConfig config = recipe_of(settings);
  const formats::ExportOptions export_options = settings;
  const auto estimate_job = [&](const Resources& job) {
    return driver::estimate_run(config, run_options, job.rank_count(), job.cpus_per_rank,
                                export_options, file_system);
  };
  const auto compute_node_memory_mb = [&](const Resources& job) {
    return job.ranks_per_node * compute_rank_memory_mb(estimate_job(job));
  };
  const auto fits_in_memory = [&](const Resources& job) {
    return !is_memory_known(partition) || compute_node_memory_mb(job) <= partition.memory_mb;
  };

  Resources job{.node_count = options.node_count.value_or(partition.min_node_count),
                .ranks_per_node = options.ranks_per_node.value_or(1),
                .cpus_per_rank = options.cpus_per_rank.value_or(1)};
  const int max_node_count = options.node_count.value_or(partition.node_count);
  const int max_ranks_per_node =
      options.ranks_per_node.value_or(std::max(1, partition.cpus_per_node / job.cpus_per_rank));
  // Doubles the rank count, filling each node before it adds more nodes.
  for (;;) {
    Resources larger = job;
    if (job.ranks_per_node < max_ranks_per_node &&
        (fits_in_memory(job) || job.node_count >= max_node_count)) {
      larger.ranks_per_node = std::min(2 * job.ranks_per_node, max_ranks_per_node);
    } else {
      larger.node_count = std::max(job.node_count, std::min(2 * job.node_count, max_node_count));
    }
    // More ranks do not speed up the file system that they share.
    const driver::RunEstimate current = estimate_job(job);
    const double scalable_s = current.seconds - (file_system ? current.checkpoint_seconds : 0);
    const bool is_useful_for_speed =
        scalable_s > target_run_time_s && fits_in_memory(larger) &&
        larger.rank_count() * min_tile_cell_count <= config.size.cell_count() &&
        larger.node_count <= std::max(job.node_count, max_default_node_count);
    const bool is_needed_for_memory = !fits_in_memory(job) && larger.node_count > job.node_count;
    if (larger.rank_count() == job.rank_count() || !(is_useful_for_speed || is_needed_for_memory))
      break;
    job = larger;
  }

  const double node_memory_mb = compute_node_memory_mb(job);
  if (!fits_in_memory(job) && !options.memory_mb) {
    throw UsageError(std::format(
        "on {} nodes this world needs {:.0f} MB per node, but partition {} has {:.0f} MB per node; "
        "use more nodes, another partition or a smaller size",
        job.node_count, node_memory_mb, partition.name, partition.memory_mb));
  }
  const driver::RunEstimate estimate = estimate_job(job);
  driver::check_checkpoint_volume(estimate, run_options);
  return complete_resources(job, estimate.seconds, node_memory_mb, options, partition);
}

Resources size_export_job(const Settings& settings, const Grid& grid, const Partition& partition) {
  const SlurmOptions options = parse_slurm_options(settings);
  const Resources job{.node_count = options.node_count.value_or(partition.min_node_count),
                      .ranks_per_node = options.ranks_per_node.value_or(1),
                      .cpus_per_rank = options.cpus_per_rank.value_or(
                          std::min(default_cpus_per_task, partition.cpus_per_node))};
  const driver::OutputEstimate estimate = driver::estimate_outputs(
      grid, parse_run_options(settings), settings, job.rank_count(), job.cpus_per_rank);
  return complete_resources(job, estimate.seconds, job.ranks_per_node * export_mb_per_rank, options,
                            partition);
}

Resources size_farm_job(const Settings& settings, double core_seconds, int ranks_per_world,
                        const Partition& partition) {
  const SlurmOptions options = parse_slurm_options(settings);
  // With `until`, a single task must decide which worlds are the first N to be kept.
  const bool needs_single_task = settings.has_value("until");

  Resources job;
  job.cpus_per_rank = options.cpus_per_rank.value_or(
      ranks_per_world > 1 ? 1 : std::min(default_cpus_per_task, partition.cpus_per_node));
  const int max_ranks_per_node = std::max(1, partition.cpus_per_node / job.cpus_per_rank);
  job.node_count = options.node_count.value_or(
      std::max(partition.min_node_count, divide_rounding_up(ranks_per_world, max_ranks_per_node)));
  job.ranks_per_node =
      options.ranks_per_node.value_or(divide_rounding_up(ranks_per_world, job.node_count));

  const double cores_per_task = job.rank_count() * job.cpus_per_rank;
  const int default_task_count =
      int(std::clamp<double>(std::ceil(core_seconds / (cores_per_task * target_array_task_s)), 1,
                             max_default_array_task_count));
  job.array_task_count =
      needs_single_task ? 1 : options.array_task_count.value_or(default_task_count);

  const double node_memory_mb =
      job.ranks_per_node * job.cpus_per_rank *
      compute_rank_memory_mb(driver::estimate_run(settings, ranks_per_world, 1));
  return complete_resources(job, core_seconds / (cores_per_task * job.array_task_count),
                            node_memory_mb, options, partition);
}

}  // namespace worldfarm::slurm
