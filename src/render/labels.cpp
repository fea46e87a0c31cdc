// Greedy label placement in order of importance (after Imhof 1975). A label with no free position
// is omitted, and so is its town's marker.
#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "layout.hpp"

namespace worldfarm::render {
namespace {

using classify::Feature;
using classify::FeatureKind;
using classify::Town;

constexpr int city_population = 100'000, large_town_population = 20'000;
constexpr double pixels_per_town = 15'000;
/// Fractions of the font size.
constexpr double baseline_to_center_em = 0.27, half_line_height_em = 0.5;

std::string to_upper_ascii(std::string text) {
  for (char& character : text) {
    if (character >= 'a' && character <= 'z') character = char(character - 'a' + 'A');
  }
  return text;
}

std::vector<Box> compute_glyph_boxes(const TextRun& text) {
  std::vector<Box> boxes;
  const double size = text.font.size, half_height = half_line_height_em * size;
  for (const Glyph& glyph : text.glyphs) {
    const Point up{glyph.direction.y, -glyph.direction.x};
    const double half_width = (glyph.advance + text.font.spacing) / 2 + 0.15 * size;
    const double across = std::abs(glyph.direction.x), down = std::abs(glyph.direction.y);
    boxes.push_back(make_centered_box(
        glyph.origin + glyph.direction * (glyph.advance / 2) + up * (baseline_to_center_em * size),
        across * half_width + down * half_height, down * half_width + across * half_height));
  }
  return boxes;
}

/// A polyline in pixel coordinates, parameterized by arc length.
class LabelPath {
 public:
  LabelPath(const Layout& layout, const std::vector<Point>& positions) {
    for (const Point position : positions) {
      const Point pixel = layout.to_pixel(position);
      arc_lengths_.push_back(
          points_.empty() ? 0 : arc_lengths_.back() + distance(points_.back(), pixel));
      points_.push_back(pixel);
    }
  }
  double length() const { return arc_lengths_.back(); }

  /// Lays the text upright on a shallow arc that follows the path, centered at `fraction` of its
  /// length and `normal_offset` pixels above it.
  TextRun fit_text(TextRun text, double fraction, double normal_offset) const {
    const double half = std::min(0.6 * text.width, length() / 2);
    const double middle = std::clamp(fraction * length(), half, length() - half);
    const Point first = get_smoothed_point(middle - 0.8 * half, half),
                last = get_smoothed_point(middle + 0.8 * half, half);
    const Point center = get_smoothed_point(middle, half);
    const double chord = distance(first, last);
    Point tangent = chord < 1 ? Point{1, 0} : (last - first) * (1 / chord);
    if (tangent.x < 0) tangent = tangent * -1;
    const Point down{-tangent.y, tangent.x};
    const double max_curvature = 0.45 / std::max(text.width, 1.0);
    const double curvature =
        std::clamp(4 * dot(lerp(first, last) - center, down) / (chord * chord + 1), -max_curvature,
                   max_curvature);
    for (Glyph& glyph : text.glyphs) {
      const double t = glyph.origin.x + glyph.advance / 2 - text.width / 2;
      const Point slope = tangent + down * (2 * curvature * t);
      glyph.direction = slope * (1 / norm(slope));
      glyph.origin =
          center + tangent * t +
          down * (curvature * t * t + baseline_to_center_em * text.font.size - normal_offset) -
          glyph.direction * (glyph.advance / 2);
    }
    return text;
  }

 private:
  Point get_point(double arc_length) const {
    const auto next = std::size_t(
        std::ranges::upper_bound(arc_lengths_, std::max(arc_length, 0.0)) - arc_lengths_.begin());
    if (next == arc_lengths_.size()) return points_.back();
    return lerp(points_[next - 1], points_[next],
                (std::max(arc_length, 0.0) - arc_lengths_[next - 1]) /
                    (arc_lengths_[next] - arc_lengths_[next - 1]));
  }
  Point get_smoothed_point(double arc_length, double span) const {
    return lerp(get_point(arc_length),
                lerp(get_point(arc_length - span / 5), get_point(arc_length + span / 5)), 2.0 / 3);
  }

