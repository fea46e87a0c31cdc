#include "worldfarm/slurm/submission.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <optional>
#include <stdexcept>

#include "job_script.hpp"
#include "subprocess.hpp"
#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::slurm {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t max_script_bytes = 16 << 20;

/// COMMAND.sbatch, or COMMAND-N.sbatch if a user's script has that name.
fs::path choose_script_path(const fs::path& directory, const std::string& command) {
  for (int number = 1;; ++number) {
    fs::path file = directory / std::format("{}{}.sbatch", command,
                                            number == 1 ? "" : std::format("-{}", number));
    if (!fs::exists(file) || read_file(file, max_script_bytes).contains(generated_script_marker))
      return file;
  }
}

std::string escape_by_doubling(const std::string& input, char special) {
  std::string escaped;
  for (const char character : input) escaped.append(character == special ? 2 : 1, character);
  return escaped;
}

/// SBATCH_* variables override a script's directives, but not the command line. So the options are
/// repeated there.
std::vector<std::string> make_sbatch_arguments(const Submission& submission,
                                               const SlurmOptions& options) {
  std::vector<std::string> arguments;
  for (const std::string& option : make_sbatch_options(submission, options)) {
    const std::string name = get_option_name(option);
    if (option.starts_with(name + " ")) {
      arguments.insert(arguments.end(), {name, option.substr(name.size() + 1)});
    } else {
      arguments.push_back(option);
    }
  }
  return arguments;
}

/// Omits the variables that would override the absence of an option.
Environment make_sbatch_environment(bool has_custom_log) {
  Environment environment = get_environment();
  environment.erase("SBATCH_ARRAY_INX");
  if (!has_custom_log) environment.erase("SBATCH_ERROR");  // the log is the standard error
  return environment;
}

/// Undoes the writing of a script. `previous_script` is the content that it replaced.
void restore_script(const fs::path& script_path,
                    const std::optional<std::string>& previous_script) {
  if (previous_script) {
    write_atomically(script_path, *previous_script);
  } else {
    fs::remove(script_path);
  }
}

}  // namespace

SubmittedJob submit_job(const Submission& submission) {
  const SlurmOptions options = parse_slurm_options(submission.settings);
  const fs::path directory = fs::absolute(submission.directory);
  const fs::path script_path = choose_script_path(directory, submission.command);
  std::optional<std::string> previous_script;
  if (fs::exists(script_path)) previous_script = read_file(script_path, max_script_bytes);
  write_atomically(script_path, render_job_script(submission, options));

  // Slurm expands % anywhere in a log path unless it is doubled. A path that contains a backslash
  // is not expanded at all, and its backslashes must be doubled instead.
  const bool is_literal_path = directory.string().contains('\\');
  const bool is_array = submission.resources.array_task_count > 0;
  const bool has_custom_log =
      std::ranges::any_of(options.sbatch_options, [](const std::string& option) {
        return get_option_name(option) == "--output" || option.starts_with("-o");
      });
  std::vector<std::string> command{"sbatch"};
  if (!has_custom_log) {
    const char* log_pattern = is_array ? "slurm-%A_%a.log" : "slurm-%j.log";
    command.push_back(std::format("--output={}/{}",
                                  escape_by_doubling(directory, is_literal_path ? '\\' : '%'),
                                  is_literal_path ? "slurm.log" : log_pattern));
  }
  command.append_range(make_sbatch_arguments(submission, options));
  command.insert(command.end(), {"--parsable", script_path});

  // The output is ID or ID;CLUSTER. With --wait, the exit status is that of the accepted job.
  const ProcessResult sbatch = run_process(command, make_sbatch_environment(has_custom_log));
  const std::vector<std::string> fields = text::split(text::trim(sbatch.output), ";");
  if (sbatch.exit_status != 0 && text::parse_leading_integer(sbatch.output) == 0) {
    restore_script(script_path, previous_script);
    throw std::runtime_error(std::format(
        "sbatch rejected the job with status {}; correct the slurm.* settings and submit again "
        "(--dry-run prints the script)",
        sbatch.exit_status));
  }
  SubmittedJob job{.id = fields.empty() ? "" : fields[0],
                   .cluster = fields.size() > 1 ? fields[1] : "",
                   .log = {}};
  if (!has_custom_log) {
    job.log = submission.directory /
              (is_literal_path ? "slurm.log"
                               : std::format("slurm-{}{}.log", job.id, is_array ? "_1" : ""));
  }
  return job;
}

}  // namespace worldfarm::slurm
