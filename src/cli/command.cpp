#include "command.hpp"

#include <algorithm>
#include <format>

#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {

bool Command::has_option(std::string_view option_name) const {
  return option_name == "help" || std::ranges::contains(options, option_name, &Option::name);
}

bool Command::accepts_key(const Key& key) const {
  return key_filter != nullptr && !has_option(key.name) && key_filter(key);
}

const std::vector<Command>& get_commands() {
  static const std::vector<Command> commands{
      make_run_command(),     make_resume_command(), make_info_command(),
      make_export_command(),  make_refine_command(), make_tergen_command(),
      make_formats_command(), make_farm_command(),   make_find_command(),
      make_verify_command(),  make_submit_command(), make_supervise_command(),
      make_serve_command(),   make_help_command()};
  return commands;
}

const Command& get_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : get_commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw UsageError(std::format("{} is not a command; the nearest is {}. See worldfarm --help", name,
                               find_closest_match(name, names)));
}

bool is_farm_key(const Key& key) {
  static const std::vector<Key> keys = get_farm_keys();
  return std::ranges::contains(keys, key.name, &Key::name);
}

bool is_slurm_key(const Key& key) { return key.name.starts_with("slurm."); }

}  // namespace worldfarm::cli