  std::vector<Point> points_;
  std::vector<double> arc_lengths_;
};

class LabelPlacer {
 public:
  LabelPlacer(Layout& layout, const LabelColors& colors)
      : layout_(&layout), colors_(colors), scale_(layout.scale()) {}

  void place_town_label(const Town& town) {
    const int rank = town.population >= city_population         ? 2
                     : town.population >= large_town_population ? 1
                                                                : 0;
    const Point center = layout_->to_pixel(town.position);
    const double radius = (2.3 + 1.1 * rank) * scale_;
    std::vector<Point> outline;
    double extent = radius + 1;
    for (const Point corner : town.outline) {
      outline.push_back(layout_->to_pixel(corner));
      extent = std::max(extent, distance(center, outline.back()));
    }
    const TextRun text(town.name, {FontStyle::roman, (14 + 2.5 * rank) * scale_, 0.2});
    const double size = text.font.size, offset_x = extent + 0.3 * size + text.width / 2;
    const double baseline_offset = baseline_to_center_em * size, offset_y = extent + 0.65 * size;
    const Box marker_box = make_centered_box(center, extent, extent);
    std::array<Point, 8> offsets{{{offset_x, 0},
                                  {-offset_x, 0},
                                  {0, -offset_y},
                                  {0, offset_y},
                                  {offset_x - extent, -offset_y},
                                  {extent - offset_x, offset_y},
                                  {offset_x - extent, offset_y},
                                  {extent - offset_x, -offset_y}}};
    // Prefer positions over the sea.
    std::ranges::stable_sort(offsets, {}, [&](Point offset) {
      return layout_->estimate_land_fraction(
                 make_centered_box(center + offset, text.width / 2, size / 3)) > 0.3;
    });
    for (const Point offset : offsets) {
      if (!try_place_label(town.name, text.center_at(center + offset + Point{0, baseline_offset}),
                           colors_.land, colors_.halo, {marker_box})) {
        continue;
      }
      // The outline replaces the dot once it is the larger of the two.
      const bool use_outline = extent > 2 * radius;
      layout_->add(marker_box.expand(3, 3), [=, colors = colors_](Canvas& canvas) {
        (use_outline ? canvas.add_polyline(outline).close_path()
                     : canvas.add_circle(center, radius))
            .stroke(colors.halo, 3.5, 0.7)
            .fill(rank > 0 || use_outline ? colors.town : colors.halo)
            .stroke(colors.land, 1.1);
        if (rank == 2) canvas.add_circle(center, radius / 3).fill(colors.halo);
      });
      return;
    }
  }

  void place_feature_label(const Feature& feature) {
    const LabelPath path(*layout_, feature.label_path);
    if (feature.kind == FeatureKind::sea) {
      const bool is_ocean = feature.name.ends_with("Ocean");
      const TextRun text =
          fit_to_width(is_ocean ? to_upper_ascii(feature.name) : feature.name, FontStyle::italic,
                       0.9 * path.length(), 12, is_ocean ? 27 : 21);
      if (text.width < 1.15 * path.length()) {
        place_along_path(feature, path, text, {0, 1.3, -1.3}, colors_.sea, colors_.sea_halo);
      }
    } else if (feature.kind == FeatureKind::range) {
      const TextRun text =
          fit_to_width(to_upper_ascii(feature.name), FontStyle::roman, 0.9 * path.length(), 12, 15);
      if (text.width < 2.2 * path.length()) {
        place_along_path(feature, path, text, {-1.8, 1.8, -1, 1, 0}, colors_.land, colors_.halo);
      }
    } else {
      const TextRun text(feature.name, {FontStyle::italic, 14 * scale_, 0.5});
      if (text.width < path.length()) {
        place_along_path(feature, path, text, {0.75, -0.75}, colors_.river, colors_.halo);
      }
    }
  }

