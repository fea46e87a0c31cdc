// Export and import of Freeciv scenarios.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/world/world.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::formats {

Format make_freeciv_format();

/// Throws a UsageError if the mapping file is invalid, or if the world is `extended` and the
/// ruleset has no extended terrains.
void check_freeciv_ruleset(const FreecivOptions& options, bool is_extended);
/// Throws a UsageError unless a world of `world_size` can be downsampled to a scenario of `size`.
void check_freeciv_size(Size size, Size world_size, Topology topology);

struct StartPositions {
  std::vector<Cell> cells;  ///< on the world's grid, even if the scenario is downsampled
  double fairness = 0;      ///< the lowest start score over the highest; 0 if there are no starts
};
/// The start positions of this world's scenario. If the map cannot satisfy the options, returns
/// the positions that fit, with a fairness of 0.
StartPositions compute_start_positions(const WorldView& world, const ExportOptions& options);

/// Copies a scenario into ~/.freeciv/scenarios without overwriting another. Returns its path.
std::filesystem::path install_scenario(const std::filesystem::path& file,
                                       const ExportOptions& options);

struct LoadedScenario {
  std::string name;     ///< as in the file: may be empty, or invalid UTF-8
  std::string ruleset;  ///< the closest built-in ruleset
  World world;
};

bool is_scenario(const std::filesystem::path& file);
/// Loads any Freeciv scenario or saved game. Throws a UsageError if the file is invalid.
LoadedScenario load_scenario(const std::filesystem::path& file);
/// The manifest embedded in a scenario that worldfarm wrote.
std::optional<std::string> read_scenario_manifest(const std::filesystem::path& file);

}  // namespace worldfarm::formats
