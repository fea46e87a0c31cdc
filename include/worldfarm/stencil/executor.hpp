// The CPU executor for per-cell kernels.
//
// A kernel is a pure function `update_cell(neighborhood, params) -> Result`. The neighborhood is
// any type with these members:
//
//   neighbor_count, cardinal_count   compile-time constants
//   center(), neighbor(k)            a struct of the old values that adjacent cells read
//   local                            a struct of the old values that only the cell itself reads
//
// The executor stores both the first struct and the Result as one layer of 32-bit values per
// member. Decoding, the kernel and encoding are separate loops over a cache-resident row, so that
// the kernel's loop has a single element width.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "worldfarm/stencil/convert_cells.hpp"
#include "worldfarm/stencil/row_sweep.hpp"

namespace worldfarm::stencil {

/// Maps the members of `Values`, each a float or a 32-bit integer, to the layers of a RowBuffer.
template <class Values>
struct LayerLayout {
  static_assert(std::is_trivially_copyable_v<Values> && alignof(Values) == sizeof(float));
  static constexpr int layer_count = sizeof(Values) / sizeof(float);

  template <class Member>
  static int get_layer(Member Values::* member) {
    static constexpr auto layers = []<int... layer>(std::integer_sequence<int, layer...>) {
      return std::bit_cast<Values>(std::array{layer...});
    }(Layers{});
    return std::bit_cast<int>(layers.*member);
  }
  static Values read(RowBuffer row, std::ptrdiff_t index) {
    return [&]<int... layer>(std::integer_sequence<int, layer...>) {
      return std::bit_cast<Values>(std::array{row[layer][index]...});
    }(Layers{});
  }
  static void write(RowBuffer row, std::ptrdiff_t index, const Values& values) {
    const auto words = std::bit_cast<std::array<float, layer_count>>(values);
    [&]<int... layer>(std::integer_sequence<int, layer...>) {
      ((row[layer][index] = words[layer]), ...);
    }(Layers{});
  }

 private:
  using Layers = std::make_integer_sequence<int, layer_count>;
};

/// Decodes one row of the fields into the ring buffer.
template <class Values>
class RowLoader {
 public:
  RowLoader(int y, RowBuffer buffer) : y_(y), buffer_(buffer) {}

  /// Sets `member` to `decode(field value...)` for the row and one halo cell on either side.
  template <class Decode, class T, class... Others>
  void load(float Values::* member, Decode decode, const Field<T>& field,
            const Field<Others>&... others) const {
    convert_cells(field.box().width + 2, buffer_[LayerLayout<Values>::get_layer(member)] - 1,
                  decode, field.row(y_) - 1, (others.row(y_) - 1)...);
  }

 private:
  int y_;
  RowBuffer buffer_;
};

/// A kernel's results for one row, indexed from the box's first column.
template <class Result>
class ResultRow {
 public:
  ResultRow(int y, RowBuffer buffer) : y_(y), buffer_(buffer) {}

  Result get(int i) const { return LayerLayout<Result>::read(buffer_, i); }
  void set(int i, const Result& result) const { LayerLayout<Result>::write(buffer_, i, result); }

  /// Overwrites the row of `field` with `encode(member)`.
  template <class Member, class Encode, class T>
  void store(Member Result::* member, Encode encode, Field<T>& field) const {
    convert_cells(
        field.box().width, field.row(y_),
        [=](float word) { return encode(std::bit_cast<Member>(word)); },
        buffer_[LayerLayout<Result>::get_layer(member)]);
  }

 private:
  int y_;
  RowBuffer buffer_;
};

/// The neighborhood of one cell, backed by the ring buffer.
template <class Values, class Local, int NeighborCount, int CardinalCount>
struct RingNeighborhood {
  static constexpr int neighbor_count = NeighborCount, cardinal_count = CardinalCount;

  const RowWindow& window;
  int index;
  Local local;

  Values center() const { return LayerLayout<Values>::read(window.center, index); }
  Values neighbor(int k) const {
    return LayerLayout<Values>::read(window.center, index + window.neighbor_offsets[k]);
  }
};

/// The `get_local` argument for a kernel that has no local values.
struct NoLocalValues {
  NoLocalValues operator()(int /*i*/) const { return {}; }
};

/// Runs kernels over one row. `get_local(i)` returns the local values of the row's cell `i`. Like
/// the kernels, it is also called for the padding up to `round_up_to_simd_width(width)`.
template <class Values, int NeighborCount, int CardinalCount>
class RowExecutor {
 public:
  explicit RowExecutor(const RowWindow& window) : window_(window) {}

