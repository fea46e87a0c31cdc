// The data layers: one scalar or categorical field over shaded relief, with the coastline.
#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "surface.hpp"
#include "theme.hpp"
#include "worldfarm/classify/flow_network.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::render {
namespace {

constexpr Rgb blank_sea_color = rgb(0xd3e2ec), coastline_color = rgb(0x22303a);
constexpr Rgb river_color = rgb(0x1f5fa8), sea_tint = rgb(0xd8e2f0);

// clang-format off
constexpr ColorRamp<13> elevation_ramp_m{{
    {-8000, rgb(0x12305e)}, {-5000, rgb(0x2a5f9e)}, {-3000, rgb(0x4f8fc4)}, {-1000, rgb(0x86bbde)},
    {-200, rgb(0xb0d8ee)}, {-1, rgb(0xcfeaf6)}, {0, rgb(0x6fa56f)}, {200, rgb(0x9cbf7f)},
    {600, rgb(0xdcd9a0)}, {1200, rgb(0xd9b77a)}, {2200, rgb(0xb5834f)}, {3500, rgb(0x94756a)},
    {5500, rgb(0xf4f1ee)}}};
constexpr ColorRamp<9> temperature_ramp_c{{
    {-40, rgb(0x3b2a6b)}, {-30, rgb(0x3d4f9f)}, {-20, rgb(0x4f84c0)}, {-10, rgb(0x8fbfdc)},
    {0, rgb(0xe4f0f0)}, {10, rgb(0xfae5a0)}, {20, rgb(0xf5a860)}, {30, rgb(0xd8503a)},
    {40, rgb(0x861a2c)}}};
constexpr ColorRamp<8> rain_ramp_mm{{
    {0, rgb(0xb98548)}, {125, rgb(0xdcbb7c)}, {250, rgb(0xf1e5b4)}, {500, rgb(0xc9e3ae)},
    {1000, rgb(0x77c4ae)}, {1500, rgb(0x3a9cbb)}, {2500, rgb(0x2660a8)}, {4000, rgb(0x262a72)}}};

// Indexed by each enum. The Köppen groups have their conventional hues: A blue, B red, C green.
constexpr std::array<std::uint32_t, koppen_names.size()> koppen_colors{
    0xd3e2ec, 0x1c3fc4, 0x2a7be0, 0x8cc8f2, 0x58aaee, 0xf0a233, 0xf7d878, 0xe2432f, 0xf29a94,
    0xc0ea62, 0x66cf55, 0x37a338, 0xf3ee4a, 0xc6c32c, 0x93932a, 0xa0eaaa, 0x64bd80, 0x358c55,
    0x52e0e0, 0x42b9d2, 0x1d7f86, 0x14505f, 0xe65fdc, 0xb83cb8, 0x8f4396, 0x96709c, 0xb0b4f5,
    0x7582d8, 0x5354ac, 0x3b2382, 0xf2f2f2, 0xa9a9a9};
constexpr std::array<std::uint32_t, terrain_names.size()> terrain_colors{
    0x23548f, 0x4a8fc4, 0x62b0d8, 0xf2f5f7, 0xb2b5a0, 0xecd79c, 0xc9c26e, 0x84bb58, 0x3b7f45,
    0x17603a, 0x5c8f80, 0xa38a58, 0x6f5a4c, 0x222222, 0xcbd3dc, 0x8f917e, 0xcda56a, 0x55703a,
    0x34552a, 0xbfa847, 0xc2402a, 0x9db9d6, 0xbdd6e8, 0xcbe6f0};
constexpr std::array<std::uint32_t, landform_names.size()> landform_colors{
    0xe6e1d3, 0xb5532a, 0xc9a36a, 0xe0262b, 0x9a4fb0, 0x1c2f6b, 0x3fb0b5, 0xe6cf55, 0x55ad4c,
    0x3f7fe0, 0x333333};
// clang-format on

/// A distinct pastel color for each id. Golden-ratio hue steps separate consecutive ids.
Rgb generate_pastel(int id) {
  const float hue = float(std::uint32_t(id) * 0x9e3779b9U >> 8) * 0x1p-24f;
  const float gray = Random(0, "pastels").uniform(id, 160, 200);
  const auto channel = [&](float turn) { return gray + 52 * exact::cos_turns(hue + turn); };
  return {channel(0), channel(1 / 3.0f), channel(2 / 3.0f)};
}

struct BaseMap {
  explicit BaseMap(const Frame& frame)
      : cover(frame.read(Layer::cover)), coverage(frame, cover), relief(frame, cover, 0.3f) {}

