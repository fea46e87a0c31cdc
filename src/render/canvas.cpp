#include "canvas.hpp"

#include <cairo-ft.h>
#include <cairo.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numbers>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace worldfarm::embedded {
std::string_view roman_font();
std::string_view italic_font();
}  // namespace worldfarm::embedded

namespace worldfarm::render {
namespace {

template <auto destroy>
struct HandleDeleter {
  void operator()(auto* handle) const { destroy(handle); }
};
template <class T, auto destroy>
using UniqueHandle = std::unique_ptr<T, HandleDeleter<destroy>>;
using Surface = UniqueHandle<cairo_surface_t, cairo_surface_destroy>;
using Context = UniqueHandle<cairo_t, cairo_destroy>;
using FontFace = UniqueHandle<cairo_font_face_t, cairo_font_face_destroy>;

/// Glyphs are shaped at this size and then scaled, so that none is snapped to the pixel grid.
constexpr double em_size = 1000;

FontFace load_font(std::string_view file) {
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) != 0 ||
      FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()),
                         FT_Long(file.size()), 0, &face) != 0) {
    throw std::runtime_error(
        "FreeType cannot load the embedded font; rebuild with another WORLDFARM_ROMAN_FONT or "
        "WORLDFARM_ITALIC_FONT");
  }
  // Cairo's caches outlive the handle, so Cairo must release the FreeType library.
  FontFace font_face(cairo_ft_font_face_create_for_ft_face(face, FT_LOAD_NO_HINTING));
  static constexpr cairo_user_data_key_t key{};
  cairo_font_face_set_user_data(font_face.get(), &key, library,
                                [](void* owned) { FT_Done_FreeType(FT_Library(owned)); });
  return font_face;
}

/// An off-screen context for measuring and outlining glyphs.
Context create_shaping_context(FontStyle style) {
  static const std::array<FontFace, 2> fonts{load_font(embedded::roman_font()),
                                             load_font(embedded::italic_font())};
  const Surface dummy_surface(cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1));
  Context context(cairo_create(dummy_surface.get()));
  const UniqueHandle<cairo_font_options_t, cairo_font_options_destroy> options(
      cairo_font_options_create());
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(context.get(), options.get());
  cairo_set_font_face(context.get(), fonts.at(std::size_t(style)).get());
  cairo_set_font_size(context.get(), em_size);
  return context;
}

/// Substitutes lining figures if the font has them, because an old-style 1 looks like an I.
void use_lining_figures(cairo_scaled_font_t* scaled_font, std::span<cairo_glyph_t> glyphs) {
  FT_Face face = cairo_ft_scaled_font_lock_face(scaled_font);
  if (!face) return;
  constexpr std::array names{"zero.lnum", "one.lnum", "two.lnum",   "three.lnum", "four.lnum",
                             "five.lnum", "six.lnum", "seven.lnum", "eight.lnum", "nine.lnum"};
  for (std::size_t digit = 0; digit < names.size(); ++digit) {
    const FT_UInt default_index = FT_Get_Char_Index(face, '0' + digit);
    for (cairo_glyph_t& glyph : glyphs) {
      const FT_UInt lining_index =
          glyph.index == default_index ? FT_Get_Name_Index(face, names.at(digit)) : 0;
      if (lining_index != 0) glyph.index = lining_index;
    }
  }
  cairo_ft_scaled_font_unlock_face(scaled_font);
}

void set_color(cairo_t* context, Rgb color, double opacity) {
  cairo_set_source_rgba(context, color.red / 255, color.green / 255, color.blue / 255, opacity);
}

}  // namespace

TextRun::TextRun(const std::string& utf8, Font text_font) : font(text_font) {
  const Context context = create_shaping_context(font.style);
  cairo_glyph_t* shaped = nullptr;
  int glyph_count = 0;
  has_all_glyphs = cairo_scaled_font_text_to_glyphs(
                       cairo_get_scaled_font(context.get()), 0, 0, utf8.data(), int(utf8.size()),
                       &shaped, &glyph_count, nullptr, nullptr, nullptr) == CAIRO_STATUS_SUCCESS;
  const UniqueHandle<cairo_glyph_t, cairo_glyph_free> owner(shaped);
  use_lining_figures(cairo_get_scaled_font(context.get()), std::span(shaped, glyph_count));
  for (const cairo_glyph_t& glyph : std::span(shaped, glyph_count)) {
    if (glyph.index == 0) {
      has_all_glyphs = false;
      continue;
    }
    cairo_text_extents_t extents;
    cairo_glyph_extents(context.get(), &glyph, 1, &extents);
    const double left = glyphs.empty() ? 0 : width + font.spacing;
    glyphs.push_back({glyph.index, extents.x_advance * font.size / em_size, {left, 0}});
    width = left + glyphs.back().advance;
  }
}

