// Cells and rectangles of cells, in the native columns and rows of a Freeciv map. Row 0 is north.
#pragma once

#include <algorithm>
#include <cstdint>

namespace worldfarm {

struct Cell {
  int x = 0, y = 0;
  bool operator==(const Cell&) const = default;
};

struct Size {
  int width = 0, height = 0;
  std::int64_t cell_count() const { return std::int64_t{width} * height; }
  bool operator==(const Size&) const = default;
};

struct Box {
  int x = 0, y = 0, width = 0, height = 0;

  int right() const { return x + width; }    ///< one past the last column
  int bottom() const { return y + height; }  ///< one past the last row
  bool empty() const { return width <= 0 || height <= 0; }
  std::int64_t cell_count() const { return empty() ? 0 : std::int64_t{width} * height; }
  bool contains(Cell c) const { return c.x >= x && c.x < right() && c.y >= y && c.y < bottom(); }
  Box expand(int dx, int dy) const { return {x - dx, y - dy, width + 2 * dx, height + 2 * dy}; }
  Box translate(int dx, int dy) const { return {x + dx, y + dy, width, height}; }
  Box intersect(const Box& other) const {
    const int left = std::max(x, other.x), top = std::max(y, other.y);
    return {left, top, std::max(0, std::min(right(), other.right()) - left),
            std::max(0, std::min(bottom(), other.bottom()) - top)};
  }
  bool operator==(const Box&) const = default;
};

/// The remainder in [0, period), also for a negative `value`.
constexpr int modulo(int value, int period) { return (value % period + period) % period; }

}  // namespace worldfarm
