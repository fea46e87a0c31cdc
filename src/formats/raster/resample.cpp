// Separable resampling with a tent filter: linear interpolation when upsampling, and a weighted
// mean of all covered cells when downsampling. It never overshoots, so it creates no spurious
// islands or pits.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "worldfarm/formats/height_file.hpp"

namespace worldfarm::formats {
namespace {

/// A source column or row, and its weight in one target column or row.
struct Tap {
  int source;
  float weight;
};
using Taps = std::vector<Tap>;

/// `center` is in source cell coordinates, in which cell centers are integers.
Taps compute_taps(double center, double radius, int source_count, bool wraps) {
  Taps taps;
  double weight_sum = 0;
  for (int i = int(std::floor(center - radius)) + 1; i < center + radius; ++i) {
    const double weight = 1 - std::abs(i - center) / radius;
    taps.push_back(
        {wraps ? modulo(i, source_count) : std::clamp(i, 0, source_count - 1), float(weight)});
    weight_sum += weight;
  }
  for (Tap& tap : taps) tap.weight = float(tap.weight / weight_sum);
  return taps;
}

/// The x offset of the cell centers in `row`, as a fraction of the column pitch.
double get_center_offset(const Grid& target, int row) {
  return target.get_position({0, row}).x / target.neighborhood().pitch.x;
}

/// The horizontal taps of each column of `box`, from `source_row` to the target row `row`.
std::vector<Taps> compute_column_taps(const Grid& source, int source_row, const Grid& target,
                                      int row, Box box) {
  const double ratio = double(source.width) / target.width;
  const double source_offset = get_center_offset(source, source_row),
               target_offset = get_center_offset(target, row);
  std::vector<Taps> columns;
  for (int x = box.x; x < box.right(); ++x) {
    columns.push_back(compute_taps((x + target_offset) * ratio - source_offset,
                                   std::max(ratio, 1.0), source.width, target.wraps_x()));
  }
  return columns;
}

struct RowContribution {
  int row;
  float weight;
};

/// For each source row, the target rows in `box` that it contributes to.
std::vector<std::vector<RowContribution>> compute_row_contributions(const Grid& source,
                                                                    const Grid& target, Box box) {
  const double ratio = double(source.height) / target.height;
  std::vector<std::vector<RowContribution>> contributions(source.height);
  for (int y = box.y; y < box.bottom(); ++y) {
    for (const Tap& tap : compute_taps((y + 0.5) * ratio - 0.5, std::max(ratio, 1.0), source.height,
                                       target.wraps_y())) {
      contributions[tap.source].push_back({y, tap.weight});
    }
  }
  return contributions;
}

}  // namespace

Field<float> resample(const HeightFile& file, const Grid& source, const Grid& target, Box box) {
  Field<float> result(box);
  if (box.empty()) return result;
  if (source.size() == target.size() && source.is_staggered() == target.is_staggered()) {
    file.read(box, [&](int y, std::span<float> row) { std::ranges::copy(row, result.row(y)); });
    return result;
  }

  // Indexed by the parity of the source row, then of the target row.
  std::array<std::array<std::vector<Taps>, 2>, 2> columns;
  int left = source.width, right = 0;
  for (int k = 0; k < 4; ++k) {
    columns[k / 2][k % 2] = compute_column_taps(source, k / 2, target, k % 2, box);
    for (const Taps& taps : columns[k / 2][k % 2]) {
      for (const Tap& tap : taps) {
        left = std::min(left, tap.source);
        right = std::max(right, tap.source + 1);
      }
    }
  }

  // Each cell accumulates its source rows from north to south, independently of `box`.
  const auto contributions = compute_row_contributions(source, target, box);
  const int parity_count = target.is_staggered() ? 2 : 1;
  std::vector<std::vector<float>> filtered_rows(parity_count, std::vector<float>(box.width));
  const RowSink accumulate_row = [&](int y, std::span<float> row) {
    for (int parity = 0; parity < parity_count; ++parity) {
      for (int x = 0; x < box.width; ++x) {
        float sum = 0;
        for (const Tap& tap : columns[y & 1][parity][x]) sum += tap.weight * row[tap.source - left];
        filtered_rows[parity][x] = sum;
      }
    }
    for (const RowContribution& contribution : contributions[y]) {
      const std::vector<float>& values = filtered_rows[contribution.row % parity_count];
      float* sums = result.row(contribution.row);
      for (int x = 0; x < box.width; ++x) sums[x] += contribution.weight * values[x];
    }
  };
  for (int top = 0; top < source.height; ++top) {
    int bottom = top;
    while (bottom < source.height && !contributions[bottom].empty()) ++bottom;
    if (bottom > top) file.read({left, top, right - left, bottom - top}, accumulate_row);
    top = bottom;
  }
  return result;
}

}  // namespace worldfarm::formats
