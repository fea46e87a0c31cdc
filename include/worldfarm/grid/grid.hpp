// The grid: Freeciv's four topologies and three wrap modes, mapped onto a planet of fixed area.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "worldfarm/grid/box.hpp"

namespace worldfarm {

enum class Topology : std::uint8_t { square, iso, hex, iso_hex };
enum class Wrap : std::uint8_t { none, x, xy };
inline constexpr std::array<std::string_view, 4> topology_names{"square", "iso", "hex", "iso-hex"};
inline constexpr std::array<std::string_view, 3> wrap_names{"none", "x", "xy"};

/// A plane of 40,000 by 20,000 km. Grids with other aspect ratios have the same area.
inline constexpr double planet_area_km2 = 8e8;

/// x increases to the right, and y downward.
struct Point {
  double x = 0, y = 0;
  bool operator==(const Point&) const = default;
};

/// The offset from a cell to one neighbor.
struct NeighborOffset {
  std::array<int, 2> dx;  ///< from an even row, from an odd row
  int dy;
  float vector_x, vector_y, length;  ///< the vector in the plane and its norm, in cardinal steps
};

/// The cardinal neighbors, which rivers connect, come first. Offsets `k` and `k ^ 1` are opposite.
struct Neighborhood {
  int neighbor_count, cardinal_count;
  std::array<NeighborOffset, 8> offsets;
  Point pitch;  ///< the column and row spacing, in cardinal steps

  int row_radius() const { return offsets[neighbor_count - 1].dy == -2 ? 2 : 1; }
};

/// The region of the planet that a grid covers, in fractions of the planet's width and height.
/// Centering shifts the origin; a window also has a smaller span.
struct Placement {
  Point origin{0, 0}, span{1, 1};
  bool has_point_poles = false;  ///< set for a window of a planet that wraps in x and y
  bool operator==(const Placement&) const = default;
};

struct Grid {
  int width = 0, height = 0;
  Topology topology = Topology::square;
  Wrap wrap = Wrap::x;
  Placement placement{};

  bool operator==(const Grid&) const = default;

  Size size() const { return {width, height}; }
  Box box() const { return {0, 0, width, height}; }
  std::int64_t cell_count() const { return size().cell_count(); }
  std::int64_t index(Cell c) const { return std::int64_t{c.y} * width + c.x; }
  Cell cell(std::int64_t index) const { return {int(index % width), int(index / width)}; }
  bool wraps_x() const { return wrap != Wrap::none; }
  bool wraps_y() const { return wrap == Wrap::xy; }
  bool has_point_poles() const { return wraps_y() || placement.has_point_poles; }
  /// Whether odd rows are offset by half a column to the right.
  bool is_staggered() const { return topology != Topology::square; }

  const Neighborhood& neighborhood() const;
  /// Maps `c` into the grid across periodic edges. Returns nullopt beyond a non-periodic edge.
  std::optional<Cell> wrap_cell(Cell c) const {
    if (c.x < 0 || c.x >= width) {
      if (!wraps_x()) return std::nullopt;
      c.x = modulo(c.x, width);
    }
    if (c.y < 0 || c.y >= height) {
      if (!wraps_y()) return std::nullopt;
      c.y = modulo(c.y, height);
    }
    return c;
  }
  std::optional<Cell> find_neighbor(Cell c, int k) const {
    const NeighborOffset& offset = neighborhood().offsets[k];
    return wrap_cell({c.x + offset.dx[c.y & 1], c.y + offset.dy});
  }

  /// The grid's width and height in the plane, in cardinal steps.
  Point extent() const;
  /// A cell's center in the plane, in cardinal steps.
  Point get_position(Cell c) const;
  /// The cell whose center is nearest. It is not wrapped, so it may lie outside the grid.
  Cell find_nearest_cell(Point position) const;
  /// The shortest vector between two positions (the minimum image, along periodic axes).
  Point compute_displacement(Point from, Point to) const;

  Point get_planet_extent_km() const;  ///< of the entire planet, also for a window

  /// A cell's center in fractions of the planet. The planet repeats with period 1.
  Point get_planet_coordinates(Cell c) const;
  /// In degrees north. With point poles, the north pole has the planet coordinates (1/4, 1/4) and
  /// the south pole (3/4, 3/4).
  float compute_latitude(Point coordinates) const;
  /// The unit vector in the plane in which latitude increases. East is its (-y, x).
  Point compute_north(Point coordinates) const;
};

}  // namespace worldfarm