  std::vector<PlacedLabel> labels;

 private:
  /// Uses the largest font size in [min_size, max_size] that fits, then widens the letter spacing.
  TextRun fit_to_width(const std::string& name, FontStyle style, double width, double min_size,
                       double max_size) const {
    const double width_em = TextRun(name, {style, 1}).width, gap_count = double(name.size());
    const double size =
        std::clamp(width / (width_em + 0.15 * gap_count), min_size * scale_, max_size * scale_);
    return {
        name,
        {style, size, std::clamp((width - width_em * size) / gap_count, 0.06 * size, 0.4 * size)}};
  }

  void place_along_path(const Feature& feature, const LabelPath& path, const TextRun& text,
                        std::initializer_list<double> offsets_em, Rgb color, Rgb halo) {
    for (const double offset_em : offsets_em) {
      for (const double fraction : {0.5, 0.35, 0.65, 0.2, 0.8}) {
        if (try_place_label(feature.name, path.fit_text(text, fraction, offset_em * text.font.size),
                            color, halo, {})) {
          return;
        }
      }
    }
  }

  bool try_place_label(const std::string& name, const TextRun& text, Rgb color, Rgb halo,
                       std::vector<Box> boxes) {
    std::ranges::copy(compute_glyph_boxes(text), std::back_inserter(boxes));
    if (boxes.empty() || !layout_->try_reserve(boxes)) return false;
    labels.push_back({name, boxes});
    const double size = text.font.size, extent = text.width + 2 * size;
    layout_->add(
        make_centered_box(text.glyphs.front().origin, extent, extent), [=](Canvas& canvas) {
          canvas.add_text(text).stroke(halo, 0.42 * size, 0.22).stroke(halo, 0.2 * size, 0.7);
          canvas.fill(color).stroke(color, 0.4);
        });
    return true;
  }

  Layout* layout_;
  LabelColors colors_;
  double scale_;
};

}  // namespace

std::vector<PlacedLabel> add_labels(Layout& layout, const classify::Gazetteer& gazetteer,
                                    const LabelColors& colors) {
  LabelPlacer placer(layout, colors);
  const double max_town_count =
      double(layout.full_size().cell_count()) / (pixels_per_town * layout.scale() * layout.scale());
  const auto towns = std::span(gazetteer.towns)
                         .first(std::min(gazetteer.towns.size(), std::size_t(max_town_count)));
  const auto first_small_town = std::ranges::find_if(
      towns, [](const Town& town) { return town.population < large_town_population; });
  for (const Town& town : std::span(towns.begin(), first_small_town)) placer.place_town_label(town);
  for (const Feature& feature : gazetteer.features) placer.place_feature_label(feature);
  for (const Town& town : std::span(first_small_town, towns.end())) placer.place_town_label(town);
  return std::move(placer.labels);
}

void add_start_markers(Layout& layout, const std::vector<Cell>& starts) {
  const double radius = 10 * layout.scale();
  int number = 0;
  for (const Cell cell : starts) {
    const Point center = layout.to_pixel(layout.grid().get_position(cell));
    const TextRun text = TextRun(std::to_string(++number), {FontStyle::roman, 1.4 * radius})
                             .center_at(center + Point{0, 0.46 * radius});
    const Box box = make_centered_box(center, radius + 2, radius + 2);
    layout.try_reserve({box});
    layout.add(box, [=](Canvas& canvas) {
      canvas.add_circle(center, radius)
          .stroke(rgb(0), 4, 0.45)
          .fill(rgb(0xd01c2c))
          .stroke(white, 1.6);
      canvas.add_text(text).fill(white).stroke(white, 0.6);
    });
  }
}

}  // namespace worldfarm::render