  int y() const { return window_.y; }

  /// Returns the row of an 8- or 16-bit field as floats, for `get_local` to read.
  template <class Decode, class T>
  const float* widen(Decode decode, const Field<T>& field) {
    float* const values = allocate_layers(1)[0];
    convert_cells(window_.width, values, decode, field.row(y()));
    return values;
  }

  /// Evaluates `kernel(neighborhood)` for each cell.
  template <class GetLocal, class Kernel>
  auto run(GetLocal get_local, Kernel kernel) {
    const RowWindow window = window_;  // A local copy cannot alias the results.
    const auto results = allocate_results<decltype(kernel(gather(window, get_local, 0)))>();
    window.for_chunks([&](int begin, int count) {
      simd_for(count, [&](int i) {
        results.set(begin + i, kernel(gather(window, get_local, begin + i)));
      });
    });
    return results;
  }

  /// Like `run`, but evaluates `fast_kernel` for each vector of cells that all satisfy `is_fast`.
  /// For such a cell both kernels must give the same bits, since the domain decomposition
  /// determines which cells are in the same vector.
  template <class GetLocal, class Kernel, class IsFast, class FastKernel>
  auto run_with_fast_path(GetLocal get_local, Kernel kernel, IsFast is_fast,
                          FastKernel fast_kernel) {
    const RowWindow window = window_;
    const auto get_cell = [&](int i) { return gather(window, get_local, i); };
    const auto results = allocate_results<decltype(kernel(get_cell(0)))>();
    window.for_chunks([&](int chunk_begin, int count) {
      for (int begin = chunk_begin; begin < chunk_begin + count; begin += simd_width) {
        std::array<std::uint8_t, simd_width> is_slow;
        simd_for(simd_width, [&](int i) { is_slow[i] = is_fast(get_cell(begin + i)) ? 0 : 1; });
        const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(is_slow);
        if ((words[0] | words[1]) == 0) {
          simd_for(simd_width,
                   [&](int i) { results.set(begin + i, fast_kernel(get_cell(begin + i))); });
        } else {
          simd_for(simd_width, [&](int i) { results.set(begin + i, kernel(get_cell(begin + i))); });
        }
      }
    });
    return results;
  }

  /// Evaluates `kernel(i)` for each cell: a later stage that reads no neighbor.
  template <class Kernel>
  auto run_pointwise(Kernel kernel) {
    const auto results = allocate_results<decltype(kernel(0))>();
    simd_for(round_up_to_simd_width(window_.width), [&](int i) { results.set(i, kernel(i)); });
    return results;
  }

 private:
  template <class GetLocal>
  static auto gather(const RowWindow& window, const GetLocal& get_local, int i) {
    return RingNeighborhood<Values, decltype(get_local(i)), NeighborCount, CardinalCount>{
        window, i, get_local(i)};
  }

  RowBuffer allocate_layers(int count) {
    used_layer_count_ += count;
    assert(used_layer_count_ <= scratch_layer_count);
    return {window_.scratch[used_layer_count_ - count], window_.scratch.layer_stride};
  }
  template <class Result>
  ResultRow<Result> allocate_results() {
    return {y(), allocate_layers(LayerLayout<Result>::layer_count)};
  }

  const RowWindow& window_;
  int used_layer_count_ = 0;
};

/// Updates fields in place from their old values, with a stencil of radius 1. `load(RowLoader)`
/// decodes each member of `Values`; `update(RowExecutor&)` runs the kernel and stores its results.
/// `fields` lists every field that they access. Neither may throw.
template <class Values, class Load, class Update>
void update_in_place(const Grid& grid, std::span<const UntypedField* const> fields,
                     const Load& load, const Update& update) {
  const auto load_row = [&](int y, RowBuffer buffer) { load(RowLoader<Values>(y, buffer)); };
  const auto sweep = [&]<int NeighborCount, int CardinalCount>() {
    sweep_rows(grid, fields, LayerLayout<Values>::layer_count, load_row,
               [&](const RowWindow& window) {
                 RowExecutor<Values, NeighborCount, CardinalCount> row(window);
                 update(row);
               });
  };
  if (grid.neighborhood().neighbor_count == 6) {
    sweep.template operator()<6, 6>();
  } else {
    sweep.template operator()<8, 4>();
  }
}

}  // namespace worldfarm::stencil
