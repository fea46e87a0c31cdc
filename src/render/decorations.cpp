// The decorations of the fantasy style: border, title cartouche with scale bar, and compass rose.
#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <string>
#include <utility>

#include "fantasy.hpp"
#include "layout.hpp"
#include "worldfarm/grid/geometry.hpp"

namespace worldfarm::render {
namespace {

constexpr double border_pixels = 17;

Point compute_heading(float turns) { return {exact::sin_turns(turns), -exact::cos_turns(turns)}; }

/// The free box of this size that covers the least land, biased toward `preferred` (in fractions of
/// the image). Returns nothing if the box exceeds a twelfth of the image or no position is free.
std::optional<Box> find_open_sea(const Layout& layout, Size size, int clearance, Point preferred) {
  constexpr int step_count = 40;
  const Size full_size = layout.full_size();
  if (size.cell_count() * 12 > full_size.cell_count()) return std::nullopt;
  std::optional<Box> best;
  double min_cost = 1e9;
  for_cells_serial({0, 0, step_count + 1, step_count + 1}, [&](int i, int j) {
    const Box box{(full_size.width - size.width) * i / step_count,
                  (full_size.height - size.height) * j / step_count, size.width, size.height};
    const Box padded = box.expand(clearance, clearance);
    if (!layout.is_free(padded)) return;
    const double cost =
        25 * layout.estimate_land_fraction(padded) +
        3 * layout.estimate_land_fraction(padded.expand(size.height / 3, size.height / 3)) +
        distance(Point{double(i), double(j)} * (1.0 / step_count), preferred);
    if (cost >= min_cost) return;
    min_cost = cost;
    best = box;
  });
  return best;
}

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double round_down_to_125(double limit) {
  double power = 0.001;
  while (power * 10 <= limit) power *= 10;
  return power * (5 * power <= limit ? 5 : 2 * power <= limit ? 2 : 1);
}

/// A rectangle with concave corners.
Canvas& add_panel_path(Canvas& canvas, Box box, double notch) {
  const double left = box.x, top = box.y, right = box.right(), bottom = box.bottom();
  return canvas.move_to({left + notch, top})
      .line_to({right - notch, top})
      .quadratic_to({right - notch, top + notch}, {right, top + notch})
      .line_to({right, bottom - notch})
      .quadratic_to({right - notch, bottom - notch}, {right - notch, bottom})
      .line_to({left + notch, bottom})
      .quadratic_to({left + notch, bottom - notch}, {left, bottom - notch})
      .line_to({left, top + notch})
      .quadratic_to({left + notch, top + notch}, {left + notch, top})
      .close_path();
}

void add_cartouche(Layout& layout, const std::string& name) {
  const double scale = layout.scale(), max_title_width = 380 * scale;
  const double width_em = TextRun(name, {FontStyle::roman, 1, 0.06}).width;
  const double font_size = std::min(46 * scale, max_title_width / std::max(width_em, 1.0));
  const TextRun title(name, {FontStyle::roman, font_size, 0.06 * font_size});
  const double pixel_km = Geometry(layout.grid()).resolution_km() / layout.to_pixel({1, 0}).x;
  const double km = round_down_to_125(190 * scale * pixel_km), bar_length = km / pixel_km;
  const TextRun caption(std::format("{:g} kilometres", km), {FontStyle::italic, 14 * scale, 0.4});
  const Size size{int(std::max(title.width, bar_length) + 76 * scale), int(122 * scale)};
  const auto placement = find_open_sea(layout, size, int(14 * scale), {0, 1});
  if (!placement) return;
  const Box box = *placement;
  layout.try_reserve({box.expand(6, 6)});
  layout.add(box.expand(6, 6), [=](Canvas& canvas) {
    const double middle = box.x + box.width / 2.0;
    const int inset = int(5 * scale);
    add_panel_path(canvas, box.translate(2, 3), 13 * scale).fill(sepia, 0.25);
    add_panel_path(canvas, box, 13 * scale).fill(parchment).stroke(sepia, 2 * scale);
    add_panel_path(canvas, box.expand(-inset, -inset), 13 * scale).stroke(red_ink, 0.8 * scale);
    if (title.has_all_glyphs) {
      canvas.add_text(title.center_at({middle, box.y + 58 * scale})).fill(sepia).stroke(sepia, 0.6);
    }
    constexpr int bar_segment_count = 5;
    for (int i = 0; i < bar_segment_count; ++i) {
      canvas
          .add_rectangle(
              {middle - bar_length / 2 + i * bar_length / bar_segment_count, box.y + 78 * scale},
              {bar_length / bar_segment_count, 5 * scale})
          .fill(i % 2 == 0 ? sepia : parchment)
          .stroke(sepia, 0.9);
    }
    canvas.add_text(caption.center_at({middle, box.y + 101 * scale})).fill(sepia);
  });
}

void add_compass_rose(Layout& layout) {
  const double scale = layout.scale(), radius = 62 * scale;
  const int side = int(2.7 * radius);
  const auto placement = find_open_sea(layout, {side, side}, int(6 * scale), {1, 0.75});
  if (!placement) return;
  layout.try_reserve({*placement});
  const Point center{placement->x + side / 2.0, placement->y + side / 2.0};
  // With round poles, the direction of north varies across the map.
  const Grid& grid = layout.grid();
  const Point cell_pixels = layout.to_pixel({1, 1});
  const Point north = grid.compute_north(grid.get_planet_coordinates(
      grid.find_nearest_cell({center.x / cell_pixels.x, center.y / cell_pixels.y})));
  const auto to_point = [=](float turns, double relative_radius) {
    const Point heading = compute_heading(turns);
    return center +
           (north * -heading.y + Point{-north.y, north.x} * heading.x) * (relative_radius * radius);
  };
  const TextRun north_label = TextRun("N", {FontStyle::roman, 21 * scale})
                                  .center_at(to_point(0, 1.17) + Point{0, 7 * scale});
  layout.add(*placement, [=](Canvas& canvas) {
    canvas.add_circle(center, 0.72 * radius).fill(parchment, 0.55).stroke(sepia, 1.3 * scale);
    canvas.add_circle(center, 0.64 * radius);
    for (int i = 0; i < 64; ++i) {
      canvas.add_polyline({to_point(float(i) / 64, 0.64), to_point(float(i) / 64, 0.72)});
    }
    canvas.stroke(sepia, 0.6 * scale);
    for (const auto& [point_count, relative_radius] : {std::pair{16, 0.52}, {8, 0.74}, {4, 1.0}}) {
      for (int i = 0; i < point_count; ++i) {
        const float turn = float(i) / float(point_count);
        const Rgb dark = point_count == 8 || (point_count == 4 && i == 0) ? red_ink : sepia;
        for (const float half_angle : {-0.125f, 0.125f}) {
          canvas
              .add_polyline({center, to_point(turn + half_angle, 0.17 * relative_radius),
                             to_point(turn, relative_radius)})
              .close_path()
              .fill(half_angle > 0 ? dark : parchment)
              .stroke(sepia, 0.8 * scale);
        }
      }
    }
    canvas.add_circle(center, 0.05 * radius).fill(parchment).stroke(sepia, scale);
    canvas.add_text(north_label).fill(sepia).stroke(sepia, 0.5);
  });
}

}  // namespace

void add_border(Layout& layout) {
  const double width = std::round(border_pixels * layout.scale());
  const Point full_size{double(layout.full_size().width), double(layout.full_size().height)};
  if (std::min(full_size.x, full_size.y) < 12 * width) return;
  layout.set_margin(int(width) + 3);
  layout.add({0, 0, layout.full_size().width, layout.full_size().height}, [=](Canvas& canvas) {
    const auto add_frame_path = [&](double inset) -> Canvas& {
      return canvas.add_rectangle({inset, inset}, full_size - Point{2 * inset, 2 * inset});
    };
    // A vignette imitates aged paper.
    const auto darken = [&](Point corner, Point size, Point edge, Point inward) {
      canvas.add_rectangle(corner, size).fill_gradient(rgb(0x7a5a26), 0.3, edge, edge + inward);
    };
    const double fade_width = 7 * width;
    darken({0, 0}, {full_size.x, fade_width}, {0, 0}, {0, fade_width});
    darken({0, 0}, {fade_width, full_size.y}, {0, 0}, {fade_width, 0});
    darken(full_size, {-full_size.x, -fade_width}, full_size, {0, -fade_width});
    darken(full_size, {-fade_width, -full_size.y}, full_size, {-fade_width, 0});
    add_frame_path(0).stroke(parchment * 0.95f, 2 * width);
    add_frame_path(0.3 * width).stroke(sepia, 0.12 * width);
    const double outer = 0.62 * width, bar_thickness = width - outer;
    add_frame_path(outer);
    add_frame_path(width).stroke(sepia, 1);
    const auto count_bars = [&](double length) { return 2 * int(length / (6 * width)) + 1; };
    const Point inner = full_size - Point{2 * width, 2 * width};
    for (int i = 0, count = count_bars(inner.x); i < count; i += 2) {
      for (const double y : {outer, full_size.y - width}) {
        canvas.add_rectangle({width + inner.x * i / count, y}, {inner.x / count, bar_thickness});
      }
    }
    for (int i = 0, count = count_bars(inner.y); i < count; i += 2) {
      for (const double x : {outer, full_size.x - width}) {
        canvas.add_rectangle({x, width + inner.y * i / count}, {bar_thickness, inner.y / count});
      }
    }
    canvas.fill(sepia, 0.85);
  });
}

void add_decorations(Layout& layout, const std::string& title) {
  add_cartouche(layout, title);
  add_compass_rose(layout);
}

}  // namespace worldfarm::render
