// Rendering of styles, layers, annotations and textures.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "synthetic_world.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/render/sheet.hpp"
#include "worldfarm/render/textures.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

using namespace render;

constexpr Grid small_grid{96, 48};
constexpr Size full_size{768, 384};
constexpr Box full_region{0, 0, full_size.width, full_size.height};

Color sample_pixel(const Image& image, Point point) {
  return image.at(int(point.x * image.width), int(point.y * image.height));
}
int get_brightness(Color c) { return (c.red + c.green + c.blue) / 3; }
bool is_blue(Color c) { return c.blue > c.green && c.blue > c.red + 30; }
int get_max_channel_difference(Color a, Color b) {
  return std::max(
      {std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
}

int count_pixels(const Image& image, Box box, bool (*predicate)(Color)) {
  int count = 0;
  for_cells_serial(box, [&](int x, int y) { count += predicate(image.at(x, y)) ? 1 : 0; });
  return count;
}

Color get_legend_color(std::string_view theme, const std::string& label) {
  const std::vector<LegendEntry> entries = get_legend_entries(theme);
  return entries.at(std::ranges::find(entries, label, &LegendEntry::label) - entries.begin()).color;
}

class Picture : public testing::Test {
 protected:
  Image render_theme(std::string_view theme) const {
    return draw(view, theme, full_size, full_region);
  }
  World world = make_synthetic_world(small_grid);
  MemoryView view{world};
};

TEST_F(Picture, GroundHasTheColorOfItsClimateAndCover) {
  for (const char* style : {"atlas", "satellite"}) {
    SCOPED_TRACE(style);
    const Image map = render_theme(style);
    EXPECT_GT(sample_pixel(map, forest).green,
              std::max(sample_pixel(map, forest).red, sample_pixel(map, forest).blue));
    EXPECT_GT(sample_pixel(map, desert).red, sample_pixel(map, desert).green);
    EXPECT_GT(get_brightness(sample_pixel(map, ice_cap)), 220);
    EXPECT_GT(get_brightness(sample_pixel(map, {0.05, 0.05})), 190) << "sea ice";
    EXPECT_GT(get_brightness(sample_pixel(map, salt_pan)),
              get_brightness(sample_pixel(map, desert)) + 10);
    EXPECT_TRUE(is_blue(sample_pixel(map, lake)));
    EXPECT_TRUE(is_blue(sample_pixel(map, deep_sea)));
    EXPECT_GT(get_brightness(sample_pixel(map, shelf)),
              get_brightness(sample_pixel(map, deep_sea)) + 20);
  }
}

TEST_F(Picture, SlopesThatFaceWestAreLit) {
  world.climate.rain.fill(30);
  const Image map = render_theme("atlas");
  int contrast = 0;
  for (int y = 120; y < 180; ++y) {
    contrast += get_brightness(map.at(360, y)) - get_brightness(map.at(408, y));
  }
  EXPECT_GT(contrast / 60, 30);
}

TEST_F(Picture, RiverIsContinuousAndWidensDownstream) {
  const Image map = render_theme("atlas");
  const auto measure_width = [&](int x) { return count_pixels(map, {x, 195, 1, 35}, is_blue); };
  for (int x = 150; x < 350; ++x) ASSERT_GT(measure_width(x), 0) << x;
  EXPECT_GT(count_pixels(map, {170, 195, 30, 35}, is_blue),
            1.3 * count_pixels(map, {325, 195, 30, 35}, is_blue));
}

TEST_F(Picture, SingleCellIslandIsVisibleOnEveryTopology) {
  for (const Topology topology :
       {Topology::square, Topology::iso, Topology::hex, Topology::iso_hex}) {
    const Grid grid{48, 48, topology};
    for (const Cell island : {Cell{2, 20}, Cell{2, 23}}) {
      World islands = make_synthetic_world(grid);
      islands.cover[island] = Cover::land;
      islands.elevation[island] = 50;
      const Size size = compute_image_size(grid, 700);
      const Point pixel_position = grid.get_position(island) * (size.width / grid.extent().x);
      const Image image = draw(MemoryView(islands), "atlas", size,
                               {int(pixel_position.x), int(pixel_position.y), 1, 1});
      EXPECT_GT(image.at(0, 0).green, image.at(0, 0).blue) << int(topology) << " row " << island.y;
    }
  }
}

TEST_F(Picture, EachTopologyHasItsTrueAspectRatio) {
  EXPECT_EQ(compute_image_size({100, 100, Topology::square}, 1000), (Size{1000, 1000}));
  EXPECT_EQ(compute_image_size({100, 100, Topology::iso}, 1000), (Size{1000, 500}));
  EXPECT_EQ(compute_image_size({100, 100, Topology::hex}, 1000), (Size{1000, 866}));
  EXPECT_EQ(compute_image_size({100, 100, Topology::iso_hex}, 1000), (Size{1000, 289}));
}

TEST_F(Picture, DefaultSizeMagnifiesSmallMapsAndReducesLargeOnes) {
  EXPECT_GT(get_default_image_size({64, 32}).width, 800);
  EXPECT_EQ(get_default_image_size({3000, 1500}), (Size{3000, 1500}));
  EXPECT_EQ(get_default_image_size({65536, 32768}), (Size{4096, 2048}));
}

TEST_F(Picture, WrappedMapHasNoSeam) {
  world.cover(0, 20) = Cover::land;
  const Image west = draw(view, "atlas", full_size, {-8, 140, 16, 50});
  const Image east = draw(view, "atlas", full_size, {full_size.width - 8, 140, 16, 50});
  for (std::size_t i = 0; i < west.pixels.size(); ++i) {
    ASSERT_LE(get_max_channel_difference(west.pixels[i], east.pixels[i]), 1);
  }
}

TEST_F(Picture, LayersHaveTheColorsOfTheirLegends) {
  EXPECT_LT(get_max_channel_difference(sample_pixel(render_theme("temperature"), forest),
                                       get_legend_color("temperature", "20")),
            8);
  EXPECT_LT(get_max_channel_difference(sample_pixel(render_theme("temperature"), ice_cap),
                                       get_legend_color("temperature", "-20")),
            8);
  EXPECT_LT(get_max_channel_difference(sample_pixel(render_theme("koppen"), forest),
                                       get_legend_color("koppen", "Cfb")),
            8);
  EXPECT_LT(get_max_channel_difference(sample_pixel(render_theme("koppen"), desert),
                                       get_legend_color("koppen", "BWh")),
            8);
  EXPECT_EQ(sample_pixel(render_theme("terrain"), crest), get_legend_color("terrain", "mountains"));
  EXPECT_GT(get_max_channel_difference(sample_pixel(render_theme("plates"), forest),
                                       sample_pixel(render_theme("plates"), desert)),
            40);
}

TEST_F(Picture, UnknownThemeErrorListsTheValidNames) {
  EXPECT_THAT([&] { render_theme("cubist"); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("fantasy")));
}

TEST_F(Picture, FantasyStyleDrawsCoastsMountainsAndForests) {
  const Image map = render_theme("fantasy");
  const auto count_dark_pixels = [&](Box box) {
    return count_pixels(map, box, [](Color c) { return get_brightness(c) < 110; });
  };
  EXPECT_EQ(count_dark_pixels({20, 120, 60, 60}), 0) << "open sea";
  EXPECT_GE(count_dark_pixels({140, 120, 25, 60}), 60) << "coast";
  EXPECT_GT(count_dark_pixels({220, 120, 60, 60}), 150) << "forest";
  EXPECT_GT(count_dark_pixels({364, 120, 40, 60}), 80) << "range";
}

TEST_F(Picture, StartMarkersAreAtTheStartCells) {
  const Image map = Sheet(view, "atlas", full_size, {.starts = {{30, 20}}}).draw(full_region);
  const auto is_red = [](Color c) { return c.red > 180 && c.green < 60; };
  const int marker_pixel_count = count_pixels(map, {234, 154, 20, 20}, is_red);
  EXPECT_GT(marker_pixel_count, 60);
  EXPECT_EQ(count_pixels(map, full_region, is_red), marker_pixel_count);
}

TEST_F(Picture, LabelsDoNotOverlapOrLeaveTheImage) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Size size{1400, 700};
    const Sheet sheet(view, "fantasy", size, {"Test", classify::build_gazetteer(view, seed)});
    const std::vector<PlacedLabel>& labels = sheet.labels();
    EXPECT_GT(labels.size(), 15U);
    Field<int> owner({0, 0, size.width, size.height});
    for (int i = 0; i < std::ssize(labels); ++i) {
      for (const Box box : labels[i].boxes) {
        ASSERT_EQ(box.intersect(owner.box()), box);
        for_cells_serial(box, [&](int x, int y) {
          ASSERT_THAT(std::exchange(owner(x, y), i + 1), testing::AnyOf(0, i + 1));
        });
      }
    }
  }
}

