// The fantasy style: tints on parchment, outlined coasts with offshore ripples, and terrain
// symbols. Symbols have a fixed size in pixels, so a larger image has more of them.
#include "fantasy.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "layout.hpp"
#include "surface.hpp"
#include "theme.hpp"

namespace worldfarm::render {
namespace {

using exact::ramp;

/// The maximum distance of a ripple from the shore, of a symbol's pixels from its anchor, and of
/// the search for water around an anchor.
constexpr int max_ripple_pixels = 22, max_symbol_pixels = 32, max_water_distance_pixels = 10;
constexpr Rgb open_sea_color = rgb(0xbfcdbf), shallow_sea_color = rgb(0x8fb0ab),
              river_ink = rgb(0x35565e);

/// The distance to the nearest pixel with `fraction` above 0.5, clamped to `max_distance`. This is
/// the separable Euclidean distance transform: a vertical pass, then a horizontal one.
Plane compute_distance_field(const Plane& fraction, int max_distance) {
  const Box box = fraction.box();
  const auto max_squared = float(max_distance * max_distance);
  Plane squared_distances = compute_plane(
      box, [&, max_squared](int x, int y) { return fraction(x, y) > 0.5f ? 0 : max_squared; });
  for (const bool is_vertical_pass : {true, false}) {
    Plane minima(box, max_squared);
    for_rows_simd(box, [&](int y) {
      float* out = minima.row(y);
      for (int step = -max_distance; step <= max_distance; ++step) {
        const int dx = is_vertical_pass ? 0 : step, row = is_vertical_pass ? y + step : y;
        if (row < box.y || row >= box.bottom()) continue;
        const float* in = squared_distances.row(row);
        const int end = std::min(box.width, box.width - dx);
#pragma omp simd
        for (int i = std::max(0, -dx); i < end; ++i) {
          out[i] = exact::min(out[i], in[i + dx] + float(step * step));
        }
      }
    });
    squared_distances = std::move(minima);
  }
  return compute_plane(box, [&](int x, int y) { return exact::sqrt(squared_distances(x, y)); });
}

/// A 3x3 binomial filter.
Plane blur_pixels(const Plane& plane) {
  return compute_plane(plane.box(), [&](int x, int y) {
    const auto blur_row = [&](int row) {
      return plane(x - 1, row) + 2 * plane(x, row) + plane(x + 1, row);
    };
    return (blur_row(y - 1) + 2 * blur_row(y) + blur_row(y + 1)) / 16;
  });
}

/// The fraction of the area around each pixel whose terrain is one of `terrain_types`.
Plane compute_terrain_fraction(const Frame& frame, const Plane& terrain,
                               std::initializer_list<Terrain> terrain_types) {
  int terrain_mask = 0;
  for (const Terrain terrain_type : terrain_types) terrain_mask |= 1 << int(terrain_type);
  Plane fraction = compute_plane(frame.cell_box(), [&, terrain_mask](int x, int y) {
    return float(terrain_mask >> int(terrain(x, y)) & 1);
  });
  // A symbol that spans several cells must represent their majority.
  if (frame.cell_pixels() < 7) {
    fraction = frame.average_neighbors(frame.average_neighbors(fraction));
  }
  return frame.interpolate(fraction);
}

struct FantasyPlanes {
  FantasyPlanes(const Frame& frame, const Plane& cover, const Plane& terrain)
      : coverage(frame, cover),
        river(rasterize_rivers(frame, cover, 2, 3.6f)),
        height(frame.interpolate(frame.read(Layer::elevation))),
        summer(frame.interpolate(frame.read(Layer::summer_temperature))),
        temperature(frame.interpolate(frame.read(Layer::temperature))),
        stain_noise(frame.generate_noise("stains", 420, 12, 0.66f)),
        grain_noise(frame.generate_noise("grain", 4.5, 0, 0.9f)),
        clearing_noise(frame.generate_noise("glades", 70, 25, 0.6f)) {
    using enum Terrain;
    mountain_fraction = compute_terrain_fraction(frame, terrain, {mountains, volcano});
    volcano_fraction = compute_terrain_fraction(frame, terrain, {volcano});
    hill_fraction = compute_terrain_fraction(
        frame, terrain,
        {hills, glacier_hills, tundra_hills, desert_hills, forest_hills, jungle_hills});
    forest_fraction =
        compute_terrain_fraction(frame, terrain, {forest, jungle, forest_hills, jungle_hills});
    desert_fraction = compute_terrain_fraction(frame, terrain, {desert, desert_hills});
    swamp_fraction = compute_terrain_fraction(frame, terrain, {swamp});
    grass_fraction = compute_terrain_fraction(frame, terrain, {grassland, swamp});
    const Plane land = compute_plane(frame.padded_region(), [&](int x, int y) {
      return coverage.land(x, y) * (1 - coverage.lake(x, y));
    });
    dry_land = blur_pixels(land);
    nearby_dry_land = blur_pixels(blur_pixels(blur_pixels(dry_land)));
    land_distance = blur_pixels(compute_distance_field(land, max_ripple_pixels));
    water_distance = compute_distance_field(
        compute_plane(frame.padded_region(),
                      [&](int x, int y) { return exact::max(1 - land(x, y), river(x, y)); }),
        max_water_distance_pixels);
  }

