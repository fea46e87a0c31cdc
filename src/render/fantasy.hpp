// The colors and terrain symbols of the fantasy style.
#pragma once

#include <cstdint>

#include "canvas.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::render {

inline constexpr Rgb parchment = rgb(0xf0e2bd), sepia = rgb(0x3b2a1a), red_ink = rgb(0x9a2f1e);

enum class Symbol : std::uint8_t {
  mountain,
  volcano,
  hill,
  broadleaf,
  conifer,
  palm,
  marsh,
  dune,
  grass
};

struct SymbolInstance {
  Symbol symbol;
  Point anchor;  ///< the center of its base, in pixels
  double size;   ///< about half its width, in pixels
  Rgb background;
  Random random;
};

void draw_symbol(Canvas& canvas, const SymbolInstance& instance);

}  // namespace worldfarm::render
