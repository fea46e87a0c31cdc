// Writes a world as a scenario, and installs the file for the game.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <format>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "scenario.hpp"
#include "start_positions.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::formats {
namespace freeciv {
namespace {

constexpr int max_name_suffix = 10'000;
constexpr std::array scenario_extensions{".sav", ".sav.gz", ".sav.xz", ".sav.bz2", ".sav.zst"};

/// A game map with its resources and start positions, but without huts.
struct GameSetup {
  GameSetup(const WorldView& world, const ExportOptions& options)
      : ruleset(load_ruleset(options.freeciv)),
        map(make_game_map(world, options.freeciv, ruleset)) {
    place_resources(map, ruleset, options.freeciv.resource_fraction, {options.seed, "resources"});
    starts = plan_starts(map, ruleset, options.freeciv.start_policy, options.freeciv.player_count,
                         {options.seed, "starts"});
  }

  Ruleset ruleset;
  GameMap map;
  StartPlan starts;
};

std::string get_extension(FreecivCompression compression) {
  if (compression == FreecivCompression::none) return ".sav";
  return std::format(".sav.{}", freeciv_compression_names[std::to_underlying(compression)]);
}

std::string get_scenario_filename(const ExportOptions& options) {
  return "world" + get_extension(options.freeciv.compression);
}

void log_summary(const GameSetup& setup, const Job& job) {
  const Size world_size = job.world.grid().size(), size = setup.map.grid.size();
  if (size != world_size) {
    job.log(std::format("the scenario is the {}x{} world downsampled to {}x{}{}", world_size.width,
                        world_size.height, size.width, size.height,
                        job.options.freeciv.size
                            ? ""
                            : ", the largest size that Freeciv loads; set freeciv.size for a "
                              "smaller one"));
  }
  if (!setup.ruleset.requirements.empty()) {
    job.log("the scenario needs " + setup.ruleset.requirements);
  }
  if (!setup.starts.warning.empty()) job.log(setup.starts.warning);
  if (const std::size_t start_count = setup.starts.cells.size(); start_count > 0) {
    job.log(std::format(
        "the scenario has start positions for at most {} player{}, with fairness {:.2f}",
        start_count, start_count == 1 ? "" : "s", setup.starts.fairness));
  }
}

void save_scenario(const Job& job) {
  const ExportOptions& options = job.options;
  GameSetup setup(job.world, options);
  place_huts(setup.map, setup.ruleset, setup.starts.cells, options.freeciv.hut_fraction,
             {options.seed, "huts"});
  write_file(job.path,
             compress_text(format_scenario(setup.map, setup.ruleset, setup.starts.cells, options),
                           options.freeciv.compression));
  if (job.log) log_summary(setup, job);
}

/// Creates an empty file atomically. Returns false if the file already exists.
bool try_create_file(const std::filesystem::path& file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "wx"),
                                                               &std::fclose);
  if (stream || errno == EEXIST) return stream != nullptr;
  throw std::runtime_error(std::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

std::filesystem::path create_scenario_directory() {
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') {
    throw UsageError("cannot install in $HOME/.freeciv/scenarios: HOME is not set; set it");
  }
  std::filesystem::path directory = std::filesystem::path(home) / ".freeciv" / "scenarios";
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) {
    throw std::runtime_error(
        std::format("cannot create {}: {}", directory.string(), error.message()));
  }
  return directory;
}

}  // namespace
}  // namespace freeciv

Format make_freeciv_format() {
  return {"freeciv", "A Freeciv scenario, with resources, huts and fair start positions",
          freeciv::get_scenario_filename, freeciv::save_scenario};
}

StartPositions compute_start_positions(const WorldView& world, const ExportOptions& options) {
  const freeciv::GameSetup setup(world, options);
  StartPositions starts{setup.starts.cells,
                        setup.starts.warning.empty() ? setup.starts.fairness : 0};
  for (Cell& cell : starts.cells) cell = freeciv::rescale_cell(setup.map.grid, cell, world.grid());
  return starts;
}

std::filesystem::path install_scenario(const std::filesystem::path& file,
                                       const ExportOptions& options) {
  namespace fs = std::filesystem;
  const fs::path directory = freeciv::create_scenario_directory();
  const std::string stem = sanitize_filename(options.name);
  for (int suffix = 1; suffix <= freeciv::max_name_suffix; ++suffix) {
    const std::string name = suffix == 1 ? stem : std::format("{}-{}", stem, suffix);
    fs::path target = directory / (name + freeciv::get_extension(options.freeciv.compression));
    if (has_same_content(file, target)) return target;
    // Freeciv identifies a scenario by its stem, so one with another extension would hide this one.
    const bool is_name_used = std::ranges::any_of(
        freeciv::scenario_extensions,
        [&](const char* extension) { return fs::exists(directory / (name + extension)); });
    if (is_name_used || !freeciv::try_create_file(target)) continue;
    try {
      write_atomically(target, [&](const fs::path& temporary) { fs::copy_file(file, temporary); });
    } catch (...) {
      std::error_code ignored;
      fs::remove(target, ignored);
      throw;
    }
    return target;
  }
  throw UsageError(std::format("{} already has {} scenarios named {}; choose another name",
                               directory.string(), freeciv::max_name_suffix, stem));
}

}  // namespace worldfarm::formats
