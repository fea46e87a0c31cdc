#include "layout.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "surface.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::render {
namespace {

constexpr int land_mask_pixels = 256;

Plane make_land_mask(const WorldView& world) {
  const Size size = compute_image_size(world.grid(), land_mask_pixels);
  const Frame frame(world, size, {0, 0, size.width, size.height}, 0);
  const Plane cover = frame.read(Layer::cover);
  return frame.interpolate(compute_plane(
      frame.cell_box(), [&](int x, int y) { return is_sea_cover(cover(x, y)) ? 0.0f : 1.0f; }));
}

}  // namespace

Box make_centered_box(Point center, double half_width, double half_height) {
  const int left = int(std::floor(center.x - half_width)),
            top = int(std::floor(center.y - half_height));
  return {left, top, int(std::ceil(center.x + half_width)) - left,
          int(std::ceil(center.y + half_height)) - top};
}

Layout::Layout(const WorldView& world, Size full_size)
    : grid_(world.grid()),
      full_size_(full_size),
      scale_(std::max(0.8, std::sqrt(std::max(full_size.width, full_size.height) / 2048.0))),
      land_mask_(make_land_mask(world)) {}

Point Layout::to_pixel(Point position) const {
  const Point extent = grid_.extent();
  return {position.x / extent.x * full_size_.width, position.y / extent.y * full_size_.height};
}

double Layout::estimate_land_fraction(Box box) const {
  const double mask_scale =
      double(land_mask_pixels) / std::max(full_size_.width, full_size_.height);
  const Box mask_box = Box{int(box.x * mask_scale), int(box.y * mask_scale),
                           int(box.width * mask_scale) + 1, int(box.height * mask_scale) + 1}
                           .intersect(land_mask_.box());
  double land = 0;
  for_cells_serial(mask_box, [&](int x, int y) { land += exact::clamp(land_mask_(x, y), 0, 1); });
  return mask_box.empty() ? 0 : land / double(mask_box.cell_count());
}

bool Layout::is_free(Box box) const {
  const Box usable_box = Box{0, 0, full_size_.width, full_size_.height}.expand(-margin_, -margin_);
  return usable_box.intersect(box) == box &&
         std::ranges::all_of(reserved_boxes_,
                             [&](const Box& other) { return box.intersect(other).empty(); });
}

bool Layout::try_reserve(const std::vector<Box>& boxes) {
  if (!std::ranges::all_of(boxes, [&](const Box& box) { return is_free(box); })) return false;
  reserved_boxes_.insert(reserved_boxes_.end(), boxes.begin(), boxes.end());
  return true;
}

void Layout::add(Box bounds, std::function<void(Canvas&)> draw) {
  elements_.push_back({bounds, std::move(draw)});
}

void Layout::draw_on(Image& image, Box region) const {
  Canvas::draw_on(image, region, [&](Canvas& canvas) {
    for (const Element& element : elements_) {
      if (!element.bounds.intersect(region).empty()) element.draw(canvas);
    }
  });
}

}  // namespace worldfarm::render