  /// Blends the shaded sea and land colors, and draws the coastline.
  Rgb composite(Rgb sea_color, Rgb land_color, float shading, int x, int y) const {
    const float land = coverage.land(x, y);
    const Rgb color = mix(sea_color * (1 + 0.3f * shading * relief.sea_light(x, y)),
                          apply_lighting(land_color, shading * relief.light(x, y)), land);
    const float neighbor_sum = coverage.land(x - 1, y) + coverage.land(x + 1, y) +
                               coverage.land(x, y - 1) + coverage.land(x, y + 1);
    const float blurred_land = 0.5f * land + 0.125f * neighbor_sum;
    return mix(color, coastline_color, 2.4f * blurred_land * (1 - blurred_land));
  }

  Plane cover;
  SurfaceCoverage coverage;
  ShadedRelief relief;
};

template <std::size_t stop_count>
Legend make_scale_legend(std::string title, const ColorRamp<stop_count>& stops, float scale = 1) {
  Legend legend{std::move(title), true};
  for (const ColorStop& stop : stops) {
    legend.entries.push_back({to_color(stop.color), std::format("{:.0f}", stop.position * scale)});
  }
  return legend;
}

Theme make_relief_theme() {
  const auto renderer = [](const Frame& frame) {
    const BaseMap base_map(frame);
    const Plane river = rasterize_rivers(frame, base_map.cover, 1);
    return shade_pixels(frame.region(), [&](int x, int y) {
      const Rgb sea = sample_ramp(elevation_ramp_m, exact::min(-base_map.relief.depth(x, y), -1));
      const Rgb land = sample_ramp(elevation_ramp_m, exact::max(base_map.relief.height(x, y), 0));
      const float water = exact::max(river(x, y), base_map.coverage.lake(x, y));
      return base_map.composite(sea, mix(land, rgb(0x4f8fc4), water), 0.8f, x, y);
    });
  };
  return {"relief", renderer, make_scale_legend("Height above sea level, m", elevation_ramp_m)};
}

/// `scale` multiplies the positions of the stops.
template <const auto& stops>
Theme make_scalar_theme(std::string name, std::string title, Layer layer, float scale = 1) {
  const auto renderer = [=](const Frame& frame) {
    const BaseMap base_map(frame);
    const Plane value = frame.interpolate(frame.read(layer));
    return shade_pixels(frame.region(), [&, scale](int x, int y) {
      const Rgb color = sample_ramp(stops, value(x, y) / scale);
      return base_map.composite(color, color, 0.3f, x, y);
    });
  };
  return {std::move(name), renderer, make_scale_legend(std::move(title), stops, scale)};
}

/// Copies a land neighbor's class into each coastal sea cell, which the smoothed coast may cover.
void extend_land_classes(const Frame& frame, const Plane& cover, Plane& classes) {
  const Neighborhood& neighborhood = frame.level_grid().neighborhood();
  for_cells(frame.cell_box().expand(-1, -2), [&](int x, int y) {
    if (!is_sea_cover(cover(x, y))) return;
    for (int k = neighborhood.neighbor_count - 1; k >= 0; --k) {
      const Cell neighbor = classify::apply_offset({x, y}, neighborhood.offsets[k]);
      if (!is_sea_cover(cover[neighbor])) classes(x, y) = classes[neighbor];
    }
  });
}

/// Nearest-neighbor resampling. `warp_cells` distorts the borders to hide the shape of the cells.
Plane sample_nearest(const Frame& frame, const Plane& classes, float warp_cells) {
  const float cell_pixels = frame.cell_pixels(), warp_pixels = warp_cells * cell_pixels;
  const Plane east = frame.generate_noise("borders east", 2 * cell_pixels, cell_pixels / 4, 0.5f);
  const Plane south = frame.generate_noise("borders south", 2 * cell_pixels, cell_pixels / 4, 0.5f);
  Plane values(frame.padded_region());
  for_cells(frame.padded_region(), [&](int x, int y) {
    values(x, y) = classes[frame.find_cell(
        {x + 0.5 + warp_pixels * east(x, y), y + 0.5 + warp_pixels * south(x, y)})];
  });
  return values;
}

struct ClassStyle {
  Layer layer;
  std::span<const std::uint32_t> colors{};  ///< if empty, pastels with outlines
  bool is_land_only = false, has_rivers = false;

