// The GeoJSON format.
#include <array>
#include <cmath>
#include <cstddef>
#include <format>
#include <numbers>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "synthetic_world.hpp"

namespace worldfarm::test {
namespace {

using Json = nlohmann::json;

constexpr std::array topologies{Topology::square, Topology::iso, Topology::hex, Topology::iso_hex};

std::vector<Json> export_features(SyntheticWorld& fixture, const std::string& kind) {
  fixture.save("geojson");
  std::vector<Json> features = Json::parse(fixture.sandbox.read("world.geojson"))["features"];
  std::erase_if(features,
                [&](const Json& feature) { return feature["properties"]["kind"] != kind; });
  return features;
}

/// The shoelace formula: positive for a counterclockwise ring.
double compute_signed_area(const Json& ring) {
  double twice_area = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    twice_area += (double(ring[i - 1][0]) - double(ring[i][0])) *
                  (double(ring[i - 1][1]) + double(ring[i][1]));
  }
  return twice_area / 2;
}

TEST(GeoJson, IslandHasOneClosedCoastAcrossBlocks) {
  for (const Topology topology : topologies) {
    SyntheticWorld fixture({600, 300, topology});
    fixture.set_elevation(
        [](int x, int y) { return 10 * (99.9f - std::hypot(x - 300.0f, y - 180.0f)); });
    const auto coasts = export_features(fixture, "coast");
    ASSERT_EQ(coasts.size(), 1);
    const Json& line = coasts[0]["geometry"]["coordinates"];
    EXPECT_EQ(line.front(), line.back());
    EXPECT_NEAR(compute_signed_area(line), std::numbers::pi * 60 * 60, 100);
  }
}

TEST(GeoJson, LakesAreValidPolygonsWithIslandsAsHoles) {
  for (const Topology topology : topologies) {
    const Grid grid{300, 40, topology};
    SyntheticWorld fixture(grid);
    fixture.set_elevation([](int, int) { return 100; });
    // Random lakes touch at corners, nest within one another's islands, and reach the map's edges.
    const auto is_lake = [&](Cell c) { return Random(3, "lakes").unit(grid.index(c)) < 0.62f; };
    for_cells_serial(grid.box(), [&](int x, int y) {
      if (is_lake({x, y})) fixture.world.cover(x, y) = Cover::lake;
    });
    std::size_t island_count = 0;
    for (const Json& lake : export_features(fixture, "lake")) {
      const Json& rings = lake["geometry"]["coordinates"];
      for (std::size_t i = 0; i < rings.size(); ++i) {
        EXPECT_EQ(compute_signed_area(rings[i]) > 0, i == 0);
      }
      island_count += rings.size() - 1;
      EXPECT_EQ(lake["properties"]["level_m"], 100);
    }
    EXPECT_GT(island_count, 50);
    EXPECT_THAT(
        fixture.run("ogrinfo -q world.geojson -dialect sqlite -sql \"select count(*) as bad "
                    "from world where kind = 'lake' and not ST_IsValid(geometry)\""),
        testing::HasSubstr("bad (Integer) = 0"));
    if (topology != Topology::square) continue;
    fixture.run(R"(gdal_rasterize -q -burn 1 -where "kind='lake'" -te -180 -90 180 90 -ts 300 40 )"
                "-ot Byte -of ENVI world.geojson lake_mask");
    const std::string lake_mask = fixture.sandbox.read("lake_mask");
    for_cells_serial(grid.box(), [&](int x, int y) {
      ASSERT_EQ(lake_mask.at(grid.index({x, y})) == 1, is_lake({x, y})) << x << "," << y;
    });
  }
}

TEST(GeoJson, MainStemContinuesThroughAConfluence) {
  SyntheticWorld fixture({360, 180});
  fixture.set_elevation([](int x, int) { return 299.5f - x; });
  const auto set_river = [&](Cell cell, int direction, float discharge) {
    fixture.world.river[cell] = River::river;
    fixture.world.flow[cell] = direction;
    fixture.world.discharge[cell] = discharge;
  };
  constexpr int east = 0, south = 2;
  for (int x = 200; x < 300; ++x) set_river({x, 50}, east, float(x));
  for (int y = 40; y < 50; ++y) set_river({256, y}, south, 5);
  const auto rivers = export_features(fixture, "river");
  ASSERT_EQ(rivers.size(), 2);
  for (const Json& river : rivers) {
    const Json& line = river["geometry"]["coordinates"];
    const bool is_main_stem = river["properties"]["discharge_m3_s"] == 299;
    EXPECT_EQ(line.front(), is_main_stem ? Json({20.5, 39.5}) : Json({76.5, 49.5}));
    EXPECT_EQ(line.back(), is_main_stem ? Json({120.5, 39.5}) : Json({76.5, 39.5}));
  }
}

TEST(GeoJson, TownsAreNamedAndOnLand) {
  const SyntheticWorld fixture({16, 16});
  fixture.run(
      R"(worldfarm run --size 128x64 --rounds 8 --seed 2 --formats geojson,geotiff --out a)");
  int town_count = 0;
  const Json collection = Json::parse(fixture.sandbox.read("a/world.geojson"));
  for (const Json& feature : collection["features"]) {
    if (feature["properties"]["kind"] != "town" || ++town_count > 3) continue;
    EXPECT_NE(feature["properties"]["name"], "");
    const Json& coordinates = feature["geometry"]["coordinates"];
    EXPECT_GE(
        std::stod(fixture.run(std::format("gdallocationinfo -valonly -geoloc a/elevation.tif {} {}",
                                          double(coordinates[0]), double(coordinates[1])))),
        0);
  }
  EXPECT_GT(town_count, 3);
}

}  // namespace
}  // namespace worldfarm::test