TEST_F(Picture, TexturesEncodeMaterialsAndSlopes) {
  const Textures textures = draw_textures(view, full_size, full_region);
  const auto get_dominant_material = [&](Point point) {
    const std::size_t pixel =
        int(point.y * full_size.height) * full_size.width + int(point.x * full_size.width);
    const auto max_weight =
        std::ranges::max_element(textures.weights, {}, [&](const auto& w) { return w[pixel]; });
    return material_names.at(max_weight - textures.weights.begin());
  };
  EXPECT_EQ(get_dominant_material(deep_sea), "water");
  EXPECT_EQ(get_dominant_material(lake), "water");
  EXPECT_EQ(get_dominant_material(ice_cap), "snow");
  EXPECT_EQ(get_dominant_material(crest), "rock");
  EXPECT_EQ(get_dominant_material(desert), "sand");
  EXPECT_EQ(get_dominant_material(forest), "forest");
  for (std::size_t pixel = 0; pixel < std::size_t(full_region.cell_count()); ++pixel) {
    int sum = 0;
    for (const auto& weights : textures.weights) sum += weights[pixel];
    ASSERT_EQ(sum, 255);
  }
  EXPECT_EQ(sample_pixel(textures.normal, deep_sea), (Color{128, 128, 255}));
  int west_slope = 0;
  for (int y = 120; y < 180; ++y) west_slope += textures.normal.at(360, y).red;
  EXPECT_LT(west_slope / 60, 110);
}

