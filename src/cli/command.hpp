// The command table. To add a command, define its `Command` in NAME_command.cpp, declare the
// factory here, and list it in command.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "worldfarm/driver/run.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm::cli {

inline constexpr int exit_done = 0, exit_failed = 1, exit_usage = 2, exit_stopped = 75;

inline int get_exit_status(driver::RunOutcome outcome) {
  return outcome == driver::RunOutcome::done ? exit_done : exit_stopped;
}

/// A command's own option, such as `--out`, as opposed to a settings key.
struct Option {
  std::string name;
  std::string value_name;  ///< empty for a switch
  std::string help;
};

struct Command {
  std::string name, usage, summary;
  int min_positional_count = 0, max_positional_count = 0;
  std::vector<Option> options{};
  /// Selects the settings keys that the command accepts as flags. If it is null, none are.
  bool (*key_filter)(const Key&) = nullptr;
  /// Called on every rank. Returns the exit status.
  std::function<int(const Arguments&, const Communicator&)> execute{};
  /// Whether SIGUSR1, SIGTERM and SIGINT stop it at a resumable point instead of terminating it.
  bool handles_stop_signals = false;
  /// Whether its arguments are another command line, which it receives unparsed, as positionals.
  bool wraps_command = false;

  bool has_option(std::string_view option_name) const;
  /// An option shadows a key of the same name.
  bool accepts_key(const Key& key) const;
};

/// In the order that the help lists them. The table is built on the first call.
const std::vector<Command>& get_commands();
/// Throws a UsageError that suggests the closest name if there is no such command.
const Command& get_command(std::string_view name);

bool is_farm_key(const Key& key);
bool is_slurm_key(const Key& key);

Command make_run_command();
Command make_resume_command();
Command make_info_command();
Command make_export_command();
Command make_refine_command();
Command make_tergen_command();
Command make_formats_command();
Command make_farm_command();
Command make_find_command();
Command make_verify_command();
Command make_submit_command();
Command make_supervise_command();
Command make_serve_command();
Command make_help_command();

}  // namespace worldfarm::cli
