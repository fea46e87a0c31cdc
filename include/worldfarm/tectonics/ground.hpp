// The ground state and the time scale that tectonics, weather and runoff have in common.
#pragma once

#include <algorithm>
#include <cstdint>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/field.hpp"
#include "worldfarm/math/packed_snorm.hpp"
#include "worldfarm/tectonics/rock.hpp"

namespace worldfarm {

struct Ground {
  Ground() = default;
  explicit Ground(Box box) : height(box), rock(box) {}

  Field<float> height;       ///< m above sea level
  Field<std::int32_t> rock;  ///< the bits of a PackedSnorm8x4; see rock.hpp
};

/// Rates are specified per era: the default run length, which is max(width, height) rounds.
constexpr float compute_era_fraction_per_round(Size size) {
  return 1 / float(std::max(size.width, size.height));
}

}  // namespace worldfarm
