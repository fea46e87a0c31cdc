// White noise, smoothed by repeatedly replacing each cell with the mean of itself and its
// neighbors.
#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "lattice.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {
namespace {

/// Feature width grows with the square root of the pass count, so a count proportional to the cell
/// count looks the same at every size. The upper limit keeps the run time linear on large maps.
int get_default_pass_count(const Grid& grid) {
  constexpr std::int64_t cells_per_pass = 1200, min_pass_count = 2, max_pass_count = 600;
  return int(std::clamp(grid.cell_count() / cells_per_pass, min_pass_count, max_pass_count));
}

template <int neighbor_count>
void average_neighbors(const Neighborhood& neighborhood, const Field<float>& source,
                       Field<float>& destination) {
  const Box box = source.box();
  for_rows_simd(box, [&](int y) {
    std::array<const float*, neighbor_count> neighbor_rows{};
    for (int k = 0; k < neighbor_count; ++k) {
      const NeighborOffset& offset = neighborhood.offsets[k];
      neighbor_rows[k] = source.row(y + offset.dy) + offset.dx[y & 1];
    }
    const float* center_row = source.row(y);
    float* mean = destination.row(y);
#pragma omp simd
    for (int i = 0; i < box.width; ++i) {
      float sum = center_row[i];
#pragma GCC unroll 8
      for (int k = 0; k < neighbor_count; ++k) sum += neighbor_rows[k][i];
      mean[i] = sum * (1.0f / (neighbor_count + 1));
    }
  });
}

}  // namespace

Field<float> generate_averaging(const Request& request) {
  const DomainDecomposition& domain = request.tiles;
  const Grid& grid = domain.grid();
  const Random random(request.seed, "averaging");
  Field<float> field(domain.box()), next(domain.box());
  for_cells(domain.box(),
            [&](int x, int y) { field(x, y) = random.uniform(grid.index({x, y}), -1, 1); });

  const auto run_pass =
      grid.neighborhood().neighbor_count == 6 ? average_neighbors<6> : average_neighbors<8>;
  for (int remaining_passes = request.params.pass_count.value_or(get_default_pass_count(grid));
       remaining_passes > 0; --remaining_passes) {
    domain.exchange(field);
    run_pass(grid.neighborhood(), field, next);
    std::swap(field, next);
  }
  give_mountainous_heights(domain, field, request.land);
  return field;
}

}  // namespace worldfarm::relief
