#include "worldfarm/grid/grid.hpp"

#include <cmath>
#include <initializer_list>
#include <numbers>
#include <utility>

#include "worldfarm/grid/geometry.hpp"

namespace worldfarm {
namespace {

using std::numbers::sqrt2;
using std::numbers::sqrt3;

/// An offset in half columns and rows. In a Neighborhood, each is followed by its opposite.
struct LatticeOffset {
  int half_columns, rows;
};

Neighborhood make_neighborhood(Point pitch, int cardinal_count,
                               std::initializer_list<LatticeOffset> offsets) {
  Neighborhood table{0, cardinal_count, {}, pitch};
  for (const LatticeOffset offset : offsets) {
    for (const int sign : {1, -1}) {
      const int half_columns = sign * offset.half_columns, dy = sign * offset.rows;
      const double right = half_columns * pitch.x / 2, down = dy * pitch.y;
      table.offsets[table.neighbor_count++] = {{half_columns >> 1, (half_columns + 1) >> 1},
                                               dy,
                                               float(right),
                                               float(down),
                                               float(std::sqrt(right * right + down * down))};
    }
  }
  return table;
}

}  // namespace

const Neighborhood& Grid::neighborhood() const {
  static const std::array<Neighborhood, 4> tables{
      make_neighborhood({1, 1}, 4, {{2, 0}, {0, 1}, {2, 1}, {-2, 1}}),
      make_neighborhood({sqrt2, 1 / sqrt2}, 4, {{1, 1}, {-1, 1}, {2, 0}, {0, 2}}),
      make_neighborhood({1, sqrt3 / 2}, 6, {{1, 1}, {-1, 1}, {2, 0}}),
      make_neighborhood({sqrt3, 0.5}, 6, {{1, 1}, {-1, 1}, {0, 2}})};
  return tables[std::to_underlying(topology)];
}

Point Grid::extent() const {
  const Point pitch = neighborhood().pitch;
  return {width * pitch.x, height * pitch.y};
}

Point Grid::get_position(Cell c) const {
  const Point pitch = neighborhood().pitch;
  const double center_offset = is_staggered() ? 0.25 + 0.5 * (c.y & 1) : 0.5;
  return {(c.x + center_offset) * pitch.x, (c.y + 0.5) * pitch.y};
}

Cell Grid::find_nearest_cell(Point point) const {
  const Point pitch = neighborhood().pitch;
  if (!is_staggered()) return {int(std::floor(point.x)), int(std::floor(point.y))};
  const int upper_row = int(std::floor(point.y / pitch.y - 0.5));
  const auto find_in_row = [&](int y) {
    return Cell{int(std::floor(point.x / pitch.x + 0.25 - 0.5 * (y & 1))), y};
  };
  const auto compute_squared_distance = [&](Cell c) {
    const Point p = get_position(c);
    return (p.x - point.x) * (p.x - point.x) + (p.y - point.y) * (p.y - point.y);
  };
  const Cell upper = find_in_row(upper_row), lower = find_in_row(upper_row + 1);
  return compute_squared_distance(upper) <= compute_squared_distance(lower) ? upper : lower;
}

Point Grid::compute_displacement(Point from, Point to) const {
  const Point period = extent();
  Point d{to.x - from.x, to.y - from.y};
  if (wraps_x()) d.x -= period.x * std::floor(d.x / period.x + 0.5);
  if (wraps_y()) d.y -= period.y * std::floor(d.y / period.y + 0.5);
  return d;
}

Point Grid::get_planet_extent_km() const {
  const Point period = extent();
  const double resolution_km = Geometry(*this).resolution_km();
  return {period.x * resolution_km / placement.span.x, period.y * resolution_km / placement.span.y};
}

Point Grid::get_planet_coordinates(Cell c) const {
  const double center_offset = is_staggered() ? 0.25 + 0.5 * (c.y & 1) : 0.5;
  return {placement.origin.x + placement.span.x * (c.x + center_offset) / width,
          placement.origin.y + placement.span.y * (c.y + 0.5) / height};
}

}  // namespace worldfarm
