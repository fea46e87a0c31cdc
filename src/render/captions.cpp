// Legends and contact sheets.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "canvas.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::render {
namespace {

constexpr Rgb background_color = rgb(0xfbfaf6), caption_color = rgb(0x22262a);

Rgb to_rgb(Color c) { return {float(c.red), float(c.green), float(c.blue)}; }

/// Shapes the text at font size `size`, reduced if necessary to fit in `width`.
TextRun fit_text(const std::string& caption_text, double size, double width) {
  const double width_em = std::max(TextRun(caption_text, {FontStyle::roman, 1}).width, 1.0);
  return {caption_text, {FontStyle::roman, std::max(1.0, std::min(size, width / width_em))}};
}

void draw_color_scale(Canvas& canvas, const std::vector<LegendEntry>& entries, Point corner,
                      Point size) {
  const double step = size.x / double(entries.size() - 1);
  for (int x = 0; x < size.x; ++x) {
    const auto i = std::size_t(x / step);
    canvas.add_rectangle(corner + Point{double(x), 0}, {1, size.y})
        .fill(mix(to_rgb(entries[i].color), to_rgb(entries[i + 1].color),
                  float(x / step - double(i))));
  }
  canvas.add_rectangle(corner, size).stroke(caption_color, 0.8);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Point tick = corner + Point{double(i) * step, size.y};
    canvas.add_polyline({tick, tick + Point{0, size.y / 4}}).stroke(caption_color, 0.8);
    canvas
        .add_text(
            fit_text(entries[i].label, size.y, 0.9 * step).center_at(tick + Point{0, 1.2 * size.y}))
        .fill(caption_color);
  }
}

}  // namespace

Image draw_legend(const Legend& legend, int width) {
  const int size = std::clamp(width / 75, 13, 160), margin = std::min(2 * size, width / 10);
  const int content_width = width - 2 * margin, top = 5 * size / 2, line_height = 3 * size / 2;
  double max_label_width = 0;
  for (const LegendEntry& entry : legend.entries) {
    max_label_width =
        std::max(max_label_width, TextRun(entry.label, {FontStyle::roman, double(size)}).width);
  }
  const int column_width = int(max_label_width) + 3 * size,
            column_count = std::max(1, content_width / column_width);
  const int count = int(legend.entries.size());
  const int row_count = legend.is_continuous ? 2 : (count + column_count - 1) / column_count;
  Image image = make_filled_image({width, top + row_count * line_height + size / 2},
                                  to_color(background_color));
  Canvas::draw_on(image, {0, 0, image.width, image.height}, [&](Canvas& canvas) {
    canvas
        .add_text(fit_text(legend.title, 1.25 * size, content_width)
                      .translate({double(margin), 1.75 * size}))
        .fill(caption_color);
    if (legend.is_continuous) {
      return draw_color_scale(canvas, legend.entries, {double(margin), double(top)},
                              {double(content_width), double(size)});
    }
    for (int i = 0; i < count; ++i) {
      const int row = i / column_count;
      const Point corner{double(margin + i % column_count * column_width),
                         double(top + row * line_height)};
      canvas.add_rectangle(corner, {1.4 * size, 1.0 * size})
          .fill(to_rgb(legend.entries[i].color))
          .stroke(caption_color, 0.6);
      canvas
          .add_text(TextRun(legend.entries[i].label, {FontStyle::roman, double(size)})
                        .translate(corner + Point{1.8 * size, 0.8 * size}))
          .fill(caption_color);
    }
  });
  return image;
}

Image draw_contact_sheet(const std::vector<CaptionedImage>& images) {
  constexpr int gap = 10, caption_height = 20, font_size = 15, min_slot_width = 96;
  Size slot{min_slot_width, 0};
  for (const CaptionedImage& item : images) {
    slot = {std::max(slot.width, item.image.width), std::max(slot.height, item.image.height)};
  }
  const Size pitch{slot.width + gap, slot.height + caption_height + gap};
  const int count = std::max(1, int(images.size()));
  // The column count that gives an aspect ratio closest to 3:2.
  const int column_count =
      std::clamp(int(std::ceil(std::sqrt(1.5 * count * pitch.height / pitch.width))), 1, count);
  Image sheet = make_filled_image({gap + column_count * pitch.width,
                                   gap + (count + column_count - 1) / column_count * pitch.height},
                                  to_color(background_color));
  for (int i = 0; i < int(images.size()); ++i) {
    const auto& [image, caption] = images[i];
    const int x = gap + i % column_count * pitch.width, y = gap + i / column_count * pitch.height;
    Image label = make_filled_image({slot.width, caption_height}, to_color(background_color));
    Canvas::draw_on(label, {0, 0, label.width, label.height},
                    [&, caption_text = caption](Canvas& canvas) {
                      canvas
                          .add_text(fit_text(caption_text, font_size, slot.width)
                                        .center_at({slot.width / 2.0, font_size}))
                          .fill(caption_color)
                          .stroke(caption_color, 0.25);
                    });
    blit(sheet, image, x + (slot.width - image.width) / 2, y + slot.height - image.height);
    blit(sheet, label, x, y + slot.height);
  }
  return sheet;
}

}  // namespace worldfarm::render
