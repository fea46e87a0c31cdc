// Queries the size and limits of a Slurm partition.
#pragma once

#include <optional>
#include <string>

#include "worldfarm/settings/slurm_options.hpp"

namespace worldfarm::slurm {

/// The per-node values are those of the partition's most common node type. 0 means unknown.
struct Partition {
  std::string name;
  int node_count = 0;  ///< the maximum for one job
  int cpus_per_node = 0;
  double memory_mb = 0;  ///< per node
  double max_time_s = 0;
  int min_node_count = 1;
};

/// The partition that the job is submitted to: that of `slurm.options`, `slurm.partition` or
/// SBATCH_PARTITION, in order of precedence. Empty for the cluster's default.
std::string select_partition_name(const SlurmOptions& options);

/// An empty `name` selects the default partition. Returns nullopt if sinfo fails, and throws a
/// UsageError if it lists no such partition.
std::optional<Partition> find_partition(const std::string& name);

}  // namespace worldfarm::slurm
