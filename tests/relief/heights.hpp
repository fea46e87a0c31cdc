// Generates relief on a single rank.
#pragma once

#include <cstdint>
#include <string>

#include "worldfarm/relief/relief.hpp"

namespace worldfarm::test {

inline constexpr double default_land_fraction = 0.33;

inline relief::Params make_params(const std::string& name) {
  relief::Params params;
  params.method = name;
  return params;
}

inline Field<float> generate_heights(const Grid& grid, const relief::Params& params,
                                     std::uint64_t seed = 1,
                                     double land_fraction = default_land_fraction) {
  return relief::generate_relief({DomainDecomposition(grid), params, seed, land_fraction});
}

}  // namespace worldfarm::test
