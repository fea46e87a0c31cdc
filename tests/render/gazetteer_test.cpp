// The towns and named features that maps label.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "synthetic_world.hpp"
#include "worldfarm/classify/places.hpp"

namespace worldfarm::test {
namespace {

using classify::FeatureKind;
using classify::SiteKind;

TEST(Gazetteer, TownsMatchTheirSiteType) {
  for (const auto& [size, topology] :
       {std::pair{Size{128, 128}, Topology::iso_hex}, {{700, 350}, Topology::square}}) {
    const World world = simulate_world(size, topology);
    const Grid& grid = world.grid();
    const classify::Gazetteer gazetteer = classify::build_gazetteer(MemoryView(world), 1);
    std::set<std::string> names;
    std::set<SiteKind> sites;
    for (const classify::Town& town : gazetteer.towns) {
      const Cell cell = grid.find_nearest_cell(town.position);
      ASSERT_EQ(world.cover[cell], Cover::land);
      int sea_neighbor_count = 0, inflow_count = 0;
      for (int k = 0; k < grid.neighborhood().neighbor_count; ++k) {
        const Cell neighbor = grid.find_neighbor(cell, k).value_or(cell);
        sea_neighbor_count += is_sea(world.cover[neighbor]) ? 1 : 0;
        inflow_count += world.flow[neighbor] == (k ^ 1) ? 1 : 0;
      }
      EXPECT_GE(sea_neighbor_count,
                town.site == SiteKind::harbor || town.site == SiteKind::river_mouth ? 1 : 0);
      EXPECT_GE(inflow_count, town.site == SiteKind::confluence ? 2 : 0);
      for (const Point corner : town.outline) {
        EXPECT_FALSE(is_water(world.cover[grid.find_nearest_cell(corner)]));
      }
      EXPECT_TRUE(names.insert(town.name).second) << town.name;
      sites.insert(town.site);
    }
    EXPECT_GE(sites.size(), 3U);
    EXPECT_TRUE(
        std::ranges::is_sorted(gazetteer.towns, std::greater{}, &classify::Town::population));
    EXPECT_GT(gazetteer.towns.front().population, 20 * gazetteer.towns.back().population);
  }
}

TEST(Gazetteer, NearbyTownsShareNameSuffixes) {
  const World world = make_synthetic_world({256, 128});
  const auto towns = classify::build_gazetteer(MemoryView(world), 5).towns;
  std::array<double, 2> same_suffix_counts{}, pair_counts{};
  for (const auto& a : towns) {
    for (const auto& b : towns) {
      if (a.name == b.name) continue;
      const int is_near = distance(a.position, b.position) < 15 ? 1 : 0;
      pair_counts.at(is_near) += 1;
      same_suffix_counts.at(is_near) += a.name.ends_with(b.name.substr(b.name.size() - 3)) ? 1 : 0;
    }
  }
  EXPECT_GT(same_suffix_counts[1] / pair_counts[1], 3 * same_suffix_counts[0] / pair_counts[0]);
}

TEST(Gazetteer, TownsAvoidIceAndFeaturesMatchTheTerrain) {
  const World world = make_synthetic_world({96, 48});
  const classify::Gazetteer gazetteer = classify::build_gazetteer(MemoryView(world), 1);
  ASSERT_FALSE(gazetteer.towns.empty());
  EXPECT_EQ(gazetteer.towns.front().site, SiteKind::river_mouth);
  for (const classify::Town& town : gazetteer.towns) {
    EXPECT_GT(world.climate.temperature[world.grid().find_nearest_cell(town.position)], 0);
  }
  std::set<FeatureKind> kinds;
  for (const classify::Feature& feature : gazetteer.features) {
    kinds.insert(feature.kind);
    const Cell middle =
        world.grid().find_nearest_cell(feature.label_path[feature.label_path.size() / 2]);
    EXPECT_EQ(is_sea(world.cover[middle]), feature.kind == FeatureKind::sea) << feature.name;
    EXPECT_GT(world.elevation[middle], feature.kind == FeatureKind::range ? 2000 : -1e4);
    EXPECT_GE(world.discharge[middle], feature.kind == FeatureKind::river ? 1 : 0);
  }
  EXPECT_EQ(kinds.size(), 3U);
}

}  // namespace
}  // namespace worldfarm::test
