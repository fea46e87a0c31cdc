// Vector drawing and text through Cairo, in the pixel coordinates of the full image.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "shading.hpp"
#include "worldfarm/grid/point_arithmetic.hpp"

struct _cairo;

namespace worldfarm::render {

enum class FontStyle : std::uint8_t { roman, italic };

struct Font {
  FontStyle style = FontStyle::roman;
  double size = 16;    ///< pixels per em
  double spacing = 0;  ///< extra pixels between glyphs
};

struct Glyph {
  unsigned long index;  ///< in the font
  double advance;
  Point origin;           ///< the left end of its baseline
  Point direction{1, 0};  ///< the unit vector along its baseline
};

struct TextRun {
  /// Shapes the text on a horizontal baseline that starts at (0, 0).
  TextRun(const std::string& utf8, Font text_font);
  /// False if the font lacks a glyph. Such a character is omitted.
  bool has_all_glyphs = true;
  Font font;
  std::vector<Glyph> glyphs;
  double width = 0;

  TextRun translate(Point offset) const;
  TextRun center_at(Point center) const { return translate({center.x - width / 2, center.y}); }
};

class Canvas {
 public:
  /// Calls `draw` with a canvas over `image`, which holds the pixels `region` of the full image.
  static void draw_on(Image& image, Box region, const std::function<void(Canvas&)>& draw);

  // These append to the current path.
  Canvas& move_to(Point to);
  Canvas& line_to(Point to);
  Canvas& quadratic_to(Point control, Point to);
  Canvas& add_polyline(std::span<const Point> points);
  Canvas& add_polyline(std::initializer_list<Point> points) {
    return add_polyline({points.begin(), points.size()});
  }
  Canvas& close_path();
  Canvas& add_circle(Point center, double radius);
  Canvas& add_rectangle(Point corner, Point size);
  Canvas& add_text(const TextRun& text);

  // These paint the current path and preserve it. The next append starts a new path.
  Canvas& fill(Rgb color, double opacity = 1);
  /// The opacity falls from `opacity` at `from` to 0 at `to`.
  Canvas& fill_gradient(Rgb color, double opacity, Point from, Point to);
  Canvas& stroke(Rgb color, double width, double opacity = 1);

 private:
  explicit Canvas(_cairo* context) : context_(context) {}
  _cairo* prepare_path();

  _cairo* context_;
  bool is_path_painted_ = false;
};

}  // namespace worldfarm::render
