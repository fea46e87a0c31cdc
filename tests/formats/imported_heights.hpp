// Helpers for the tests that import height files.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <string>

#include "synthetic_world.hpp"
#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {

/// Imports a height file as a run does.
struct ImportedHeights {
  explicit ImportedHeights(const std::filesystem::path& file, const KeyValuePairs& values = {})
      : settings(make_settings(values)) {
    settings.set("relief.file", file.string());
    settings = settings.resolved();
    const SimulationConfig config = recipe_of(settings);
    grid = {config.size.width, config.size.height, config.topology, config.wrap};
    heights = read_box(grid.box());
  }
  Field<float> read_box(Box box) const {
    return make_relief_params(settings).load_heights(grid, box);
  }

  Settings settings;
  Grid grid;
  Field<float> heights;
};

/// Infinite if `expected` does not cover `found`.
inline float compute_max_error(const Field<float>& actual, const Field<float>& expected) {
  if (actual.box().intersect(expected.box()) != actual.box()) return INFINITY;
  float max_error = 0;
  for_cells_serial(actual.box(), [&](int x, int y) {
    max_error = std::max(max_error, std::abs(actual(x, y) - expected(x, y)));
  });
  return max_error;
}

inline constexpr const char* no_error = "(no error)";

/// The message of the UsageError from importing `file`, or `no_error`.
inline std::string get_import_error(const std::filesystem::path& file,
                                    const KeyValuePairs& values = {}) {
  try {
    const ImportedHeights imported(file, values);
  } catch (const UsageError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr(file.filename().string()));
    return error.what();
  }
  return no_error;
}

struct FormatTolerance {
  const char* format;
  float tolerance_m;
};
inline constexpr std::array<FormatTolerance, 5> format_tolerances{
    {{"elevation", 1}, {"elevation8", 40}, {"raw", 1}, {"geotiff", 0}, {"asc", 0.01f}}};

}  // namespace worldfarm::test
