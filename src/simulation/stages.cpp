// The sequence of grid sizes from the base to the final size.
#include <algorithm>
#include <cmath>
#include <format>
#include <string>

#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm {
namespace {

constexpr int rounds_per_refinement = 24;

void validate_refinement(const Grid& coarse, Size fine) {
  const auto throw_invalid = [&](const std::string& reason) {
    throw UsageError(std::format("{}x{} cannot be refined to {}x{}: {}", coarse.width,
                                 coarse.height, fine.width, fine.height, reason));
  };
  if (fine.width < coarse.width || fine.height < coarse.height)
    throw_invalid("the target size is smaller; use a larger size");
  const double proportional_height = double(coarse.height) * fine.width / coarse.width;
  if (std::abs(fine.height - proportional_height) > std::max(2.0, 0.02 * proportional_height)) {
    throw_invalid(std::format("the aspect ratio differs; use {}x{}", fine.width,
                              2 * std::lround(proportional_height / 2)));
  }
}

/// Appends stages that double the size of `grid`, and a last one that reaches `target_size`.
void append_refinement_stages(std::vector<Stage>& stages, Grid grid, Size target_size) {
  validate_refinement(grid, target_size);
  while (grid.size() != target_size) {
    const bool can_double =
        2 * grid.width < target_size.width && 2 * grid.height < target_size.height;
    grid.width = can_double ? 2 * grid.width : target_size.width;
    grid.height = can_double ? 2 * grid.height : target_size.height;
    const int first_round = stages.back().last_round;
    stages.push_back({grid, first_round, first_round + rounds_per_refinement});
  }
}

}  // namespace

std::vector<Stage> plan_stages(const SimulationConfig& config) {
  const Size base = config.base.value_or(config.size);
  std::vector<Stage> stages{{{base.width, base.height, config.topology, config.wrap},
                             0,
                             config.rounds.value_or(std::max(base.width, base.height))}};
  for (const Size size : config.via) append_refinement_stages(stages, stages.back().grid, size);
  Grid parent_grid = stages.back().grid;
  if (config.window) {
    parent_grid = make_window_grid(parent_grid, *config.window);
    if (parent_grid.size() == config.size) {
      throw UsageError(
          std::format("size = {}x{} equals the window's size; use a larger size, or use export to "
                      "crop the window",
                      config.size.width, config.size.height));
    }
  }
  append_refinement_stages(stages, parent_grid, config.size);
  for (const Stage& stage : stages) {
    if (stage.grid.is_staggered() && stage.grid.height % 2 != 0) {
      throw UsageError(std::format("{}x{}: iso and hex grids need an even height", stage.grid.width,
                                   stage.grid.height));
    }
  }
  return stages;
}

}  // namespace worldfarm
