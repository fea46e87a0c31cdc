// worldfarm tergen: accepts tergen's command line, simulates in memory, and writes only a scenario.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::cli {
namespace {

constexpr int tergen_argument_count = 10;
/// tergen adds this to the topology code to select extended terrain.
constexpr int extended_terrain_offset = 10;

std::int64_t parse_tergen_code(const std::string& argument_name, const std::string& text,
                               std::vector<std::string> valid_codes) {
  return parse_integer(normalize_value(
      {.name = argument_name, .type = ValueType::choice, .choices = std::move(valid_codes)}, text));
}

/// Returns resolved settings.
Settings parse_tergen_arguments(const Arguments& arguments) {
  std::array<std::string, tergen_argument_count> values{"Tergen", "3",  "2",  "64", "128",
                                                        "1",      "33", "30", "50", "50"};
  std::ranges::copy(arguments.positionals, values.begin());
  const auto& [name, topology, wrapping, width, height, seed, land, hills, warmth, wetness] =
      values;
  const std::int64_t topology_code =
      parse_tergen_code("topology", topology, {"0", "1", "2", "3", "10", "11", "12", "13"});

  Settings settings;
  settings.set("name", name);
  settings.set("topology", topology_names.at(topology_code % extended_terrain_offset));
  settings.set("extended", topology_code >= extended_terrain_offset ? "true" : "false");
  settings.set("wrap", wrap_names.at(parse_tergen_code("wrapping", wrapping, {"0", "1", "2"})));
  // An imported relief determines the size, unless the arguments include one.
  const bool has_size_argument = arguments.positionals.size() > 3;
  if (has_size_argument || !arguments.flags.is_explicit("relief.file"))
    settings.set("size", std::format("{}x{}", width, height));
  settings.set("seed", seed);
  settings.set("land", land);
  settings.set("hills", hills);
  settings.set("warmth", warmth);
  settings.set("wetness", wetness);
  settings.set("model", std::to_string(model_version));
  settings.set("checkpoint.every", "never");
  settings.merge(arguments.flags);
  return settings.resolved();
}

World simulate_in_memory(const Settings& settings, Console& console) {
  const Timer timer;
  Simulation simulation(recipe_of(settings));
  while (!simulation.is_done()) {
    simulation.advance();
    const int round = simulation.round(), round_count = simulation.round_count();
    console.show_round_progress(round, round_count,
                                timer.elapsed_seconds() * (round_count - round) / round);
  }
  return simulation.finish();
}

int execute_tergen(const Arguments& arguments, const Communicator& communicator) {
  if (communicator.size() > 1) {
    throw UsageError(
        "tergen runs as a single process; start it without mpirun, or use worldfarm run");
  }
  const Settings settings = parse_tergen_arguments(arguments);
  if (settings.has_value("threads")) set_thread_count(int(settings.get_integer("threads")));
  driver::check_resource_limits(driver::estimate_run(settings, 1, get_thread_count()), settings, 1);

  const formats::Format format = formats::make_freeciv_format();
  const std::string default_filename = format.get_filename(settings);
  const std::string filename = "tergen" + default_filename.substr(default_filename.find('.'));
  if (access(".", W_OK) != 0) {
    throw UsageError(std::format(
        "cannot write {}: the working directory is not writable; change to another", filename));
  }
  Console console;
  const World world = simulate_in_memory(settings, console);
  write_atomically(filename, [&](const std::filesystem::path& temporary) {
    format.save({MemoryView(world), settings, temporary, console.make_callbacks().log});
  });
  console.log("Wrote " + filename);
  if (settings.get_bool("install"))
    console.log("Installed " + formats::install_scenario(filename, settings).string());
  return exit_done;
}

bool applies_to_tergen(const Key& key) {
  return key.scope == Scope::world || key.name.starts_with("freeciv.") || key.name == "name" ||
         key.name == "threads" || key.name == "install";
}

}  // namespace

Command make_tergen_command() {
  return {.name = "tergen",
          .usage =
              "[name topology wrapping xsize ysize seed land hillmountain tempered wateronland] "
              "[--KEY VALUE]...",
          .summary = "Write tergen.sav from tergen's arguments (Tergen 3 2 64 128 1 33 30 50 50)",
          .max_positional_count = tergen_argument_count,
          .key_filter = applies_to_tergen,
          .execute = execute_tergen};
}

}  // namespace worldfarm::cli
