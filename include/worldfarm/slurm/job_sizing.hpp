// Chooses the nodes, ranks, time and memory that a job requests.
#pragma once

#include <optional>

#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/slurm/partition.hpp"

namespace worldfarm::slurm {

struct Resources {
  int node_count = 1, ranks_per_node = 1, cpus_per_rank = 1;
  int array_task_count = 0;  ///< 0 unless the job is an array
  double time_limit_s = 0;
  double memory_mb = 0;  ///< per node; 0 requests no particular amount

  int rank_count() const { return node_count * ranks_per_node; }
};

// These use the values of the `slurm.*` keys that are set, and choose the others. They throw a
// UsageError if the job could never start or would exceed the memory. `settings` is resolved.

Resources size_world_job(const Settings& settings, const Partition& partition,
                         const std::optional<driver::FileSystemProfile>& file_system = {});
Resources size_export_job(const Settings& settings, const Grid& grid, const Partition& partition);
/// `settings` describes one world of the farm, and `core_seconds` is the cost of all of them.
Resources size_farm_job(const Settings& settings, double core_seconds, int ranks_per_world,
                        const Partition& partition);

}  // namespace worldfarm::slurm
