// The plates as rigid bodies: the velocity of each, and its integer step in each drift.
#pragma once

#include <cstdint>
#include <vector>

#include "worldfarm/grid/grid.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/tectonics/crust_units.hpp"

namespace worldfarm::tectonics {

/// No plate crosses a cell in fewer rounds, so the motion of this many rounds is accumulated and
/// applied at once, as one drift.
inline constexpr int rounds_per_drift = 8;

struct Plate {
  Point center;          ///< the initial position (see Grid::get_position)
  Point velocity;        ///< the mean, in cardinal steps per drift
  float phase = 0;       ///< of the heading's oscillation, in turns
  Point residual{};      ///< accumulated motion that is not yet applied
  Point displacement{};  ///< the sum of all applied steps
  int step = no_step;    ///< in the latest drift: an index into Grid::neighborhood(), or `no_step`
};

struct Plates {
  /// Where two plates converge with the same type of crust, the higher index overrides.
  std::vector<Plate> all;
  int drift_count = 0;

  /// The plate count grows with the cell count, but more slowly.
  static Plates generate(const Grid& grid, std::uint64_t seed);
  /// Advances by one drift. Each plate takes the step that minimizes its residual.
  void choose_steps(const Grid& grid);
};

/// In cardinal steps per drift.
float get_max_plate_speed(const Grid& grid);

}  // namespace worldfarm::tectonics
