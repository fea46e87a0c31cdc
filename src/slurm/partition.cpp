#include "worldfarm/slurm/partition.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <ranges>
#include <sstream>
#include <string_view>
#include <vector>

#include "job_script.hpp"
#include "subprocess.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::slurm {
namespace {

/// Converts sinfo's `MM:SS`, `HH:MM:SS` or `D-HH:MM:SS` to seconds, and `infinite` to 0.
double parse_time_limit(const std::string& limit) {
  const auto colon_count = std::ranges::count(limit, ':');
  return colon_count == 0 ? 0 : parse_duration(colon_count == 1 ? "0:" + limit : limit);
}

}  // namespace

std::string select_partition_name(const SlurmOptions& options) {
  for (const std::string& option : options.sbatch_options | std::views::reverse) {
    if (get_option_name(option) == "--partition" && option != "--partition")
      return option.substr(std::string_view("--partition=").size());
    if (option.starts_with("-p")) return std::string(text::trim(option.substr(2)));
  }
  const char* inherited_name = std::getenv("SBATCH_PARTITION");
  return options.partition.empty() && inherited_name != nullptr ? inherited_name
                                                                : options.partition;
}

std::optional<Partition> find_partition(const std::string& name) {
  // Prints one row per partition and node type. Without --noconvert, 1024 nodes appear as 1K.
  std::vector<std::string> command{"sinfo",       "--noheader", "--exact",
                                   "--noconvert", "--format",   "%P %D %c %m %l %s"};
  if (!name.empty()) command.push_back("--partition=" + name);
  const ProcessResult sinfo = run_process(command, get_slurm_client_environment());
  if (sinfo.exit_status != 0) return std::nullopt;

  Partition partition;
  int largest_row_node_count = 0, max_nodes_per_job = 0;
  std::istringstream rows(sinfo.output);
  std::string time_limit, job_size_range;
  for (Partition row; rows >> row.name >> row.node_count >> row.cpus_per_node >> row.memory_mb >>
                      time_limit >> job_size_range;) {
    const bool is_default = row.name.ends_with('*');
    if (is_default) row.name.pop_back();
    if (name.empty() && !is_default) continue;
    if (largest_row_node_count > 0 && row.name != partition.name) continue;
    partition.node_count += row.node_count;
    if (row.node_count <= largest_row_node_count) continue;

    largest_row_node_count = row.node_count;
    partition.name = row.name;
    partition.cpus_per_node = row.cpus_per_node;
    partition.memory_mb = row.memory_mb;
    partition.max_time_s = parse_time_limit(time_limit);
    // The range is `N`, `N-M` or `N-infinite`.
    partition.min_node_count = std::max(1, text::parse_leading_integer(job_size_range));
    max_nodes_per_job =
        text::parse_leading_integer(job_size_range.substr(job_size_range.find('-') + 1));
  }
  if (largest_row_node_count == 0) {
    throw UsageError(
        std::format("the cluster has no {}; set slurm.partition to one that sinfo lists",
                    name.empty() ? "default partition" : "partition " + name));
  }
  if (max_nodes_per_job > 0)
    partition.node_count = std::min(partition.node_count, max_nodes_per_job);
  return partition;
}

}  // namespace worldfarm::slurm
