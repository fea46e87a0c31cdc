// The atlas and satellite styles, which color the ground by its climate.
#include <array>
#include <cstddef>
#include <cstdint>

#include "surface.hpp"
#include "theme.hpp"
#include "worldfarm/climate/lapse_rate.hpp"
#include "worldfarm/render/textures.hpp"

namespace worldfarm::render {
namespace {

using exact::ramp;
using exact::smoothstep;

constexpr float snow_line_k_per_m = 0.011f, soil_patch_km = 1600;
/// Tints for pale sand and clay, neutral ground, red sand and dark stone.
constexpr ColorRamp<5> soil_tints{{{-1.1f, {278, 288, 305}},
                                   {-0.3f, {260, 260, 258}},
                                   {0.15f, {252, 244, 236}},
                                   {0.55f, {243, 218, 196}},
                                   {1.15f, {185, 172, 172}}}};

struct Palette {
  ColorRamp<7> sea;                     ///< by depth in meters
  ColorRamp<6> hot, temperate, boreal;  ///< by `compute_moisture_index`
  Rgb tundra, rock, high_rock, snow, salt, sea_ice, river, lake;
  float soil_variation;  ///< the strength of the soil tints
  float detail_gain, noise_gain, land_light, sea_light, river_width_scale, coastline_opacity;
};

// clang-format off
constexpr Palette atlas{
  .sea = {{{0, rgb(0x84c3d5)}, {110, rgb(0x5ba4ca)}, {500, rgb(0x4186ba)}, {2400, rgb(0x2f6da6)},
           {4000, rgb(0x245a94)}, {5500, rgb(0x1a467c)}, {8500, rgb(0x0d2752)}}},
  .hot = {{{-3, rgb(0xf0dcaa)}, {-1.4f, rgb(0xe3c68c)}, {-0.4f, rgb(0xc9ba78)},
           {0.4f, rgb(0x9dae60)}, {1.1f, rgb(0x5f974c)}, {2, rgb(0x2f7843)}}},
  .temperate = {{{-3, rgb(0xe4d5b0)}, {-1.4f, rgb(0xd6c69a)}, {-0.4f, rgb(0xc0be84)},
                 {0.4f, rgb(0x9cb46c)}, {1.1f, rgb(0x73a35a)}, {2.2f, rgb(0x4a8a50)}}},
  .boreal = {{{-3, rgb(0xd2c8b0)}, {-1.4f, rgb(0xc0b998)}, {-0.4f, rgb(0xa2ac80)},
              {0.4f, rgb(0x779a6a)}, {1.1f, rgb(0x58875e)}, {2.2f, rgb(0x447858)}}},
  .tundra = rgb(0xa9ab90), .rock = rgb(0xa88f6a), .high_rock = rgb(0xa39488),
  .snow = rgb(0xf1f4f7), .salt = rgb(0xf3eee2), .sea_ice = rgb(0xdbe9f1),
  .river = rgb(0x2565ab), .lake = rgb(0x559ccb),
  .soil_variation = 0, .detail_gain = 1.05f, .noise_gain = 0.16f, .land_light = 0.9f,
  .sea_light = 0.3f, .river_width_scale = 1.65f, .coastline_opacity = 0.3f};

constexpr Palette satellite{
  .sea = {{{0, rgb(0x2a7278)}, {25, rgb(0x18546c)}, {110, rgb(0x113c62)}, {1200, rgb(0x0d2e58)},
           {3500, rgb(0x0a234a)}, {5500, rgb(0x081c3f)}, {8500, rgb(0x061633)}}},
  .hot = {{{-3, rgb(0xe2c592)}, {-1.5f, rgb(0xc69c68)}, {-0.5f, rgb(0x94794a)},
           {0.3f, rgb(0x626532)}, {1, rgb(0x35511f)}, {1.8f, rgb(0x1b3c16)}}},
  .temperate = {{{-3, rgb(0xc9b48e)}, {-1.5f, rgb(0xb09a72)}, {-0.5f, rgb(0x877c50)},
                 {0.3f, rgb(0x5c6a34)}, {1, rgb(0x3b5724)}, {2, rgb(0x24431d)}}},
  .boreal = {{{-3, rgb(0xaea088)}, {-1.5f, rgb(0x918666)}, {-0.5f, rgb(0x666542)},
              {0.3f, rgb(0x3d4e2a)}, {1, rgb(0x283d20)}, {2, rgb(0x1d321d)}}},
  .tundra = rgb(0x6f6b50), .rock = rgb(0x76644c), .high_rock = rgb(0x857868),
  .snow = rgb(0xf0f3f6), .salt = rgb(0xe9e4d8), .sea_ice = rgb(0xe2eaf0),
  .river = rgb(0x24464e), .lake = rgb(0x123650),
  .soil_variation = 1, .detail_gain = 1.15f, .noise_gain = 0.36f, .land_light = 0.65f,
  .sea_light = 0.07f, .river_width_scale = 0.55f, .coastline_opacity = 0};
// clang-format on

/// log2 of rain over Köppen's aridity threshold: -1 to 0 is steppe, and below -1 is desert.
float compute_moisture_index(float rain_mm, float temperature_c) {
  return exact::log2((exact::max(rain_mm, 0) + 15) / (20 * exact::max(temperature_c, 3) + 160));
}

/// Extra moisture for vegetation in valleys: about 0 on a divide and 3 beside a major river.
Plane compute_valley_moisture(const Frame& frame, const Plane& rain) {
  const Plane discharge = frame.read(Layer::discharge);
  constexpr float m3_per_s_from_mm_km2 = 1e3f / 3.156e7f;
  const float discharge_per_mm = m3_per_s_from_mm_km2 * exact::square(frame.cell_km());
  const Plane valley_moisture =
      compute_plane(frame.cell_box(), [&, discharge_per_mm](int x, int y) {
        const float catchment_cells =
            exact::max(discharge(x, y), 0) / (discharge_per_mm * (exact::max(rain(x, y), 0) + 50));
        return exact::min(0.45f * exact::log2(1 + catchment_cells), 3) - 0.4f;
      });
  // The blur hides the edges of large cells.
  return frame.blur_cells(valley_moisture, 0.4f + 0.45f * ramp(frame.cell_pixels(), 1, 6));
}

struct NaturalPlanes {
  NaturalPlanes(const Frame& frame, const Plane& cover, const Palette& palette)
      : coverage(frame, cover),
        relief(frame, cover, palette.detail_gain),
        river(rasterize_rivers(frame, cover, palette.river_width_scale)) {
    const Plane mean = frame.read(Layer::temperature), rain = frame.read(Layer::rain);
    temperature = frame.interpolate(mean);
    summer = frame.interpolate(frame.read(Layer::summer_temperature));
    const Plane valleys = compute_valley_moisture(frame, rain);
    moisture = frame.interpolate(
        compute_plane(frame.cell_box(), [&, gain = palette.noise_gain](int x, int y) {
          return compute_moisture_index(rain(x, y), mean(x, y)) + gain * valleys(x, y);
        }));
    const float surface_wavelength = exact::clamp(4 * frame.cell_pixels(), 24, 400);
    const float soil_wavelength = exact::max(soil_patch_km / frame.pixel_km(), surface_wavelength);
    if (palette.soil_variation == 0) {
      surface_noise = frame.generate_noise("mottle", surface_wavelength, 0, 0.8f);
      soil = frame.generate_noise("soils", soil_wavelength, soil_wavelength / 20, 0.6f);
      return;
    }
    // Warping by elevation aligns the noise with the contours, like strata and vegetation belts.
    const Plane warp_noise =
        frame.generate_noise("bends", soil_wavelength / 2, soil_wavelength / 16, 0.5f);
    const Plane warp = compute_plane(frame.padded_region(), [&, soil_wavelength](int x, int y) {
      return soil_wavelength *
             (0.2f * warp_noise(x, y) + 0.012f * exact::sqrt(exact::max(relief.height(x, y), 0)));
    });
    soil = frame.generate_noise("soils", soil_wavelength, 0, 0.68f, &warp);
    const Plane patches = frame.generate_noise("patches", 2 * surface_wavelength, 0, 0.8f, &warp);
    const Plane grain = frame.generate_noise("mottle", surface_wavelength / 3, 0, 0.95f);
    surface_noise = compute_plane(frame.padded_region(), [&](int x, int y) {
      return 0.75f * patches(x, y) + 0.7f * grain(x, y);
    });
  }

