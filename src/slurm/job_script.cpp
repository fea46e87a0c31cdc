#include "job_script.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <format>
#include <map>
#include <ranges>
#include <sstream>
#include <vector>

#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::embedded {
std::string_view run_sbatch();
std::string_view resume_sbatch();
std::string_view refine_sbatch();
std::string_view export_sbatch();
std::string_view farm_sbatch();
}  // namespace worldfarm::embedded

namespace worldfarm::slurm {
namespace {
namespace fs = std::filesystem;

constexpr std::string_view directive_prefix = "#SBATCH ";
/// The lead time of the stop signal before the end of an allocation.
constexpr double signal_lead_fraction = 0.05, min_signal_lead_s = 120, max_signal_lead_s = 900;
constexpr std::size_t max_job_name_length = 60;

std::string_view get_script_template(const std::string& command) {
  const std::map<std::string, std::string_view> templates{{"run", embedded::run_sbatch()},
                                                          {"resume", embedded::resume_sbatch()},
                                                          {"refine", embedded::refine_sbatch()},
                                                          {"export", embedded::export_sbatch()},
                                                          {"farm", embedded::farm_sbatch()}};
  return templates.at(command);
}

/// sbatch parses directives by its own rules: double quotes and backslashes, but no expansion.
std::string quote_for_sbatch(const std::string& value) {
  if (quote_for_shell(value) == value) return value;
  std::string quoted = "\"";
  for (const char character : value) {
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + "\"";
}

/// Quotes the name and the value separately.
std::string quote_sbatch_option(const std::string& option) {
  const std::string name = get_option_name(option);
  if (name == option) return quote_for_sbatch(option);
  return quote_for_sbatch(name) + option[name.size()] +
         quote_for_sbatch(option.substr(name.size() + 1));
}

std::string format_shell_words(const std::vector<std::string>& words) {
  return text::join(words | std::views::transform(quote_for_shell) | std::ranges::to<std::vector>(),
                    " ");
}

std::string make_job_name(const fs::path& directory) {
  std::string name = (fs::absolute(directory) / "").lexically_normal().parent_path().filename();
  std::ranges::replace_if(
      name, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
  return "worldfarm-" + name.substr(0, max_job_name_length);
}

/// Replaces the directive that sets the same option, or else adds one after the last directive.
void set_directive(std::vector<std::string>& lines, const std::string& option) {
  const auto is_directive = [](const std::string& line) {
    return line.starts_with(directive_prefix);
  };
  const std::string directive = std::string(directive_prefix) + option;
  const auto existing = std::ranges::find_if(lines, [&](const std::string& line) {
    return is_directive(line) &&
           get_option_name(line.substr(directive_prefix.size())) == get_option_name(option);
  });
  if (existing != lines.end()) {
    *existing = directive;
  } else {
    lines.insert(std::find_if(lines.rbegin(), lines.rend(), is_directive).base(), directive);
  }
}

/// The lines that set the working directory, the modules, the arguments and the program's path.
std::string render_environment_setup(const Submission& submission, const SlurmOptions& options) {
  std::string lines = std::format("cd {}\n", quote_for_shell(fs::current_path().string()));
  for (const std::string& module : options.modules) {
    lines += std::format("module load {}\n", quote_for_shell(module));
  }
  return lines + std::format("set -- {}\nworldfarm={}", format_shell_words(submission.arguments),
                             quote_for_shell(submission.program.string()));
}

}  // namespace

std::string get_option_name(const std::string& option) {
  return option.substr(0, option.find_first_of("= "));
}

std::vector<std::string> make_sbatch_options(const Submission& submission,
                                             const SlurmOptions& options) {
  const Resources& job = submission.resources;
  const int minutes = int(std::ceil(job.time_limit_s / 60));
  const double signal_lead_s = std::min(
      job.time_limit_s / 2,
      std::clamp(signal_lead_fraction * job.time_limit_s, min_signal_lead_s, max_signal_lead_s));
  std::vector<std::string> result{"--job-name=" + make_job_name(submission.directory),
                                  std::format("--nodes={}", job.node_count),
                                  std::format("--ntasks-per-node={}", job.ranks_per_node),
                                  std::format("--cpus-per-task={}", job.cpus_per_rank),
                                  std::format("--time={:02}:{:02}:00", minutes / 60, minutes % 60),
                                  std::format("--signal=B:USR1@{:.0f}", signal_lead_s),
                                  "--requeue",
                                  "--open-mode=append"};
  if (job.array_task_count > 0) result.push_back(std::format("--array=1-{}", job.array_task_count));
  if (!options.partition.empty()) result.push_back("--partition=" + options.partition);
  if (!options.account.empty()) result.push_back("--account=" + options.account);
  // sbatch rejects --mem in combination with --mem-per-cpu.
  const bool has_memory_option = std::ranges::any_of(
      options.sbatch_options,
      [](const std::string& option) { return option.starts_with("--mem-per"); });
  if (job.memory_mb > 0 && !has_memory_option)
    result.push_back(std::format("--mem={:.0f}M", job.memory_mb));
  result.append_range(options.sbatch_options);
  return result;
}

std::string render_job_script(const Submission& submission, const SlurmOptions& options) {
  std::vector<std::string> lines;
  std::istringstream script_template{std::string(get_script_template(submission.command))};
  for (std::string line; std::getline(script_template, line);) {
    if (line.starts_with("worldfarm=")) line = render_environment_setup(submission, options);
    if (line.starts_with("launcher="))
      line = std::format("launcher=({})", format_shell_words(options.launcher));
    // A rendered script takes no arguments.
    const bool is_usage_comment = line.starts_with("# Usage") || line.starts_with("#   sbatch");
    if (!is_usage_comment) lines.push_back(line);
  }
  lines.emplace(lines.begin() + 1, generated_script_marker);
  for (const std::string& option : make_sbatch_options(submission, options))
    set_directive(lines, quote_sbatch_option(option));
  return text::join(lines, "\n") + "\n";
}

std::string render_job_script(const Submission& submission) {
  return render_job_script(submission, parse_slurm_options(submission.settings));
}

}  // namespace worldfarm::slurm
