#include "worldfarm/world/world_view.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/grid/wrapped_box.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

/// Calls `function` with a value of the integer type that `type` names.
template <class Function>
auto dispatch_integer_type(CellType type, const Function& function) {
  if (type == CellType::u8) return function(std::uint8_t{});
  if (type == CellType::i16) return function(std::int16_t{});
  if (type == CellType::u16) return function(std::uint16_t{});
  return function(std::uint32_t{});
}

template <class To, class From, class Convert>
Field<To> convert_field(const Field<From>& input, const Convert& convert) {
  const Box box = input.box();
  Field<To> output(box);
  for (int y = box.y; y < box.bottom(); ++y) {
    const From* source = input.row(y);
    To* target = output.row(y);
#pragma omp simd
    for (int i = 0; i < box.width; ++i) target[i] = convert(source[i]);
  }
  return output;
}

}  // namespace

Field<float> to_units(const LayerInfo& info, UntypedField stored) {
  if (info.type == CellType::f32) return Field<float>(std::move(stored));
  return dispatch_integer_type(info.type, [&, scale = info.scale]<class T>(T) {
    return convert_field<float>(Field<T>(std::move(stored)), [=](T n) { return float(n) * scale; });
  });
}

UntypedField from_units(const LayerInfo& info, Field<float> values) {
  if (info.type == CellType::f32) return std::move(static_cast<UntypedField&>(values));
  return dispatch_integer_type(info.type, [&, scale = info.scale]<class T>(T) -> UntypedField {
    return convert_field<T>(values,
                            [=](float value) { return T(exact::floor(value / scale + 0.5f)); });
  });
}

Field<float> downsample(const Field<float>& values, Downsampling method) {
  const Box fine = values.box();
  const Box box{fine.x / 2, fine.y / 2, (fine.width + 1) / 2, (fine.height + 1) / 2};
  Field<float> result(box);
  const auto reduce_blocks = [&](auto combine) {
    for (int j = 0; j < box.height; ++j) {
      const float* upper = values.row(fine.y + 2 * j);
      const float* lower = values.row(fine.y + std::min(2 * j + 1, fine.height - 1));
      float* row = result.row(box.y + j);
      const int pair_count = fine.width / 2, last_column = fine.width - 1;
#pragma omp simd
      for (int i = 0; i < pair_count; ++i) {
        row[i] = combine(combine(upper[2 * i], upper[2 * i + 1]),
                         combine(lower[2 * i], lower[2 * i + 1]));
      }
      if (pair_count < box.width) row[pair_count] = combine(upper[last_column], lower[last_column]);
    }
  };
  if (method == Downsampling::mean) reduce_blocks([](float a, float b) { return (a + b) / 2; });
  if (method == Downsampling::max) reduce_blocks([](float a, float b) { return exact::max(a, b); });
  if (method == Downsampling::sample) reduce_blocks([](float a, float) { return a; });
  return result;
}

Size WorldView::get_level_size(int level) const {
  return {((grid().width - 1) >> level) + 1, ((grid().height - 1) >> level) + 1};
}

Field<float> WorldView::read(Layer layer, Box box, int level) const {
  if (box.empty()) return Field<float>(box);
  const LayerInfo& info = get_layer_info(layer);
  const auto read_inside_map = [&](Box inner_box) {
    if (has_stored_level(level)) return to_units(info, read_stored(layer, inner_box, level));
    constexpr int strip_cell_count = 1 << 16;
    const Size finer_size = get_level_size(level - 1);
    const int strip_height = std::max(1, strip_cell_count / inner_box.width);
    Field<float> values(inner_box);
    for (int y = inner_box.y; y < inner_box.bottom(); y += strip_height) {
      const Box strip{2 * inner_box.x, 2 * y, 2 * inner_box.width,
                      2 * std::min(strip_height, inner_box.bottom() - y)};
      Field<float> result = downsample(
          read(layer, strip.intersect({0, 0, finer_size.width, finer_size.height}), level - 1),
          info.downsampling);
      // The round trip rounds the values as a stored overview is rounded.
      result = to_units(info, from_units(info, std::move(result)));
      values.copy_from(result, result.box());
    }
    return values;
  };
  const std::vector<WrappedBox> pieces = split_wrapped_box(box, get_level_size(level), grid().wrap);
  if (pieces.front().source == box) return read_inside_map(box);
  // Pieces that repeat a clamped edge lie inside larger ones, so each cell is read about once.
  std::vector<WrappedBox> largest_first = pieces;
  std::ranges::stable_sort(largest_first, std::greater{},
                           [](const WrappedBox& piece) { return piece.source.cell_count(); });
  Field<float> values(box);
  std::vector<Field<float>> cache;
  for (const WrappedBox& piece : largest_first) {
    auto cached = std::ranges::find_if(cache, [&](const Field<float>& field) {
      return field.box().intersect(piece.source) == piece.source;
    });
    if (cached == cache.end()) cached = cache.insert(cached, read_inside_map(piece.source));
    values.copy_from(*cached, piece.source, piece.dx, piece.dy);
  }
  return values;
}

UntypedField MemoryView::read_stored(Layer layer, Box box, int) const {
  const UntypedField& field = world_->field(layer);
  UntypedField result(box, field.element_size());
  result.copy_from(field, box);
  return result;
}

Grid make_window_grid(const Grid& parent, Box window) {
  const auto throw_invalid = [&](std::string_view reason) {
    throw UsageError(std::format("window {},{},{},{} {}", window.x, window.y, window.width,
                                 window.height, reason));
  };
  constexpr int min_side_cells = 16;
  if (window.width < min_side_cells || window.height < min_side_cells)
    throw_invalid("is too small; use at least 16x16 cells");
  if (!parent.box().contains({window.x, window.y}) ||
      window.width > parent.width - (parent.wraps_x() ? 0 : window.x) ||
      window.height > parent.height - (parent.wraps_y() ? 0 : window.y)) {
    throw_invalid(std::format("does not fit inside the {}x{} map", parent.width, parent.height));
  }
  if (parent.is_staggered() && (window.y % 2 != 0 || window.height % 2 != 0)) {
    throw_invalid("needs an even Y and H on an iso or hex grid");
  }
  const Placement& placement = parent.placement;
  const Point cell_span{placement.span.x / parent.width, placement.span.y / parent.height};
  return {
      window.width,
      window.height,
      parent.topology,
      Wrap::none,
      {{placement.origin.x + cell_span.x * window.x, placement.origin.y + cell_span.y * window.y},
       {cell_span.x * window.width, cell_span.y * window.height},
       parent.has_point_poles()}};
}

WindowView::WindowView(const WorldView& parent, Box window)
    : parent_(&parent), window_(window), grid_(make_window_grid(parent.grid(), window)) {}

UntypedField WindowView::read_stored(Layer layer, Box box, int) const {
  UntypedField result =
      from_units(get_layer_info(layer), parent_->read(layer, box.translate(window_.x, window_.y)));
  result.set_origin({box.x, box.y});
  return result;
}

}  // namespace worldfarm
