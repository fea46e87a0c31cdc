// The per-pixel inputs that all themes share: land and water coverage, elevation and lighting.
#pragma once

#include "frame.hpp"

namespace worldfarm::render {

/// Fractions of a pixel's area, 0 to 1. Valid except on the outermost pixels of the padded region.
struct SurfaceCoverage {
  SurfaceCoverage(const Frame& frame, const Plane& cover);
  Plane land;  ///< everything but sea
  Plane lake, salt_pan;
};

struct ShadedRelief {
  /// Where a cell spans several pixels, adds synthetic detail in proportion to the roughness and to
  /// `detail_gain`.
  ShadedRelief(const Frame& frame, const Plane& cover, float detail_gain);
  Plane height;     ///< m; about 0 at sea
  Plane depth;      ///< m; about 0 on land
  Plane detail_m;   ///< the synthetic part of `height`
  Plane roughness;  ///< about 1 in mountains, at any cell size
  Plane light;      ///< on land: -1 in full shadow, 0 on flat ground, up to 0.5
  Plane sea_light;  ///< the same on the sea floor
};

/// The minimum wavelength of synthetic detail, in cells, at any magnification.
inline constexpr float min_detail_cells = 1 / 20.0f;

/// Offsets to add to `height`, in meters, up to about `depth_m`, which must be positive.
Plane compute_gullies(const Frame& frame, const Plane& height, const Plane& depth_m);

/// The elevation difference between adjacent cells that is shaded as a 45° slope.
float compute_reference_rise_m(float cell_km);

/// The illumination of a surface with gradient (`east`, `south`), lit from the northwest.
inline float compute_hillshade(float east, float south) {
  // Gentle slopes are exaggerated most, so that lowland relief is visible.
  const float slope = exact::sqrt(east * east + south * south);
  const float exaggeration = 1.04f / exact::sqrt(exact::sqrt(slope + 0.2f));
  const float facing = (0.78f * east + 0.62f * south) * exaggeration;
  return exact::max((1 + facing) / exact::sqrt(1 + 0.6f * exact::square(slope * exaggeration)) - 1,
                    -1);
}

/// Tints shadows blue and lit slopes yellow.
constexpr Rgb apply_lighting(Rgb color, float light) {
  const Rgb shaded = mix(color, apply_tint(color, rgb(0x3c465e)), exact::max(-light, 0));
  return mix(shaded, mix(color * 1.45f, rgb(0xfff6dc), 0.25f), exact::max(light, 0));
}

/// The river coverage of each pixel. `width_scale` multiplies the line width, and `threshold_scale`
/// the minimum discharge that is drawn.
Plane rasterize_rivers(const Frame& frame, const Plane& cover, float width_scale,
                       float threshold_scale = 1);
/// As `rasterize_rivers`, for only the rivers of the Freeciv scenario.
Plane rasterize_game_rivers(const Frame& frame, const Plane& cover);

/// `cover` is a Cover value as WorldView::read returns it. The range is inclusive.
constexpr bool is_cover_in_range(float cover, Cover first, Cover last) {
  return (cover >= float(first)) & (cover <= float(last));
}
constexpr bool is_sea_cover(float cover) {
  return is_cover_in_range(cover, Cover::ocean, Cover::inland_sea);
}
constexpr bool is_water_cover(float cover) {
  return is_cover_in_range(cover, Cover::ocean, Cover::salt_lake);
}

}  // namespace worldfarm::render
