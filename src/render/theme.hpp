// A theme renders one frame to an image. picture.cpp holds the table of themes.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frame.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::render {

struct Theme {
  std::string name;
  std::function<Image(const Frame&)> render;
  Legend legend{};
  int margin = 2;  ///< in pixels; see Frame
};

/// As `draw`, but places no symbol in `reserved_boxes`, which annotations will cover.
Image draw_with_reserved_boxes(const WorldView& world, std::string_view theme, Size full_size,
                               Box region, const std::vector<Box>& reserved_boxes);

Theme make_atlas_theme();
Theme make_satellite_theme();
Theme make_fantasy_theme();
std::vector<Theme> make_layer_themes();

}  // namespace worldfarm::render
