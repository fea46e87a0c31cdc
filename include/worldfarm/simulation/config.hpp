// The parameters of a simulation. A configuration and a model version determine one world.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "worldfarm/relief/relief.hpp"

namespace worldfarm {

/// Incremented by any change that alters a digest.
inline constexpr int model_version = 2;
/// The last model version that changed unrefined worlds. All later ones generate identical ones.
inline constexpr int oldest_equivalent_unrefined_model = 1;

struct SimulationConfig {
  std::uint64_t seed = 1;
  Size size{512, 256};
  Topology topology = Topology::square;
  Wrap wrap = Wrap::x;
  double land = 0.33, hills = 0.3, warmth = 0.5, wetness = 0.5;  ///< 0 to 1
  double islands = 0.5;                                          ///< 0 to 1
  double tilt_degrees = 23.44;
  bool inland_seas = false, center = true, extended = false;
  relief::Params relief;

  std::optional<Size> base;   ///< the size at which the plates move; defaults to `size`
  std::optional<int> rounds;  ///< at the base size; defaults to its longer side
  std::vector<Size> via;      ///< intermediate sizes of the refinement
  /// The only region that is refined further, in cells of the finished world at the last size of
  /// `via`, or at `base` if `via` is empty. If set, `size` is the size of the refined region.
  std::optional<Box> window;
};

}  // namespace worldfarm