  SurfaceCoverage coverage;
  ShadedRelief relief;
  Plane river, temperature, summer, moisture, surface_noise, soil;
};

/// The surface at one pixel. The last four members are coverage fractions, composited in order.
struct GroundSample {
  float surface_noise, moisture, summer;
  float rock, salt, snow, water;
};

inline GroundSample sample_ground(const NaturalPlanes& planes, float noise_gain, int x, int y) {
  const float surface_noise = noise_gain * planes.surface_noise(x, y);
  const float summer = planes.summer(x, y) -
                       climate::lapse_rate_k_per_m * planes.relief.detail_m(x, y) +
                       2 * surface_noise;
  const float rock = ramp(planes.relief.height(x, y), 500, 3200) *
                     (0.55f + 0.3f * ramp(planes.relief.roughness(x, y), 0, 1));
  // Snow persists on crests and melts in the valleys between them.
  const float snow =
      smoothstep(summer - snow_line_k_per_m * planes.relief.detail_m(x, y), 3.5f, 0.5f);
  return {surface_noise,
          planes.moisture(x, y) + surface_noise,
          summer,
          rock,
          planes.coverage.salt_pan(x, y),
          snow,
          exact::max(planes.coverage.lake(x, y), planes.river(x, y) * (1 - snow))};
}

template <const Palette& palette>
Rgb shade_land(const NaturalPlanes& planes, int x, int y) {
  const GroundSample ground = sample_ground(planes, palette.noise_gain, x, y);
  const float mean = planes.temperature(x, y), moisture = ground.moisture;
  Rgb color = mix(sample_ramp(palette.boreal, moisture), sample_ramp(palette.temperate, moisture),
                  ramp(mean, -2, 9));
  color = mix(color, sample_ramp(palette.hot, moisture), ramp(mean, 13, 23));
  color = mix(color, palette.tundra, 0.85f * smoothstep(ground.summer, 14, 7));
  const Rgb rock =
      mix(palette.rock, palette.high_rock, ramp(planes.relief.height(x, y), 2400, 4800));
  color = mix(color, rock, ground.rock) * (1 - 0.1f * ground.surface_noise);
  const float soil_index =
      planes.soil(x, y) + 0.55f * ramp(planes.relief.roughness(x, y), 0.1f, 0.8f) - 0.1f;
  const float soil_weight = palette.soil_variation * (0.3f + 0.7f * ramp(moisture, 0.6f, -1));
  color = mix(color, apply_tint(color, sample_ramp(soil_tints, soil_index)), soil_weight);
  color = mix(mix(color, palette.salt, 0.85f * ground.salt), palette.snow, ground.snow);
  color = apply_lighting(color, palette.land_light * planes.relief.light(x, y));
  const Rgb water = mix(palette.river, palette.lake, ramp(planes.coverage.lake(x, y), 0.6f, 1));
  return mix(color,
             mix(water, palette.sea_ice, exact::max(ground.snow, 0.9f * ramp(mean, -8, -13))),
             ground.water);
}

template <const Palette& palette>
Rgb shade_sea(const NaturalPlanes& planes, int x, int y) {
  const float surface_noise = planes.surface_noise(x, y),
              light = palette.sea_light * planes.relief.sea_light(x, y);
  const Rgb open_water = sample_ramp(palette.sea, planes.relief.depth(x, y)) * (1 + light);
  const float soil = planes.soil(x, y),
              ice_temperature = planes.temperature(x, y) + 0.22f * surface_noise + soil;
  // Three terms: loose floes, pack ice with leads near its edge, and solid ice.
  const float lead = ramp(exact::abs(soil), 0.05f, 0) * ramp(ice_temperature, -12, -8);
  const float ice =
      0.16f * ramp(ice_temperature, -6, -8.5f) +
      0.62f * ramp(ice_temperature, -8.2f, -8.6f) * (1 - 0.6f * palette.soil_variation * lead) +
      0.2f * ramp(ice_temperature, -8.5f, -13);
  return mix(open_water, palette.sea_ice * (1 + 0.012f * surface_noise + 0.02f * soil), ice);
}

template <const Palette& palette>
Image render_planes(Box region, const NaturalPlanes& planes) {
  return shade_pixels(region, [&](int x, int y) {
    const float land = planes.coverage.land(x, y);
    const Rgb color =
        mix(shade_sea<palette>(planes, x, y), shade_land<palette>(planes, x, y), land);
    return mix(color, rgb(0x1c3f55), palette.coastline_opacity * 4 * land * (1 - land));
  });
}

template <const Palette& palette>
Image render_natural(const Frame& frame) {
  return render_planes<palette>(frame.region(),
                                NaturalPlanes(frame, frame.read(Layer::cover), palette));
}

/// Slopes are exaggerated as in the hillshading, since true slopes are invisible at this scale.
Image render_normals(const Frame& frame, const NaturalPlanes& planes) {
  const Plane& height = planes.relief.height;
  const float scale = 0.5f * frame.cell_pixels() / compute_reference_rise_m(frame.cell_km());
  return shade_pixels(frame.region(), [&, scale](int x, int y) {
    const float slope_scale = scale * planes.coverage.land(x, y) * (1 - planes.coverage.lake(x, y));
    const float right = slope_scale * (height(x - 1, y) - height(x + 1, y));
    const float up = slope_scale * (height(x, y + 1) - height(x, y - 1));
    const float z = 127.5f / exact::sqrt(1 + right * right + up * up);
    return Rgb{127.5f + right * z, 127.5f + up * z, 127.5f + z};
  });
}

/// Fills the frame's block of `textures`, which covers the pixels `region`.
void add_textures(Textures& textures, Box region, const Frame& frame) {
  const Box block = frame.region();
  NaturalPlanes planes(frame, frame.read(Layer::cover), satellite);
  planes.relief.light.fill(0);
  planes.relief.sea_light.fill(0);
  blit(textures.color, render_planes<satellite>(block, planes), block.x - region.x,
       block.y - region.y);
  blit(textures.normal, render_normals(frame, planes), block.x - region.x, block.y - region.y);
  for_cells(block, [&](int x, int y) {
    const GroundSample ground = sample_ground(planes, satellite.noise_gain, x, y);
    // In the order of material_names. Each takes its fraction of the remaining weight.
    const std::array<float, material_names.size()> fractions{
        1 - planes.coverage.land(x, y) * (1 - ground.water),
        ground.snow,
        ground.rock,
        exact::max(ramp(ground.moisture, -0.3f, -1.5f), ground.salt),
        ramp(ground.moisture, 0.3f, 1.3f) * ramp(ground.summer, 8, 13),
        1};
    int remaining_weight = 255;
    for (std::size_t i = 0; i < fractions.size(); ++i) {
      const std::uint8_t weight = to_byte(fractions[i] * float(remaining_weight));
      textures.weights[i][std::size_t(y - region.y) * region.width + (x - region.x)] = weight;
      remaining_weight -= weight;
    }
  });
}

}  // namespace

Textures draw_textures(const WorldView& world, Size full_size, Box region) {
  const Size size{region.width, region.height};
  Textures textures{make_filled_image(size), make_filled_image(size), {}};
  for (auto& weights : textures.weights) weights.resize(region.cell_count());
  for (const Box block : split_into_blocks(region)) {
    add_textures(textures, region, Frame(world, full_size, block, make_satellite_theme().margin));
  }
  return textures;
}

Theme make_atlas_theme() { return {"atlas", render_natural<atlas>}; }

Theme make_satellite_theme() { return {"satellite", render_natural<satellite>}; }

}  // namespace worldfarm::render
