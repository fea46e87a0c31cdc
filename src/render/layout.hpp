// Places labels and decorations on an image without overlap.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "canvas.hpp"
#include "worldfarm/render/sheet.hpp"

namespace worldfarm::render {

class Layout {
 public:
  Layout(const WorldView& world, Size full_size);

  const Grid& grid() const { return grid_; }
  Size full_size() const { return full_size_; }
  /// The scale factor of annotations: 1 at 2048 pixels, and growing as the square root of the size.
  double scale() const { return scale_; }
  Point to_pixel(Point position) const;
  /// The fraction of `box` that is land, from a low-resolution mask.
  double estimate_land_fraction(Box box) const;

  /// Reserves all the boxes if each is free and inside the image; otherwise reserves none.
  bool try_reserve(const std::vector<Box>& boxes);
  bool is_free(Box box) const;
  const std::vector<Box>& reserved_boxes() const { return reserved_boxes_; }
  /// Sets the minimum distance of later reservations from the image's edges.
  void set_margin(int pixels) { margin_ = pixels; }

  /// `draw` must stay within `bounds`. Elements are drawn in insertion order.
  void add(Box bounds, std::function<void(Canvas&)> draw);
  void draw_on(Image& image, Box region) const;

 private:
  struct Element {
    Box bounds;
    std::function<void(Canvas&)> draw;
  };
  Grid grid_;
  Size full_size_;
  double scale_;
  int margin_ = 2;
  Plane land_mask_;
  std::vector<Box> reserved_boxes_;
  std::vector<Element> elements_;
};

Box make_centered_box(Point center, double half_width, double half_height);

struct LabelColors {
  Rgb land, sea, river, halo, sea_halo, town;
};

/// Returns the labels that could be placed.
std::vector<PlacedLabel> add_labels(Layout& layout, const classify::Gazetteer& gazetteer,
                                    const LabelColors& colors);
void add_start_markers(Layout& layout, const std::vector<Cell>& starts);
/// The fantasy style's border.
void add_border(Layout& layout);
/// The fantasy style's title, scale bar and compass rose.
void add_decorations(Layout& layout, const std::string& title);

}  // namespace worldfarm::render
