// A world with cell values set by the test, and a sandbox to export it to.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "support/shell.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/settings/values.hpp"

namespace worldfarm::test {

using KeyValuePairs = std::vector<std::pair<std::string, std::string>>;

inline Settings make_settings(const KeyValuePairs& values) {
  Settings settings;
  for (const auto& [key, value] : values) settings.set(key, value);
  return settings;
}

struct SyntheticWorld {
  /// The initial terrain is asymmetric, and rough enough to reveal an offset of one cell.
  explicit SyntheticWorld(const Grid& grid) : world(World::make_zeroed(DomainDecomposition(grid))) {
    set_elevation([&](int x, int y) {
      return 3000 * std::sin(0.21f * x + 1) * std::cos(0.17f * y) +
             Random(1, "test").uniform(grid.index({x, y}), -900, 900);
    });
  }

  void set_elevation(const std::function<float(int, int)>& compute_height_m) {
    for_cells_serial(world.grid().box(), [&](int x, int y) {
      world.elevation(x, y) = compute_height_m(x, y);
      world.water_level(x, y) = std::max(0.0f, compute_height_m(x, y));
      world.cover(x, y) = compute_height_m(x, y) < 0 ? Cover::ocean : Cover::land;
      world.flow(x, y) = no_flow;
    });
  }

  /// Exports the world to the sandbox, under the format's default filename.
  std::filesystem::path save(const std::string& name, const KeyValuePairs& values = {}) {
    Settings settings = make_settings(values);
    settings.set("seed", "7");
    settings.set("size", format_size(world.grid().size()));
    settings.set("topology", topology_names[int(world.grid().topology)]);
    settings.set("wrap", wrap_names[int(world.grid().wrap)]);
    const formats::Format& format = formats::format_named(name);
    std::filesystem::path path = sandbox / format.get_filename(settings);
    format.save(
        {MemoryView(world), settings, path, [&](const std::string& line) { log_text += line; }});
    return path;
  }

  /// Runs a command that must succeed, and returns its standard output.
  std::string run(const std::string& command) const {
    const CommandResult result = sandbox.run("set -eo pipefail\n" + command);
    EXPECT_EQ(result.status, 0) << command << "\n" << result.out << result.err;
    return result.out;
  }

  World world;
  Sandbox sandbox;
  std::string log_text;
};

}  // namespace worldfarm::test
