// Radix selection: each pass histograms the next digit of the cells that match the prefix so far.
#include "worldfarm/parallel/quantile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

constexpr int digit_bits = 11, bin_count = 1 << digit_bits;
using Histogram = std::vector<std::int64_t>;

/// Maps floats to integers, preserving order. Adding zero turns -0 into +0.
std::uint32_t encode_sort_key(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0f);
  return bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U);
}

float decode_sort_key(std::uint32_t key) {
  return std::bit_cast<float>((key >> 31) != 0 ? key ^ 0x80000000U : ~key);
}

/// The global histogram, where `count_cell(value, cell_index, bins)` adds one cell.
template <class CountCell>
Histogram compute_histogram(const DomainDecomposition& domain, const Field<float>& values,
                            const CountCell& count_cell) {
  Histogram counts(bin_count);
  const Box box = domain.box();
  const RowPartition partition(box, false);
  std::vector<Histogram> partial_counts(partition.range_count() - 1, Histogram(bin_count));
  partition.run_parallel([&](int part) {
    std::int64_t* bins = (part == 0 ? counts : partial_counts[part - 1]).data();
    const RowRange rows = partition[part];
    for (int y = rows.begin; y < rows.end; ++y) {
      const float* row = values.row(y);
      const std::int64_t first_index = domain.grid().index({box.x, y});
      for (int i = 0; i < box.width; ++i) count_cell(row[i], first_index + i, bins);
    }
  });
  for (const Histogram& partial : partial_counts)
    std::ranges::transform(counts, partial, counts.begin(), std::plus{});
  domain.communicator().allreduce_sum(counts);
  return counts;
}

/// Returns the bin that holds the element of 0-based `order`, and makes `order` relative to that
/// bin.
std::uint32_t select_bin(const Histogram& counts, std::int64_t& order) {
  std::uint32_t digit = 0;
  while (order >= counts[digit]) order -= counts[digit++];
  return digit;
}

QuantileThreshold select_threshold(const DomainDecomposition& domain, const Field<float>& values,
                                   const Histogram& top_digit_counts, std::int64_t order) {
  std::uint32_t key = select_bin(top_digit_counts, order);
  for (int unknown_bits = 32 - digit_bits; unknown_bits > 0;) {
    const int bits = std::min(digit_bits, unknown_bits), shift = unknown_bits - bits;
    const auto count_cell = [=](float value, std::int64_t, std::int64_t* bins) {
      const std::uint32_t cell_key = encode_sort_key(value);
      if (cell_key >> unknown_bits == key && !std::isnan(value))
        ++bins[(cell_key >> shift) & ((1 << bits) - 1)];
    };
    key = key << bits | select_bin(compute_histogram(domain, values, count_cell), order);
    unknown_bits = shift;
  }
  const float threshold_value = decode_sort_key(key);
  if (order == 0) return {threshold_value, 0};
  std::int64_t index = 0;
  const int index_bits = int(std::bit_width(std::uint64_t(domain.grid().cell_count())));
  for (int shift = (index_bits - 1) / digit_bits * digit_bits; shift >= 0; shift -= digit_bits) {
    const auto count_cell = [=](float value, std::int64_t cell_index, std::int64_t* bins) {
      if (value == threshold_value && cell_index >> (shift + digit_bits) == index)
        ++bins[(cell_index >> shift) % bin_count];
    };
    index = index << digit_bits | select_bin(compute_histogram(domain, values, count_cell), order);
  }
  return {threshold_value, index};
}

}  // namespace

std::vector<QuantileThreshold> compute_quantiles(const DomainDecomposition& domain,
                                                 const Field<float>& values,
                                                 std::span<const double> fractions) {
  const Histogram top_digit_counts =
      compute_histogram(domain, values, [](float value, std::int64_t, std::int64_t* bins) {
        if (!std::isnan(value)) ++bins[encode_sort_key(value) >> (32 - digit_bits)];
      });
  const std::int64_t cell_count = std::reduce(top_digit_counts.begin(), top_digit_counts.end());
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<QuantileThreshold> thresholds;
  for (const double fraction : fractions) {
    const std::int64_t below_count = std::llround(fraction * double(cell_count));
    if (below_count <= 0) {
      thresholds.push_back({-infinity, 0});
    } else if (below_count >= cell_count) {
      thresholds.push_back({infinity, std::numeric_limits<std::int64_t>::max()});
    } else {
      thresholds.push_back(select_threshold(domain, values, top_digit_counts, below_count));
    }
  }
  return thresholds;
}

QuantileThreshold compute_quantile(const DomainDecomposition& domain, const Field<float>& values,
                                   double fraction) {
  return compute_quantiles(domain, values, {&fraction, 1}).front();
}

}  // namespace worldfarm
