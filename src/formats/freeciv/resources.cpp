// Places resources and huts by weighted sampling without replacement: each tile gets a random key
// scaled by its weight, and the lowest keys are selected. So the counts are exact.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "game_map.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::formats::freeciv {
namespace {

/// The weight of a resource on a tile that has its Deposit, and on any other tile.
struct DepositWeights {
  float inside, outside;
};
/// Indexed by Deposit.
constexpr std::array<DepositWeights, deposit_names.size()> deposit_weights{
    {{1, 1}, {2.5f, 0.4f}, {3, 0.4f}, {3, 0.5f}, {8, 0.1f}}};

struct TileKey {
  float key;
  std::int32_t tile;
  bool operator<(const TileKey& other) const {
    return std::pair(key, tile) < std::pair(other.key, other.tile);
  }
};

void select_lowest_keys(std::vector<TileKey>& keys, double count) {
  const auto end = keys.begin() + std::min<std::ptrdiff_t>(std::llround(count), std::ssize(keys));
  std::nth_element(keys.begin(), end, keys.end());
  keys.erase(end, keys.end());
}

float get_resource_weight(const Resource& resource, const Tile& tile) {
  const DepositWeights& weights = deposit_weights[std::size_t(resource.deposit)];
  return (tile.deposits & to_mask(resource.deposit)) != 0 ? weights.inside : weights.outside;
}

float sum_resource_weights(const Ruleset& ruleset, const Tile& tile) {
  float total = 0;
  for (const std::uint8_t i : ruleset.get_rule(tile.terrain).resources) {
    total += get_resource_weight(ruleset.resources[i], tile);
  }
  return total;
}

}  // namespace

void place_resources(GameMap& map, const Ruleset& ruleset, double fraction, Random random) {
  std::array<std::vector<TileKey>, 2> land_and_water_keys;
  for (std::int32_t i = 0; i < std::ssize(map.tiles); ++i) {
    const Tile& tile = map.tiles[i];
    const auto resource_count = float(ruleset.get_rule(tile.terrain).resources.size());
    if (resource_count == 0) continue;
    land_and_water_keys[is_water(tile.terrain) ? 1 : 0].push_back(
        {random.unit(i) * resource_count / sum_resource_weights(ruleset, tile), i});
  }
  const Random resource_random = random.derive_stream(-1);
  for (std::vector<TileKey>& keys : land_and_water_keys) {
    select_lowest_keys(keys, fraction * double(keys.size()));
    for (const TileKey tile_key : keys) {
      Tile& tile = map.tiles[tile_key.tile];
      float remaining_weight =
          resource_random.unit(tile_key.tile) * sum_resource_weights(ruleset, tile);
      for (const std::uint8_t resource : ruleset.get_rule(tile.terrain).resources) {
        if (remaining_weight >= 0) tile.resource = resource;
        remaining_weight -= get_resource_weight(ruleset.resources[resource], tile);
      }
    }
  }
}

void place_huts(GameMap& map, const Ruleset& ruleset, const std::vector<Cell>& starts,
                double fraction, Random random) {
  if (ruleset.hut_name.empty()) return;
  std::vector<bool> is_near_start(map.tiles.size());
  const DiskStencil city_area(map.grid, city_radius_squared);
  for (const Cell start : starts) {
    city_area.for_each_cell(start, [&](Cell c) { is_near_start[map.grid.index(c)] = true; });
  }
  std::vector<TileKey> keys;
  double land_tile_count = 0;
  for (std::int32_t i = 0; i < std::ssize(map.tiles); ++i) {
    const Terrain terrain = map.tiles[i].terrain;
    if (is_water(terrain)) continue;
    ++land_tile_count;
    if (ruleset.get_rule(terrain).allows_city && !is_near_start[i]) {
      keys.push_back({random.unit(i), i});
    }
  }
  select_lowest_keys(keys, fraction * land_tile_count);
  for (const TileKey tile_key : keys) map.tiles[tile_key.tile].has_hut = true;
}

}  // namespace worldfarm::formats::freeciv
