#include "help.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <sstream>
#include <string_view>

#include "worldfarm/settings/values.hpp"

namespace worldfarm::cli {
namespace {

constexpr std::size_t help_line_width = 100, flag_column_width = 28, command_column_width = 12;

/// A definition-list entry: `term`, with `description` word-wrapped to its right.
std::string format_help_entry(const std::string& term, const std::string& description,
                              std::size_t term_width = flag_column_width) {
  std::string text, line = "  " + term;
  std::istringstream words(description);
  bool is_first_word = true;
  for (std::string word; words >> word; is_first_word = false) {
    if (is_first_word ? line.size() >= term_width
                      : line.size() + 1 + word.size() > help_line_width) {
      text += line + "\n";
      line.clear();
    }
    line.resize(std::max(line.size(), term_width), ' ');
    line += ' ';
    line += word;
  }
  return text + line + "\n";
}

std::string format_settings_help(const Command& command) {
  std::string text;
  for (const KeySection& section : get_key_sections()) {
    std::string entries;
    for (const Key& key : section.keys) {
      // Other commands accept the `slurm.*` keys, but only `submit` uses them.
      const bool is_hidden = is_slurm_key(key) && !command.wraps_command;
      if (command.accepts_key(key) && !is_hidden)
        entries += format_help_entry(format_flag_syntax(key), format_key_description(key));
    }
    if (!entries.empty()) text += std::format("\n{}:\n{}", section.title, entries);
  }
  return text;
}

std::string_view get_value_placeholder(ValueType type) {
  switch (type) {
    case ValueType::flag:
      return "[false]";
    case ValueType::path:
      return "FILE";
    case ValueType::integer:
    case ValueType::real:
      return "N";
    case ValueType::percent:
      return "PERCENT";
    case ValueType::choice:
      return "NAME";
    case ValueType::size:
      return "WxH";
    case ValueType::box:
      return "X,Y,W,H";
    case ValueType::duration:
      return "DURATION";
    case ValueType::list:
      return "A,B";
    case ValueType::text:
      break;
  }
  return "TEXT";
}

}  // namespace

std::vector<KeySection> get_key_sections() {
  return {{"The world", get_world_keys()}, {"Relief", get_relief_keys()},
          {"Formats", get_format_keys()},  {"Maps", get_map_keys()},
          {"Freeciv", get_freeciv_keys()}, {"Running", get_run_keys()},
          {"Seed farms", get_farm_keys()}, {"Slurm", get_slurm_keys()}};
}

std::string format_flag_syntax(const Key& key) {
  if (key.type == ValueType::flag && key.default_value != "true") return "--" + key.name;
  return std::format("--{} {}", key.name, get_value_placeholder(key.type));
}

std::string format_flag_syntax(const Option& option) {
  if (option.value_name.empty()) return "--" + option.name;
  return std::format("--{} {}", option.name, option.value_name);
}

std::string format_key_summary(const Key& key) {
  return key.help.ends_with('.') ? key.help : key.help + ".";
}

std::string format_key_description(const Key& key) {
  std::string text = format_key_summary(key);
  if (!key.choices.empty() || key.min != key.max)
    text += std::format(" Values: {}.", describe_accepted_values(key));
  if (!key.default_value.empty() && key.default_value != "false")
    text += std::format(" Default: {}.", key.default_value);
  return text;
}

std::string format_overview() {
  std::string text =
      "worldfarm generates plausible planets by simulating plates, weather and rivers.\n\n"
      "Usage: worldfarm COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Command& command : get_commands())
    text += format_help_entry(command.name, command.summary, command_column_width);
  return text +
         "\nExample: worldfarm run --seed 1 --out my-world\n"
         "Options and settings: worldfarm COMMAND --help\n"
         "Version: worldfarm --version\n"
         "Exit status: 0 done, 1 failed, 2 invalid usage or settings, 75 stopped and resumable\n";
}

std::string format_command_help(const Command& command) {
  std::string text =
      std::format("Usage: worldfarm {} {}\n\n{}.\n", command.name, command.usage, command.summary);
  if (!command.options.empty()) text += "\nOptions:\n";
  for (const Option& option : command.options)
    text += format_help_entry(format_flag_syntax(option), option.help);
  return text + format_settings_help(command);
}

}  // namespace worldfarm::cli
