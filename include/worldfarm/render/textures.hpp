// Unlit textures for 3-D tools.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "worldfarm/render/image.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::render {

inline constexpr std::array<std::string_view, 6> material_names{"water", "snow",   "rock",
                                                                "sand",  "forest", "grass"};

struct Textures {
  Image color;   ///< the satellite style, unshaded
  Image normal;  ///< in tangent space, with red to the right and green up the map, as in OpenGL
  /// One row-major plane per material. The weights of a pixel sum to 255.
  std::array<std::vector<std::uint8_t>, material_names.size()> weights;
};

/// `full_size` and `region` are as for `draw`.
Textures draw_textures(const WorldView& world, Size full_size, Box region);

}  // namespace worldfarm::render