TextRun TextRun::translate(Point offset) const {
  TextRun text = *this;
  for (Glyph& glyph : text.glyphs) glyph.origin = glyph.origin + offset;
  return text;
}

void Canvas::draw_on(Image& image, Box region, const std::function<void(Canvas&)>& draw) {
  std::vector<std::uint32_t> packed_pixels(image.pixels.size());
  std::ranges::transform(image.pixels, packed_pixels.begin(), [](Color c) {
    return std::uint32_t(0xff000000U | c.red << 16 | c.green << 8 | c.blue);
  });
  const Surface surface(cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(packed_pixels.data()), CAIRO_FORMAT_RGB24, image.width,
      image.height, 4 * image.width));
  const Context context(cairo_create(surface.get()));
  cairo_translate(context.get(), -region.x, -region.y);
  cairo_set_line_join(context.get(), CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(context.get(), CAIRO_LINE_CAP_ROUND);
  Canvas canvas(context.get());
  draw(canvas);
  if (const cairo_status_t status = cairo_status(context.get()); status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cannot draw on the map: ") +
                             cairo_status_to_string(status));
  }
  cairo_surface_flush(surface.get());
  std::ranges::transform(packed_pixels, image.pixels.begin(), [](std::uint32_t packed) {
    return Color{std::uint8_t(packed >> 16), std::uint8_t(packed >> 8), std::uint8_t(packed)};
  });
}

cairo_t* Canvas::prepare_path() {
  if (is_path_painted_) cairo_new_path(context_);
  is_path_painted_ = false;
  return context_;
}

Canvas& Canvas::move_to(Point to) {
  cairo_move_to(prepare_path(), to.x, to.y);
  return *this;
}

Canvas& Canvas::line_to(Point to) {
  cairo_line_to(prepare_path(), to.x, to.y);
  return *this;
}

Canvas& Canvas::quadratic_to(Point control, Point to) {
  Point from;
  cairo_get_current_point(prepare_path(), &from.x, &from.y);
  const Point first = lerp(from, control, 2.0 / 3), second = lerp(to, control, 2.0 / 3);
  cairo_curve_to(context_, first.x, first.y, second.x, second.y, to.x, to.y);
  return *this;
}

Canvas& Canvas::add_polyline(std::span<const Point> points) {
  cairo_new_sub_path(prepare_path());
  for (const Point point : points) line_to(point);
  return *this;
}

Canvas& Canvas::close_path() {
  cairo_close_path(prepare_path());
  return *this;
}

Canvas& Canvas::add_circle(Point center, double radius) {
  cairo_new_sub_path(prepare_path());
  cairo_arc(context_, center.x, center.y, radius, 0, 2 * std::numbers::pi);
  return close_path();
}

Canvas& Canvas::add_rectangle(Point corner, Point size) {
  cairo_rectangle(prepare_path(), corner.x, corner.y, size.x, size.y);
  return *this;
}

Canvas& Canvas::add_text(const TextRun& text) {
  const Context shaper = create_shaping_context(text.font.style);
  for (const Glyph& glyph : text.glyphs) {
    const cairo_glyph_t unplaced{glyph.index, 0, 0};
    cairo_new_path(shaper.get());
    cairo_glyph_path(shaper.get(), &unplaced, 1);
    const UniqueHandle<cairo_path_t, cairo_path_destroy> outline(cairo_copy_path(shaper.get()));
    const Point axis = glyph.direction * (text.font.size / em_size);
    const cairo_matrix_t transform{axis.x, axis.y, -axis.y, axis.x, glyph.origin.x, glyph.origin.y};
    cairo_save(prepare_path());
    cairo_transform(context_, &transform);
    cairo_append_path(context_, outline.get());
    cairo_restore(context_);
  }
  return *this;
}

Canvas& Canvas::fill(Rgb color, double opacity) {
  set_color(context_, color, opacity);
  cairo_fill_preserve(context_);
  is_path_painted_ = true;
  return *this;
}

Canvas& Canvas::fill_gradient(Rgb color, double opacity, Point from, Point to) {
  const UniqueHandle<cairo_pattern_t, cairo_pattern_destroy> gradient(
      cairo_pattern_create_linear(from.x, from.y, to.x, to.y));
  for (const double t : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    cairo_pattern_add_color_stop_rgba(gradient.get(), t, color.red / 255, color.green / 255,
                                      color.blue / 255, opacity * (1 - t) * (1 - t));
  }
  cairo_set_source(context_, gradient.get());
  cairo_fill_preserve(context_);
  is_path_painted_ = true;
  return *this;
}

Canvas& Canvas::stroke(Rgb color, double width, double opacity) {
  set_color(context_, color, opacity);
  cairo_set_line_width(context_, width);
  cairo_stroke_preserve(context_);
  is_path_painted_ = true;
  return *this;
}

}  // namespace worldfarm::render
