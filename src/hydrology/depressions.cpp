#include "depressions.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"

namespace worldfarm::hydrology {

std::vector<Cell> list_masked_cells(const Field<std::uint8_t>& mask) {
  std::vector<Cell> cells;
  for_cells_serial(mask.box(), [&](int x, int y) {
    if (mask(x, y) != 0) cells.push_back({x, y});
  });
  return cells;
}

Depressions::Depressions(const DomainDecomposition& domain, const Field<std::uint8_t>& mask,
                         const Field<float>& ground)
    : height(ground),
      components(domain, mask, Connectivity::cardinal),
      cells(list_masked_cells(mask)),
      lowest_cell_index(count(), INT64_MIN) {
  // The only extremum reduction is the integer maximum, so minima are negated.
  const auto get_height_key = [&](Cell cell) {
    return std::int64_t(encode_flood_level(height[cell]) >> 32);
  };
  std::vector<std::int64_t> negated_min_keys(count(), INT64_MIN), max_keys(count());
  for (const Cell cell : cells) {
    negated_min_keys[get_label(cell)] =
        std::max(negated_min_keys[get_label(cell)], -get_height_key(cell));
    max_keys[get_label(cell)] = std::max(max_keys[get_label(cell)], get_height_key(cell));
  }
  components.allreduce_max(negated_min_keys);
  components.allreduce_max(max_keys);
  for (const Cell cell : cells) {
    if (get_height_key(cell) == -negated_min_keys[get_label(cell)])
      lowest_cell_index[get_label(cell)] =
          std::max(lowest_cell_index[get_label(cell)], -domain.grid().index(cell));
  }
  components.allreduce_max(lowest_cell_index);
  for (std::size_t depression = 0; depression < count(); ++depression) {
    floor_m.push_back(decode_flood_height(FloodLevel(-negated_min_keys[depression]) << 32));
    rim_m.push_back(decode_flood_height(FloodLevel(max_keys[depression]) << 32));
    lowest_cell_index[depression] = -lowest_cell_index[depression];
  }
}

std::vector<float> Depressions::compute_height_quantiles(
    const std::vector<float>& fractions) const {
  constexpr int bisection_count = 10;
  std::vector<float> low = floor_m, high = rim_m;
  for (int i = 0; i < bisection_count; ++i) {
    std::vector<std::int64_t> below_counts(count());
    for (const Cell cell : cells) {
      const int depression = get_label(cell);
      below_counts[depression] += height[cell] <= (low[depression] + high[depression]) / 2 ? 1 : 0;
    }
    components.allreduce_sum(below_counts);
    for (std::size_t depression = 0; depression < count(); ++depression) {
      const bool is_reached =
          float(below_counts[depression]) >=
          fractions[depression] * float(components.local_components()[depression].cell_count);
      (is_reached ? high[depression] : low[depression]) = (low[depression] + high[depression]) / 2;
    }
  }
  return high;
}

}  // namespace worldfarm::hydrology
