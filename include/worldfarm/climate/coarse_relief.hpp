// The low-resolution relief of an entire planet, which is the input of the large-scale climate.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::climate {

/// Identical on every rank. A refined window stores its planet's, and so keeps the same climate.
struct CoarseRelief {
  Size size;
  Wrap wrap = Wrap::none;
  std::vector<float> land_fraction;  ///< per cell, in row-major order
  std::vector<float> height_km;      ///< cell means, counting the sea as 0; in row-major order

  bool empty() const { return land_fraction.empty(); }
  bool operator==(const CoarseRelief&) const = default;
};

/// `elevation` is in meters, with the sea below 0, and covers an entire planet. Collective.
CoarseRelief compute_coarse_relief(const DomainDecomposition& domain,
                                   const Field<float>& elevation);

/// The stored form: width, height and wrap, then `land_fraction`, then `height_km`. An empty
/// relief has no values.
std::vector<float> serialize_coarse_relief(const CoarseRelief& relief);
/// Throws std::runtime_error if `values` is malformed.
CoarseRelief deserialize_coarse_relief(std::span<const float> values);

}  // namespace worldfarm::climate
