#include "centering.hpp"

#include <cstdint>
#include <numeric>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

/// Returns the multiple of `stride` that minimizes the weight on and near it, in the periodic array
/// `weights`.
int find_best_seam(const std::vector<std::int64_t>& weights, int stride) {
  const int line_count = int(weights.size()), radius = line_count / 6;
  // A convolution with a triangular kernel is the second difference of a double prefix sum.
  std::vector<std::int64_t> sums(line_count + 2 * radius);
  for (int i = 0; i < std::ssize(sums); ++i) sums[i] = weights[modulo(i - radius - 1, line_count)];
  std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  int best_line = 0;
  std::int64_t min_cost = INT64_MAX;
  for (int line = 0; line < line_count; line += stride) {
    const std::int64_t nearby_weight =
        sums[line + 2 * radius] - 2 * sums[line + radius] + sums[line];
    const std::int64_t seam_weight = weights[line] + weights[modulo(line - 1, line_count)];
    const std::int64_t cost = seam_weight * radius * radius + nearby_weight;
    if (cost < min_cost) {
      min_cost = cost;
      best_line = line;
    }
  }
  return best_line;
}

}  // namespace

Cell find_centering_origin(const DomainDecomposition& domain, const Field<float>& height) {
  // Steep slopes are penalized too: a trench or a coast along the edge would look like an artifact.
  constexpr int land_cell_weight = 16;
  constexpr float land_equivalent_step_m = 1500;
  const Grid& grid = domain.grid();
  std::vector<std::int64_t> column_weights(grid.width), row_weights(grid.height);
  for_cells_serial(domain.box(), [&](int x, int y) {
    const auto compute_weight = [&](float neighbor_height) {
      const float step_m = exact::abs(height(x, y) - neighbor_height);
      return (height(x, y) >= 0 ? land_cell_weight : 0) +
             int(land_cell_weight * step_m / land_equivalent_step_m);
    };
    column_weights[x] += compute_weight(height(x - 1, y));
    row_weights[y] += compute_weight(height(x, y - 1));
  });
  domain.communicator().allreduce_sum(column_weights);
  domain.communicator().allreduce_sum(row_weights);
  // An even row preserves the row parity of staggered grids.
  return {find_best_seam(column_weights, 1), grid.wraps_y() ? find_best_seam(row_weights, 2) : 0};
}

}  // namespace worldfarm
