#include "worldfarm/climate/coarse_relief.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lattice.hpp"
#include "relief_fields.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::climate {
namespace {

/// Gives cells of about 100 km, which resolve the two sides of a mountain range.
constexpr std::int64_t max_coarse_cell_count = 384 * 192;

/// Width, height and wrap.
constexpr std::size_t serialized_header_length = 3;

/// The integer sums of each coarse cell, over the map cells in it.
enum CellSum : std::uint8_t { all_cell_count, land_cell_count, height_sum_m, sums_per_cell };

int find_coarse_index(double coordinate, int count) {
  return std::min(int((coordinate - std::floor(coordinate)) * count), count - 1);
}

std::vector<std::int64_t> compute_cell_sums(const DomainDecomposition& domain,
                                            const Field<float>& elevation, Size size) {
  const Grid& grid = domain.grid();
  const Box& box = domain.box();
  std::array<std::vector<int>, 2> coarse_columns;  // by row parity
  for (const int parity : {0, 1}) {
    for (int x = box.x; x < box.right(); ++x) {
      coarse_columns[parity].push_back(
          find_coarse_index(grid.get_planet_coordinates({x, parity}).x, size.width));
    }
  }
  std::vector<std::int64_t> sums(size.cell_count() * sums_per_cell);
  for (int y = box.y; y < box.bottom(); ++y) {
    const std::int64_t row = find_coarse_index(grid.get_planet_coordinates({0, y}).y, size.height);
    const float* heights = &elevation(box.x, y);
    for (int x = 0; x < box.width; ++x) {
      std::int64_t* sum = &sums[(row * size.width + coarse_columns[y & 1][x]) * sums_per_cell];
      sum[all_cell_count] += 1;
      sum[land_cell_count] += heights[x] >= 0 ? 1 : 0;
      sum[height_sum_m] += int(exact::clamp(heights[x], 0, max_terrain_height_m));
    }
  }
  domain.communicator().allreduce_sum(sums);
  return sums;
}

[[noreturn]] void throw_corrupt_relief(const std::string& reason) {
  throw std::runtime_error(std::format(
      "the stored coarse relief is corrupt: {}; restore the file or run the refinement again",
      reason));
}

int parse_header_value(std::string_view name, float value, int min_value, int max_value) {
  if (!std::isfinite(value) || value != std::floor(value) || value < float(min_value) ||
      value > float(max_value)) {
    throw_corrupt_relief(std::format("{} = {} is not an integer from {} to {}", name,
                                     text::format_number(value), min_value, max_value));
  }
  return int(value);
}

}  // namespace

CoarseRelief compute_coarse_relief(const DomainDecomposition& domain,
                                   const Field<float>& elevation) {
  const Grid& grid = domain.grid();
  const Lattice lattice =
      Lattice::make_with_cell_count(std::min(grid.cell_count(), max_coarse_cell_count), grid.size(),
                                    grid.wrap, grid.get_planet_extent_km());
  const std::vector<std::int64_t> sums = compute_cell_sums(domain, elevation, lattice.size);
  const std::int64_t coarse_cell_count = lattice.size.cell_count();
  CoarseRelief relief{lattice.size, grid.wrap, std::vector<float>(coarse_cell_count),
                      std::vector<float>(coarse_cell_count)};
  for (std::int64_t i = 0; i < coarse_cell_count; ++i) {
    const std::int64_t* sum = &sums[i * sums_per_cell];
    const float cell_count = exact::max(float(sum[all_cell_count]), 1);
    relief.land_fraction[i] = float(sum[land_cell_count]) / cell_count;
    relief.height_km[i] = float(sum[height_sum_m]) / (1000 * cell_count);
  }
  return relief;
}

std::vector<float> serialize_coarse_relief(const CoarseRelief& relief) {
  if (relief.empty()) return {};
  std::vector<float> values{float(relief.size.width), float(relief.size.height),
                            float(std::to_underlying(relief.wrap))};
  values.append_range(relief.land_fraction);
  values.append_range(relief.height_km);
  return values;
}

CoarseRelief deserialize_coarse_relief(std::span<const float> values) {
  if (values.empty()) return {};
  if (values.size() < serialized_header_length) {
    throw_corrupt_relief(std::format("it has {} values, fewer than the {} of its header",
                                     values.size(), serialized_header_length));
  }
  constexpr int max_side = 1 << 24;  // floats represent every integer up to this
  const Size size{parse_header_value("width", values[0], 1, max_side),
                  parse_header_value("height", values[1], 1, max_side)};
  const auto wrap = Wrap(parse_header_value("wrap", values[2], 0, int(wrap_names.size()) - 1));
  const std::span<const float> cells = values.subspan(serialized_header_length);
  if (std::ssize(cells) != 2 * size.cell_count()) {
    throw_corrupt_relief(std::format("{}x{} cells need {} values, but it has {}", size.width,
                                     size.height, 2 * size.cell_count(), cells.size()));
  }
  for (const float value : cells) {
    if (!std::isfinite(value) || value < 0) {
      throw_corrupt_relief(
          std::format("cell value {} is negative or not finite", text::format_number(value)));
    }
  }
  const auto middle = cells.begin() + size.cell_count();
  return {size, wrap, {cells.begin(), middle}, {middle, cells.end()}};
}

}  // namespace worldfarm::climate
