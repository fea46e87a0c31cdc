// The site-specific keys of `worldfarm submit`, and their parser.
#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/keys.hpp"
#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

/// A newline would end the #SBATCH line that holds the value.
std::string reject_control_characters(std::string_view input) {
  if (std::ranges::any_of(input, [](unsigned char character) { return character < ' '; })) {
    throw UsageError("contains a control character; remove the newline or tab");
  }
  return std::string(input);
}

/// A list is split at every comma, so this rejoins values such as `--mail-type=END,FAIL`.
std::vector<std::string> parse_sbatch_options(const std::vector<std::string>& items) {
  std::vector<std::string> options;
  for (const std::string& item : items) {
    if (item.starts_with('-')) {
      options.push_back(item);
    } else if (!options.empty()) {
      options.back() += "," + item;
    } else {
      throw UsageError(std::format(
          "slurm.options starts with {}, which is not an option; use the form --qos=long", item));
    }
  }
  return options;
}

}  // namespace

std::vector<Key> get_slurm_keys() {
  constexpr Scope scope = Scope::invocation;
  constexpr double year_s = 365 * 86400.0;
  return {
      {.name = "slurm.partition",
       .scope = scope,
       .help = "The partition to submit to; by default the cluster's default partition",
       .normalize = reject_control_characters},
      {.name = "slurm.account",
       .scope = scope,
       .help = "The account to charge",
       .normalize = reject_control_characters},
      {"slurm.nodes", scope, ValueType::integer, "",
       "Nodes per world; by default chosen from the estimated memory and time", 1, 100000},
      {"slurm.ranks-per-node", scope, ValueType::integer, "",
       "MPI ranks per node; by default as many as the map size and the node allow", 1, 4096},
      {"slurm.cpus-per-rank", scope, ValueType::integer, "",
       "CPUs, and therefore threads, per rank or per farm task", 1, 4096},
      {"slurm.tasks", scope, ValueType::integer, "",
       "Tasks in a farm's job array; by default chosen from the estimated time", 1, 1000},
      {"slurm.time", scope, ValueType::duration, "",
       "The time limit of one allocation, after which the job requeues itself; by default chosen "
       "from the estimate and the partition's limit",
       60, year_s},
      {"slurm.memory", scope, ValueType::integer, "",
       "Megabytes to request per node, or 0 for the cluster's default; by default estimated", 0,
       1e9},
      {"slurm.modules", scope, ValueType::list, "", "Environment modules to load before the run"},
      {.name = "slurm.launcher",
       .scope = scope,
       .default_value = "srun --mpi=pmix --kill-on-bad-exit=1",
       .help = "The command that launches the ranks, with its arguments separated by spaces",
       .normalize = reject_control_characters},
      {"slurm.options", scope, ValueType::list, "",
       "Extra sbatch options, such as --qos=long; they override those that submit chooses"},
  };
}

SlurmOptions parse_slurm_options(const Settings& settings) {
  const auto get_optional_int = [&](std::string_view key) {
    return settings.has_value(key) ? std::optional(int(settings.get_integer(key))) : std::nullopt;
  };
  SlurmOptions options{.partition = settings.get_string("slurm.partition"),
                       .account = settings.get_string("slurm.account"),
                       .node_count = get_optional_int("slurm.nodes"),
                       .ranks_per_node = get_optional_int("slurm.ranks-per-node"),
                       .cpus_per_rank = get_optional_int("slurm.cpus-per-rank"),
                       .array_task_count = get_optional_int("slurm.tasks"),
                       .memory_mb = get_optional_int("slurm.memory"),
                       .modules = settings.get_list("slurm.modules"),
                       .launcher = text::split(settings.get_string("slurm.launcher"), " "),
                       .sbatch_options = parse_sbatch_options(settings.get_list("slurm.options"))};
  if (!options.cpus_per_rank) options.cpus_per_rank = get_optional_int("threads");
  if (settings.has_value("slurm.time")) options.time_limit_s = settings.get_real("slurm.time");
  std::erase(options.launcher, "");
  return options;
}

}  // namespace worldfarm
