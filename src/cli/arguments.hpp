// The parsed command line of one command.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm::cli {

struct Command;

struct Arguments {
  std::vector<std::string> positionals;
  /// All values of each option that was given. A switch has one empty value.
  std::map<std::string, std::vector<std::string>> options;
  Settings flags;  ///< the `--KEY VALUE` settings

  bool has_option(const std::string& name) const { return options.contains(name); }
  std::vector<std::string> get_values(const std::string& name) const;
  /// The option's last value, or an empty string if it was not given.
  std::string get_value(const std::string& name) const;
  /// Throws a UsageError unless the last value is an integer from `min` to `max`. Equal limits, as
  /// in a Key, mean no range check.
  std::optional<std::int64_t> get_integer(const std::string& name, double min = 0,
                                          double max = 0) const;
};

/// `args` are the arguments after the command's name. Every command accepts `--help`.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& args);

/// The manifest that the first positional argument names, if any, overridden by the flags.
Settings load_manifest_with_flags(const Arguments& arguments);

}  // namespace worldfarm::cli