TEST(Regions, JoinWithoutSeamsInEveryThemeTopologyAndScale) {
  const Random random(7, "parts");
  int sample_count = 0;
  for (const Topology topology :
       {Topology::square, Topology::iso, Topology::hex, Topology::iso_hex}) {
    const World world = simulate_world({192, 128}, topology);
    const MemoryView view(world);
    for (const std::string& theme : get_theme_names()) {
      for (const int long_side_pixels : {90, 300, 2500}) {
        const Size image_size = compute_image_size(world.grid(), long_side_pixels);
        const Box outer{int(random.uniform_int(sample_count++, image_size.width)) - 40,
                        image_size.height / 2 - 60, 120, 120};
        const Box inner = outer.expand(-40, -45);
        const Image outer_image = draw(view, theme, image_size, outer);
        const Image inner_image = draw(view, theme, image_size, inner);
        int max_difference = 0;
        for_cells_serial({0, 0, inner.width, inner.height}, [&](int x, int y) {
          max_difference = std::max(
              max_difference,
              get_max_channel_difference(inner_image.at(x, y), outer_image.at(x + 40, y + 45)));
        });
        // Cairo may antialias a symbol's edge slightly differently where it is clipped.
        EXPECT_LE(max_difference, theme == "fantasy" ? 24 : 0)
            << theme << " " << int(topology) << " " << long_side_pixels;
      }
    }
  }
}

TEST(ContactSheet, ContainsEveryImageAndItsCaption) {
  std::vector<CaptionedImage> images;
  for (std::uint8_t i = 1; i <= 7; ++i) {
    images.push_back({make_filled_image({100, 50}, {i, 200, 0}), "seed 12"});
  }
  images[3].caption = "\xff not UTF-8";
  const Image sheet = draw_contact_sheet(images);
  for (const CaptionedImage& item : images) {
    EXPECT_EQ(std::ranges::count(sheet.pixels, item.image.at(0, 0)), 5000);
  }
  EXPECT_GT(std::ranges::count_if(sheet.pixels, [](Color c) { return c.green < 120; }), 6 * 30);
}

}  // namespace
}  // namespace worldfarm::test
