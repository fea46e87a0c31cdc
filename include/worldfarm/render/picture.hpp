// Renders a world in its topology's true aspect ratio. All functions are thread-safe.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/render/image.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::render {

/// A theme is a map style (atlas, satellite, fantasy) or a data layer (relief, plates, temperature,
/// rain, koppen, basins, terrain, ...). The styles are listed first.
std::vector<std::string> get_theme_names();

/// Renders the pixels `region` of an image that shows the entire map at `full_size`, without
/// labels. If the view has overviews, time and memory are proportional to `region`.
Image draw(const WorldView& world, std::string_view theme, Size full_size, Box region);

/// The image size with the map's aspect ratio and `long_side_pixels` on its longer side.
Size compute_image_size(const Grid& grid, int long_side_pixels);
/// Magnifies small maps, and limits large ones to 4096 pixels.
Size get_default_image_size(const Grid& grid);
/// Splits `region` into full-width strips of a few megabytes each, from top to bottom.
std::vector<Box> split_into_strips(Box region, std::string_view theme = "atlas");

struct LegendEntry {
  Color color;
  std::string label;
};
struct Legend {
  std::string title;
  bool is_continuous = false;  ///< a color scale, as opposed to a list of classes
  std::vector<LegendEntry> entries{};
};
/// The legend of a map style has no title and no entries.
Legend get_legend(std::string_view theme);
/// Renders a legend to append below an image of this width.
Image draw_legend(const Legend& legend, int width);
std::vector<LegendEntry> get_legend_entries(std::string_view theme);

/// Renders shaded elevations at one pixel per cell, for previews of a running simulation.
Image draw_heights(const Field<float>& heights);

struct CaptionedImage {
  Image image;
  std::string caption;
};
Image draw_contact_sheet(const std::vector<CaptionedImage>& images);

}  // namespace worldfarm::render
