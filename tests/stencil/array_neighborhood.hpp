#pragma once

#include <array>

namespace worldfarm::test {

/// A square-grid neighborhood that stores its values, for calling a kernel without an executor.
template <class Values, class Local>
struct ArrayNeighborhood {
  static constexpr int neighbor_count = 8, cardinal_count = 4;

  /// Gives the center and every neighbor the same values.
  explicit ArrayNeighborhood(Values values, Local local_values = {})
      : center_values(values), local(local_values) {
    neighbor_values.fill(values);
  }
  Values center() const { return center_values; }
  Values neighbor(int k) const { return neighbor_values[k]; }

  Values center_values;
  std::array<Values, neighbor_count> neighbor_values;
  Local local;
};

/// The neighbor indices of Topology::square.
namespace direction {
inline constexpr int east = 0, west = 1, south = 2, north = 3;
inline constexpr int southeast = 4, northwest = 5, southwest = 6, northeast = 7;
}  // namespace direction

}  // namespace worldfarm::test
