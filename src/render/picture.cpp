#include "worldfarm/render/picture.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "surface.hpp"
#include "theme.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::render {
namespace {

constexpr int target_strip_pixel_count = 1 << 17, min_strip_row_count = 64,
              max_strip_row_count = 256;
constexpr int max_default_cell_pixels = 14, max_magnified_pixels = 2048, max_default_pixels = 4096;

const std::vector<Theme>& get_themes() {
  static const std::vector<Theme> themes = [] {
    std::vector<Theme> all = make_layer_themes();
    all.insert(all.begin(), {make_atlas_theme(), make_satellite_theme(), make_fantasy_theme()});
    return all;
  }();
  return themes;
}

const Theme& find_theme(std::string_view name) {
  const auto match = std::ranges::find(get_themes(), name, &Theme::name);
  if (match != get_themes().end()) return *match;
  throw UsageError(std::format("there is no style or layer named \"{}\"; use one of {}", name,
                               text::join(get_theme_names(), ", ")));
}

}  // namespace

std::vector<std::string> get_theme_names() {
  return get_themes() | std::views::transform(&Theme::name) | std::ranges::to<std::vector>();
}

std::vector<Box> split_into_strips(Box region, std::string_view theme) {
  // Each strip recomputes its margin, so a theme with a wide margin gets taller strips.
  constexpr int margins_per_strip = 16;
  const int target_row_count = std::max(target_strip_pixel_count / std::max(region.width, 1),
                                        margins_per_strip * find_theme(theme).margin);
  const int row_count = std::clamp(target_row_count, min_strip_row_count, max_strip_row_count);
  std::vector<Box> strips;
  for (int y = region.y; y < region.bottom(); y += row_count) {
    strips.push_back(region.intersect({region.x, y, region.width, row_count}));
  }
  return strips;
}

Image draw_with_reserved_boxes(const WorldView& world, std::string_view theme, Size full_size,
                               Box region, const std::vector<Box>& reserved_boxes) {
  const Theme& selected = find_theme(theme);
  if (region.empty() || full_size.width < 1 || full_size.height < 1) return {};
  Image image = make_filled_image({region.width, region.height});
  for (const Box block : split_into_blocks(region)) {
    Frame frame(world, full_size, block, selected.margin);
    std::ranges::copy_if(
        reserved_boxes, std::back_inserter(frame.reserved_boxes), [&](const Box& box) {
          return !box.intersect(frame.padded_region().expand(selected.margin, selected.margin))
                      .empty();
        });
    blit(image, selected.render(frame), block.x - region.x, block.y - region.y);
  }
  return image;
}

Image draw(const WorldView& world, std::string_view theme, Size full_size, Box region) {
  return draw_with_reserved_boxes(world, theme, full_size, region, {});
}

Size compute_image_size(const Grid& grid, int long_side_pixels) {
  const Point extent = grid.extent();
  const double scale = long_side_pixels / std::max(extent.x, extent.y);
  return {std::max(1, int(std::lround(extent.x * scale))),
          std::max(1, int(std::lround(extent.y * scale)))};
}

Size get_default_image_size(const Grid& grid) {
  const Point extent = grid.extent();
  const auto long_side_cells = int(std::lround(std::max(extent.x, extent.y)));
  const int magnified = std::min(long_side_cells * max_default_cell_pixels, max_magnified_pixels);
  return compute_image_size(grid, std::clamp(long_side_cells, magnified, max_default_pixels));
}

Legend get_legend(std::string_view theme) { return find_theme(theme).legend; }

std::vector<LegendEntry> get_legend_entries(std::string_view theme) {
  return get_legend(theme).entries;
}

Image draw_heights(const Field<float>& heights) {
  static constexpr ColorRamp<4> sea{
      {{-6500, rgb(0x163c70)}, {-3500, rgb(0x28609a)}, {-700, rgb(0x4a94c2)}, {0, rgb(0x80c2d6)}}};
  static constexpr ColorRamp<5> land{{{0, rgb(0x5f9a55)},
                                      {600, rgb(0xa3b470)},
                                      {1500, rgb(0xcdb67e)},
                                      {3000, rgb(0x9c7f60)},
                                      {5000, rgb(0xf1f1f1)}}};
  const Box box = heights.box();
  const auto cell_km =
      float(std::sqrt(planet_area_km2 / double(std::max<std::int64_t>(box.cell_count(), 1))));
  const float scale = 0.5f / compute_reference_rise_m(cell_km);
  Image image = make_filled_image({box.width, box.height});
  for_cells(box, [&](int x, int y) {
    const float east =
        heights(std::min(x + 1, box.right() - 1), y) - heights(std::max(x - 1, box.x), y);
    const float south =
        heights(x, std::min(y + 1, box.bottom() - 1)) - heights(x, std::max(y - 1, box.y));
    const float height = heights(x, y), light = compute_hillshade(scale * east, scale * south);
    image.at(x - box.x, y - box.y) =
        to_color(height < 0 ? sample_ramp(sea, height) * (1 + 0.25f * light)
                            : apply_lighting(sample_ramp(land, height), light));
  });
  return image;
}

}  // namespace worldfarm::render
