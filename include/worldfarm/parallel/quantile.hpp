// Exact quantiles of a distributed field. Integer histograms make them independent of the tiling.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

/// A threshold in the order of cells by (value, global cell index).
struct QuantileThreshold {
  float value = 0;
  std::int64_t index = 0;
  /// Whether a cell precedes the threshold.
  bool is_below(float cell_value, std::int64_t cell_index) const {
    return cell_value < value || (cell_value == value && cell_index < index);
  }
};

/// For each of `fractions`, returns the threshold that has exactly that fraction of the cells
/// (rounded to one cell) below it. NaN cells are ignored. Collective.
std::vector<QuantileThreshold> compute_quantiles(const DomainDecomposition& domain,
                                                 const Field<float>& values,
                                                 std::span<const double> fractions);
QuantileThreshold compute_quantile(const DomainDecomposition& domain, const Field<float>& values,
                                   double fraction);

}  // namespace worldfarm
