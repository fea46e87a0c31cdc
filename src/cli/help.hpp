// Terminal help, generated from the command and key tables.
#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace worldfarm::cli {

struct KeySection {
  std::string title;
  std::vector<Key> keys;
};
std::vector<KeySection> get_key_sections();

/// Such as `--size WxH` or `--extended`.
std::string format_flag_syntax(const Key& key);
std::string format_flag_syntax(const Option& option);
/// The key's help text, ending in a period.
std::string format_key_summary(const Key& key);
/// The summary, followed by the accepted values and the default.
std::string format_key_description(const Key& key);

std::string format_overview();
std::string format_command_help(const Command& command);

}  // namespace worldfarm::cli
