#include "arguments.hpp"

#include <strings.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cctype>
#include <format>
#include <string_view>

#include "command.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {
namespace po = boost::program_options;

/// Declares every key, including those that the command does not accept; `apply_setting` rejects
/// them.
po::options_description describe_options(const Command& command) {
  po::options_description description;
  description.add_options()("help", "");
  for (const Option& option : command.options) {
    if (option.value_name.empty()) {
      description.add_options()(option.name.c_str(), "");
    } else {
      description.add_options()(option.name.c_str(), po::value<std::string>());
    }
  }
  for (const Key& key : get_all_keys()) {
    if (!command.has_option(key.name))
      description.add_options()(key.name.c_str(), po::value<std::string>());
  }
  return description;
}

/// Expands `-h`, and appends `=true` to a boolean key unless a boolean literal follows it.
std::vector<std::string> expand_shorthands(const Command& command, std::vector<std::string> args) {
  for (auto arg = args.begin(); arg != args.end() && *arg != "--"; ++arg) {
    if (*arg == "-h") *arg = "--help";
    const bool is_boolean_key = std::ranges::any_of(get_all_keys(), [&](const Key& key) {
      return key.type == ValueType::flag && arg->starts_with("--") &&
             strcasecmp(arg->c_str() + 2, key.name.c_str()) == 0 && !command.has_option(key.name);
    });
    if (is_boolean_key && (arg + 1 == args.end() || !is_bool_literal(arg[1]))) *arg += "=true";
  }
  return args;
}

UsageError make_unknown_option_error(const Command& command, std::string_view arg) {
  std::vector<std::string> names{"help"};
  for (const Option& option : command.options) names.push_back(option.name);
  for (const Key& key : get_all_keys()) {
    if (command.accepts_key(key)) names.push_back(key.name);
  }
  const std::string_view name = arg.substr(0, arg.find('='));
  return UsageError{std::format("{} is not an option of {}; the nearest is --{}", name,
                                command.name, find_closest_match(name, names))};
}

std::vector<po::option> tokenize(const Command& command, const std::vector<std::string>& args) {
  namespace style = po::command_line_style;
  const po::options_description description = describe_options(command);
  try {
    return po::command_line_parser(expand_shorthands(command, args))
        .options(description)
        .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next |
               style::long_case_insensitive)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    throw make_unknown_option_error(command, error.get_option_name());
  } catch (const po::error& error) {
    throw UsageError(std::format("{}; see worldfarm {} --help", error.what(), command.name));
  }
}

/// Repeating a list key appends to the list.
void apply_setting(const Command& command, const Key& key, const std::string& value,
                   Settings& flags) {
  if (!command.accepts_key(key)) throw make_unknown_option_error(command, "--" + key.name);
  std::vector<std::string> items;
  if (key.type == ValueType::list && flags.is_explicit(key.name)) items = flags.get_list(key.name);
  flags.set(key.name, value);
  if (items.empty()) return;
  items.append_range(flags.get_list(key.name));
  flags.set(key.name, format_list(items));
}

void check_positional_count(const Command& command, const std::vector<std::string>& positionals) {
  const std::string usage = std::format("usage: worldfarm {} {}", command.name, command.usage);
  if (std::ssize(positionals) < command.min_positional_count)
    throw UsageError(std::format("{} needs more arguments; {}", command.name, usage));
  if (std::ssize(positionals) > command.max_positional_count) {
    throw UsageError(std::format("unexpected argument {}; quote a value that has spaces; {}",
                                 quote_for_shell(positionals[command.max_positional_count]),
                                 usage));
  }
}

bool looks_like_short_option(std::string_view arg) {
  return arg.size() > 1 && arg[0] == '-' && std::isalpha(static_cast<unsigned char>(arg[1])) != 0;
}

}  // namespace

std::vector<std::string> Arguments::get_values(const std::string& name) const {
  return has_option(name) ? options.at(name) : std::vector<std::string>{};
}

std::string Arguments::get_value(const std::string& name) const {
  return has_option(name) ? options.at(name).back() : "";
}

std::optional<std::int64_t> Arguments::get_integer(const std::string& name, double min,
                                                   double max) const {
  if (!has_option(name)) return std::nullopt;
  const Key key{.name = "--" + name, .type = ValueType::integer, .min = min, .max = max};
  return parse_integer(normalize_value(key, get_value(name)));
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& args) {
  Arguments arguments;
  if (command.wraps_command && !args.empty() && !args.front().starts_with('-')) {
    arguments.positionals = args;
    return arguments;
  }
  for (const po::option& token : tokenize(command, args)) {
    const std::string& name = token.string_key;
    const std::string value = token.value.empty() ? "" : token.value.front();
    if (token.position_key >= 0) {
      if (looks_like_short_option(value) && !std::ranges::contains(args, "--"))
        throw make_unknown_option_error(command, value);
      arguments.positionals.push_back(value);
    } else if (command.has_option(name)) {
      // An unset shell variable must not silently select the default.
      if (!token.value.empty() && value.empty())
        throw UsageError(std::format("--{} is empty; give it a value, or omit it", name));
      arguments.options[name].push_back(value);
    } else {
      apply_setting(command, find_key(name), value, arguments.flags);
    }
    // In `--name --out x` the value is missing; in `--name=--out` it is explicit.
    if (token.original_tokens.size() > 1 && value.starts_with("--") && name != "slurm.options") {
      throw UsageError(
          std::format("--{0} has no value; if {1} is its value, write --{0}={1}", name, value));
    }
  }
  if (!arguments.has_option("help")) check_positional_count(command, arguments.positionals);
  return arguments;
}

Settings load_manifest_with_flags(const Arguments& arguments) {
  Settings settings;
  if (!arguments.positionals.empty()) settings = Settings::from_file(arguments.positionals.front());
  settings.merge(arguments.flags);
  return settings;
}

}  // namespace worldfarm::cli
