#include "worldfarm/render/sheet.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "fantasy.hpp"
#include "layout.hpp"
#include "theme.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::render {
namespace {

LabelColors get_label_colors(std::string_view style) {
  if (style == "fantasy") {
    return {sepia, rgb(0x2c4a52), rgb(0x24505e), parchment, rgb(0xbcc6b4), red_ink};
  }
  if (style == "satellite") {
    return {white, rgb(0xa9c8e6), rgb(0xbfe0f5), rgb(0x141c18), rgb(0x0a234a), rgb(0xffc64a)};
  }
  return {rgb(0x221e1a), rgb(0xd5e8f7), rgb(0x14477e), rgb(0xf3f1df), rgb(0x245a94), rgb(0xd0342c)};
}

}  // namespace

bool can_render_text(const std::string& title) { return TextRun(title, {}).has_all_glyphs; }

Sheet::Sheet(const WorldView& world, std::string style, Size full_size,
             const Annotations& annotations)
    : world_(&world), style_(std::move(style)), full_size_(full_size) {
  if (!annotations.places && annotations.starts.empty()) return;
  layout_ = std::make_unique<Layout>(world, full_size);
  const bool has_decorations = style_ == "fantasy" && annotations.places;
  if (has_decorations) add_border(*layout_);
  add_start_markers(*layout_, annotations.starts);
  if (has_decorations) add_decorations(*layout_, annotations.title);
  if (annotations.places) {
    labels_ = add_labels(*layout_, *annotations.places, get_label_colors(style_));
  }
}

Sheet::~Sheet() = default;

Image Sheet::draw(Box region) const {
  if (!layout_) return render::draw(*world_, style_, full_size_, region);
  Image image =
      draw_with_reserved_boxes(*world_, style_, full_size_, region, layout_->reserved_boxes());
  layout_->draw_on(image, region);
  return image;
}

}  // namespace worldfarm::render