  SurfaceCoverage coverage;
  Plane river, height, summer, temperature, stain_noise, grain_noise, clearing_noise;
  Plane mountain_fraction, volcano_fraction, hill_fraction, forest_fraction, desert_fraction,
      swamp_fraction, grass_fraction;
  Plane dry_land, land_distance;
  Plane nearby_dry_land;  ///< the fraction of dry land within a few pixels
  Plane water_distance;   ///< in pixels, to the nearest sea, lake or river
};

inline Rgb shade_ground(const FantasyPlanes& planes, int x, int y) {
  Rgb color = mix(parchment, rgb(0xd3d29c), 0.55f * ramp(planes.grass_fraction(x, y), 0, 0.8f));
  color = mix(color, rgb(0xbcc48e), 0.75f * ramp(planes.forest_fraction(x, y), 0.1f, 0.8f));
  color = mix(color, rgb(0xecce92), 0.7f * ramp(planes.desert_fraction(x, y), 0.1f, 0.9f));
  color = mix(
      color, rgb(0xd8c098),
      0.6f * ramp(planes.mountain_fraction(x, y) + 0.5f * planes.hill_fraction(x, y), 0.1f, 0.9f));
  const float snow_fraction =
      exact::max(ramp(planes.summer(x, y), 6, 0), planes.coverage.salt_pan(x, y));
  return mix(color, rgb(0xf8f3e4), 0.9f * snow_fraction);
}

inline Rgb shade_fantasy_sea(const FantasyPlanes& planes, int x, int y) {
  const float shore_distance = planes.land_distance(x, y);
  const auto ripple = [shore_distance](float radius) {
    return exact::max(1 - exact::abs(shore_distance - radius) / 0.9f, 0);
  };
  const float ripples =
      0.6f * ripple(4.5f) + 0.45f * ripple(8.5f) + 0.3f * ripple(13.5f) + 0.17f * ripple(19.5f);
  const Rgb base_color =
      mix(open_sea_color, rgb(0xe9e8d8), 0.75f * ramp(planes.temperature(x, y), -6, -13));
  const Rgb tinted_color = mix(base_color, shallow_sea_color,
                               0.8f * exact::square(ramp(shore_distance, max_ripple_pixels, 0)));
  return mix(tinted_color, river_ink, ripples * (0.9f + 0.4f * planes.grain_noise(x, y)));
}

Image render_background(const Frame& frame, const FantasyPlanes& planes) {
  return shade_pixels(frame.region(), [&](int x, int y) {
    const float dry_land = planes.dry_land(x, y), stain_noise = planes.stain_noise(x, y);
    Rgb land = mix(shade_ground(planes, x, y), rgb(0xc9a970),
                   0.22f * ramp(planes.water_distance(x, y), 7, 0));
    land = mix(land, river_ink, 0.9f * planes.river(x, y));
    Rgb color = mix(shade_fantasy_sea(planes, x, y), land, ramp(dry_land, 0.4f, 0.6f));
    // The two outlines of a narrow fjord would merge, so it takes the color of a river.
    const float fjord_weight = ramp(planes.nearby_dry_land(x, y) - dry_land, 0.05f, 0.2f) *
                               ramp(planes.nearby_dry_land(x, y), 0.45f, 0.6f);
    color = mix(color, mix(sepia, mix(river_ink, shallow_sea_color, 0.4f), fjord_weight),
                0.95f * ramp(exact::abs(dry_land - 0.5f), 0.46f, 0.14f));
    color =
        mix(color, apply_tint(color, rgb(0xdcc096)), 0.12f + ramp(stain_noise, -0.7f, 2.2f) * 0.5f);
    return color * (1.02f + 0.02f * planes.grain_noise(x, y));
  });
}

/// Calls `visit` for one jittered point per cell of a staggered lattice fixed to the full image.
template <class Visitor>
void for_each_jittered_point(const Frame& frame, std::string_view purpose, Point pitch,
                             const Visitor& visit) {
  const Box box = frame.region().expand(max_symbol_pixels, max_symbol_pixels);
  const Random lattice_random(0, purpose);
  for (int row = int(std::floor(box.y / pitch.y)) - 1; row * pitch.y < box.bottom() + pitch.y;
       ++row) {
    for (int column = int(std::floor(box.x / pitch.x)) - 1;
         column * pitch.x < box.right() + pitch.x; ++column) {
      const Random random = lattice_random.derive_stream(row).derive_stream(column);
      const Point anchor{(column + 0.5 * (row & 1) + random.uniform(-1, -0.4f, 0.4f)) * pitch.x,
                         (row + random.uniform(-2, -0.45f, 0.45f)) * pitch.y};
      const Cell pixel{int(std::floor(anchor.x)), int(std::floor(anchor.y))};
      if (box.contains(pixel)) visit(anchor, pixel, random);
    }
  }
}

std::vector<SymbolInstance> place_symbols(const Frame& frame, const FantasyPlanes& planes) {
  std::vector<SymbolInstance> instances;
  const auto add_symbol = [&](Symbol symbol, Point anchor, Cell pixel, double size, Random random) {
    const Box footprint = make_centered_box(anchor, 0.55 * size, 0.45 * size + 1);
    if (std::ranges::any_of(frame.reserved_boxes,
                            [&](const Box& box) { return !box.intersect(footprint).empty(); })) {
      return;
    }
    // Center the symbol on the sampled point.
    instances.push_back({symbol, anchor + Point{0, 0.5 * size}, size,
                         shade_ground(planes, pixel.x, pixel.y) * 0.97f, random});
  };
  constexpr float mountain_threshold = 0.4f, hill_threshold = 0.5f;
  const auto get_ruggedness = [&](Cell pixel) {
    return planes.mountain_fraction[pixel] + 0.25f * planes.hill_fraction[pixel];
  };
  for_each_jittered_point(
      frame, "mountains", {17, 10}, [&](Point anchor, Cell pixel, Random random) {
        if (get_ruggedness(pixel) < mountain_threshold || planes.water_distance[pixel] < 3) return;
        const double size =
            (8.5 + 7.5 * ramp(planes.height[pixel], 800, 4500)) * random.uniform(-3, 0.7f, 1.2f);
        const bool is_volcano = planes.volcano_fraction[pixel] > 0.3f;
        add_symbol(is_volcano ? Symbol::volcano : Symbol::mountain, anchor, pixel,
                   std::min(size, 3 + 1.3 * planes.water_distance[pixel]), random);
      });
  for_each_jittered_point(frame, "hills", {19, 12}, [&](Point anchor, Cell pixel, Random random) {
    if (get_ruggedness(pixel) >= mountain_threshold ||
        planes.hill_fraction[pixel] + planes.mountain_fraction[pixel] < hill_threshold ||
        planes.water_distance[pixel] < 4.5f) {
      return;
    }
    add_symbol(Symbol::hill, anchor, pixel, random.uniform(-3, 5, 7.5f), random);
  });
  const auto is_lowland = [&](Cell pixel) {
    return planes.mountain_fraction[pixel] < 0.2f &&
           planes.hill_fraction[pixel] + planes.mountain_fraction[pixel] < hill_threshold;
  };
  for_each_jittered_point(frame, "trees", {7, 5.5}, [&](Point anchor, Cell pixel, Random random) {
    if (planes.forest_fraction[pixel] + 0.3f * planes.clearing_noise[pixel] < 0.55f ||
        planes.forest_fraction[pixel] < 0.3f || planes.water_distance[pixel] < 4 ||
        !is_lowland(pixel)) {
      return;
    }
    const float temperature_c = planes.temperature[pixel] + random.uniform(-4, -3, 3);
    const Symbol tree = temperature_c < 7                              ? Symbol::conifer
                        : temperature_c > 22 && random.unit(-5) < 0.3f ? Symbol::palm
                                                                       : Symbol::broadleaf;
    add_symbol(tree, anchor + Point{0, 2}, pixel, random.uniform(-3, 2.9f, 3.7f), random);
  });
  for_each_jittered_point(
      frame, "open ground", {19, 12}, [&](Point anchor, Cell pixel, Random random) {
        if (planes.water_distance[pixel] < 6 || !is_lowland(pixel) ||
            planes.forest_fraction[pixel] > 0.4f) {
          return;
        }
        const float chance = random.unit(-3);
        if (planes.swamp_fraction[pixel] > 0.35f) {
          add_symbol(Symbol::marsh, anchor, pixel, 4.5, random);
        } else if (planes.desert_fraction[pixel] > 0.6f &&
                   chance < 0.4f + 0.4f * planes.clearing_noise[pixel]) {
          add_symbol(Symbol::dune, anchor, pixel, random.uniform(-4, 5, 8), random);
        } else if (planes.grass_fraction[pixel] > 0.4f && chance < 0.45f) {
          add_symbol(Symbol::grass, anchor, pixel, 3.5, random);
        }
      });
  std::ranges::stable_sort(instances, {},
                           [](const SymbolInstance& instance) { return instance.anchor.y; });
  return instances;
}

Image render_fantasy(const Frame& frame) {
  const FantasyPlanes planes(frame, frame.read(Layer::cover), frame.read(Layer::terrain));
  Image image = render_background(frame, planes);
  Canvas::draw_on(image, frame.region(), [&](Canvas& canvas) {
    for (const SymbolInstance& instance : place_symbols(frame, planes)) {
      draw_symbol(canvas, instance);
    }
  });
  return image;
}

}  // namespace

Theme make_fantasy_theme() {
  return {"fantasy", render_fantasy, {}, max_symbol_pixels + max_water_distance_pixels + 2};
}

}  // namespace worldfarm::render
