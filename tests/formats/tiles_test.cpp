// The height-tiles and tiles formats.
#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "synthetic_world.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::test {
namespace {

using Json = nlohmann::json;

TEST(HeightTiles, AdjacentTilesShareEdgesIncludingAcrossTheWrap) {
  for (const Grid grid : {Grid{96, 64}, Grid{68, 90, Topology::iso}}) {
    SyntheticWorld fixture(grid);
    fixture.save("height-tiles", {{"height-tiles.side", "33"}, {"height-tiles.type", "r16"}});
    const Json index = Json::parse(fixture.sandbox.read("height-tiles/index.json"));
    ASSERT_EQ(index["columns"], 3);
    ASSERT_EQ(index["rows"], 2);
    const auto read_tile = [&](int x, int y) {
      const std::string bytes =
          fixture.sandbox.read(std::format("height-tiles/height_x{}_y{}.r16", x, y));
      std::vector<std::uint16_t> samples;
      append_from_bytes(samples, bytes);
      return samples;
    };
    for (int x = 0; x < 3; ++x) {
      const auto center = read_tile(x, 0), east = read_tile((x + 1) % 3, 0),
                 south = read_tile(x, 1);
      ASSERT_EQ(center.size(), 33 * 33);
      for (int i = 0; i < 33; ++i) {
        EXPECT_EQ(center[33 * i + 32], east[33 * i]);
        EXPECT_EQ(center[33 * 32 + i], south[i]);
      }
    }
    if (grid.is_staggered()) continue;
    EXPECT_NEAR(read_tile(2, 1)[33 * 5 + 7] - 32768, fixture.world.elevation(71, 37), 0.5);
    fixture.save("height-tiles", {{"height-tiles.side", "33"}});
    fixture.run(
        "convert height-tiles/height_x2_y1.png -endian LSB gray:- | cmp - "
        "height-tiles/height_x2_y1.r16");
  }
}

TEST(MapTiles, TilesOfOneZoomLevelReassembleTheMap) {
  SyntheticWorld fixture({200, 120});
  fixture.save("tiles", {{"tiles.magnify", "2"}});
  EXPECT_EQ(fixture.run("cd tiles; echo */*/*"),
            "0/0/0.png 1/0/0.png 1/0/1.png 1/1/0.png 1/1/1.png\n");
  const Json index = Json::parse(fixture.sandbox.read("tiles/index.json"));
  const Size size{index["width"], index["height"]};
  EXPECT_EQ(size.width, 512);
  render::Image mosaic = render::make_filled_image(size);
  for_cells_serial({0, 0, 2, 2}, [&](int x, int y) {
    const render::Image tile =
        render::decode_png(fixture.sandbox.read(std::format("tiles/1/{}/{}.png", x, y)));
    EXPECT_EQ(tile.height, 256);
    render::blit(mosaic, tile, 256 * x, 256 * y);
  });
  EXPECT_TRUE(mosaic == render::draw(MemoryView(fixture.world), "atlas", size,
                                     {0, 0, size.width, size.height}));
}

}  // namespace
}  // namespace worldfarm::test
