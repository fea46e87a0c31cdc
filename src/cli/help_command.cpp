// worldfarm help
#include <format>
#include <print>
#include <string>

#include "command.hpp"
#include "help.hpp"
#include "reference.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {

std::string render_reference(const std::string& form) {
  if (form == "markdown") return render_settings_markdown();
  if (form == "man") return render_man_page();
  if (form == "bash") return render_bash_completion();
  throw UsageError(std::format("--as {} is not a known form; use markdown, man or bash", form));
}

std::string render_help(const Arguments& arguments) {
  if (arguments.has_option("as")) return render_reference(arguments.get_value("as"));
  if (arguments.positionals.empty()) return format_overview();
  return format_command_help(get_command(arguments.positionals.front()));
}

int execute_help(const Arguments& arguments, const Communicator& communicator) {
  const std::string text = render_help(arguments);
  if (communicator.is_root()) std::print("{}", text);
  return exit_done;
}

}  // namespace

Command make_help_command() {
  return {.name = "help",
          .usage = "[COMMAND] [--as FORM]",
          .summary = "Describe a command and its settings",
          .max_positional_count = 1,
          .options = {{"as", "FORM",
                       "Print the settings reference (markdown), the man page (man) or the shell "
                       "completion script (bash)"}},
          .execute = execute_help};
}

}  // namespace worldfarm::cli
