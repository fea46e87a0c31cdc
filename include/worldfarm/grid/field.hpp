// A 2D array over a box and its halo, indexed by global column and row.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {

/// The halo cells on each side of a field's box. A neighbor is at most two rows away.
inline constexpr int halo_width = 2;
/// A row can be read this many cells past its halo, so that vector loops need no scalar remainder.
inline constexpr int row_padding = 16;

/// A type-erased field, for halo exchange, checkpoints and file I/O.
class UntypedField {
 public:
  UntypedField() = default;
  UntypedField(Box box, int element_size);  ///< zero-initialized
  UntypedField clone() const;

  const Box& box() const { return box_; }
  int element_size() const { return element_size_; }
  std::ptrdiff_t stride() const { return stride_; }  ///< between rows, in cells
  std::byte* bytes(int x, int y) { return first_cell_ + offset(x, y) * element_size_; }
  const std::byte* bytes(int x, int y) const { return first_cell_ + offset(x, y) * element_size_; }
  /// Copies `region` of `source` to that region of this field, translated by (dx, dy).
  void copy_from(const UntypedField& source, Box region, int dx = 0, int dy = 0);
  /// Copy `region` to and from contiguous rows in `buffer`, and return the end of those bytes.
  char* pack(Box region, char* buffer) const;
  const char* unpack(Box region, const char* buffer);
  /// Translates the box so that its first cell is `origin`. The data does not move.
  void set_origin(Cell origin) { box_ = {origin.x, origin.y, box_.width, box_.height}; }

  /// Beyond a non-periodic edge, halo exchange replicates the edge cells unless this is true.
  bool has_fixed_boundary() const { return has_fixed_boundary_; }

 protected:
  std::ptrdiff_t offset(int x, int y) const { return (y - box_.y) * stride_ + (x - box_.x); }
  std::byte* first_cell() const { return first_cell_; }
  void set_fixed_boundary() { has_fixed_boundary_ = true; }

 private:
  struct FreeDeleter {
    void operator()(std::byte* memory) const;
  };
  Box box_;
  int element_size_ = 0;
  bool has_fixed_boundary_ = false;
  std::ptrdiff_t stride_ = 0;
  std::unique_ptr<std::byte, FreeDeleter> memory_;
  std::byte* first_cell_ = nullptr;
};

template <class T>
class Field : public UntypedField {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using Value = T;
  Field() = default;
  explicit Field(Box box) : UntypedField(box, sizeof(T)) {}
  Field(Box box, T value) : Field(box) { fill(value); }
  explicit Field(UntypedField untyped) : UntypedField(std::move(untyped)) {}
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): only the return type differs
  Field clone() const { return Field(UntypedField::clone()); }

  /// A field filled with `boundary_value`, which its halo retains beyond non-periodic edges.
  static Field with_fixed_boundary(Box box, T boundary_value) {
    Field field(box, boundary_value);
    field.set_fixed_boundary();
    return field;
  }

  T& operator()(int x, int y) { return data()[offset(x, y)]; }
  const T& operator()(int x, int y) const { return data()[offset(x, y)]; }
  T& operator[](Cell c) { return (*this)(c.x, c.y); }
  const T& operator[](Cell c) const { return (*this)(c.x, c.y); }
  /// The box's first cell in row `y`. Fields with the same box have the same stride, for any type.
  T* row(int y) { return &(*this)(box().x, y); }
  const T* row(int y) const { return &(*this)(box().x, y); }

  /// Sets every cell, including the halo.
  void fill(T value) {
    const Box padded_box = box().expand(halo_width, halo_width);
    for_rows(padded_box, [&](int y) {
      T* cells = row(y) - halo_width;
      simd_for(padded_box.width, [=](int i) { cells[i] = value; });
    });
  }

 private:
  T* data() const { return reinterpret_cast<T*>(first_cell()); }
};

}  // namespace worldfarm