  Rgb get_color(float class_id) const {
    return colors.empty() ? generate_pastel(int(class_id))
                          : rgb(colors[std::min(std::size_t(class_id), colors.size() - 1)]);
  }
};

template <class Shader>
Image shade_pixels_scalar(Box region, const Shader& shader) {
  Image image = make_filled_image({region.width, region.height});
  for_cells(region,
            [&](int x, int y) { image.at(x - region.x, y - region.y) = to_color(shader(x, y)); });
  return image;
}

Image render_classes(const Frame& frame, const ClassStyle& classes) {
  const BaseMap base_map(frame);
  Plane cells = frame.read(classes.layer);
  if (classes.is_land_only) extend_land_classes(frame, base_map.cover, cells);
  const Plane class_id = sample_nearest(frame, cells, 0.45f);
  const Plane river = classes.has_rivers ? rasterize_rivers(frame, base_map.cover, 1.2f)
                                         : Plane(frame.padded_region());
  return shade_pixels_scalar(frame.region(), [&](int x, int y) {
    const float center_id = class_id(x, y);
    Rgb land = classes.get_color(center_id);
    if (classes.colors.empty() &&
        (center_id != class_id(x + 1, y) || center_id != class_id(x, y + 1))) {
      land = mix(land, coastline_color, classes.is_land_only ? 0.25f : 0.8f);
    }
    const bool is_sea_blank = classes.is_land_only || (center_id == 0 && !classes.colors.empty());
    const Rgb sea = is_sea_blank ? blank_sea_color : apply_tint(land, sea_tint);
    if (classes.has_rivers) {
      land = mix(land, river_color, exact::max(river(x, y), base_map.coverage.lake(x, y)));
    }
    return base_map.composite(sea, land, 0.4f, x, y);
  });
}

/// The scenario's tiles, with their exact shapes.
Image render_terrain(const Frame& frame) {
  const ClassStyle classes{Layer::terrain, terrain_colors};
  const Plane cover = frame.read(Layer::cover), tiles = frame.read(Layer::terrain);
  const Plane class_id = sample_nearest(frame, tiles, 0),
              river = rasterize_game_rivers(frame, cover);
  const Plane pixel_cover = sample_nearest(frame, cover, 0);
  return shade_pixels_scalar(frame.region(), [&](int x, int y) {
    return mix(classes.get_color(class_id(x, y)), river_color,
               is_water_cover(pixel_cover(x, y)) ? 0 : river(x, y));
  });
}

Legend make_class_legend(std::string title, const ClassStyle& classes) {
  Legend legend{std::move(title)};
  const auto names = get_layer_info(classes.layer).value_names;
  for (std::size_t i = 0; i < classes.colors.size(); ++i) {
    std::string label(names[i]);
    std::ranges::replace(label, '_', ' ');
    legend.entries.push_back({to_color(rgb(classes.colors[i])), label});
  }
  if (classes.has_rivers) legend.entries.push_back({to_color(river_color), "river or lake"});
  return legend;
}

Theme make_class_theme(std::string name, std::string title, ClassStyle classes) {
  return {std::move(name), [=](const Frame& frame) { return render_classes(frame, classes); },
          make_class_legend(std::move(title), classes)};
}

}  // namespace

std::vector<Theme> make_layer_themes() {
  Theme plates = make_class_theme("plates", "Plates, each in a colour of its own", {Layer::plate});
  plates.legend.entries = {{to_color(generate_pastel(1)), "land"},
                           {to_color(apply_tint(generate_pastel(1), sea_tint)), "sea floor"},
                           {to_color(coastline_color), "plate edge"}};
  return {
      make_relief_theme(),
      plates,
      make_scalar_theme<temperature_ramp_c>("temperature", "Mean temperature, °C",
                                            Layer::temperature),
      make_scalar_theme<rain_ramp_mm>("rain", "Rain, mm a year", Layer::rain),
      make_class_theme("koppen", "Köppen climate", {Layer::koppen, koppen_colors, true}),
      make_class_theme("basins", "River basins, each in a colour of its own",
                       {Layer::basin, {}, true, true}),
      {"terrain", render_terrain,
       make_class_legend("Terrain", {Layer::terrain, terrain_colors, false, true})},
      make_class_theme("landforms", "Landforms", {Layer::landform, landform_colors}),
      make_scalar_theme<temperature_ramp_c>("summer-temperature", "Warmest month, °C",
                                            Layer::summer_temperature),
      make_scalar_theme<temperature_ramp_c>("winter-temperature", "Coldest month, °C",
                                            Layer::winter_temperature),
      make_scalar_theme<rain_ramp_mm>("summer-rain", "Rain in the summer half-year, mm",
                                      Layer::summer_rain, 0.6f),
      make_scalar_theme<rain_ramp_mm>("winter-rain", "Rain in the winter half-year, mm",
                                      Layer::winter_rain, 0.6f),
  };
}

}  // namespace worldfarm::render
