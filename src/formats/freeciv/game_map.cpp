#include "game_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::formats::freeciv {
namespace {

constexpr int max_strip_cell_count = 1 << 20;
constexpr int max_strip_row_count = 64;  // the height of a chunk in world.h5
constexpr float shelf_depth_m = 250;

DepositMask classify_deposits(Landform landform, Cover cover, float elevation) {
  using enum Landform;
  const auto is_any_of = [&](auto... landforms) { return ((landform == landforms) || ...); };
  DepositMask deposits = 0;
  if (is_any_of(young_range, old_range, volcano, crater, ocean_ridge)) {
    deposits |= to_mask(Deposit::range);
  }
  // Old ranges contain folded coal seams, as in the Appalachians and the Urals.
  if (is_any_of(basin, delta, rift, old_range)) deposits |= to_mask(Deposit::basin);
  if (is_lake(cover) || (is_sea(cover) && elevation > -shelf_depth_m)) {
    deposits |= to_mask(Deposit::shelf);
  }
  if (cover == Cover::salt_pan) deposits |= to_mask(Deposit::spring);
  return deposits;
}

/// Extends springs to the neighbors of rivers and lakes, and ore to the neighbors of volcanoes.
void spread_deposits(GameMap& map) {
  const int cardinal_count = map.grid.neighborhood().cardinal_count;
  for_cells_serial(map.grid.box(), [&](int x, int y) {
    Tile& tile = map[{x, y}];
    DepositMask spread_mask = 0;
    if (tile.river != River::none || tile.terrain == Terrain::lake) {
      spread_mask = to_mask(Deposit::spring);
    }
    if (tile.terrain == Terrain::volcano) spread_mask = to_mask(Deposit::range);
    if (spread_mask == 0) return;
    tile.deposits |= spread_mask;
    map.for_each_neighbor({x, y}, cardinal_count,
                          [&](Cell neighbor) { map[neighbor].deposits |= spread_mask; });
  });
}

/// Substitutes the terrains and rivers that the ruleset lacks. A river tile whose terrain allows no
/// river becomes the `riverbed` terrain, so that the river stays connected.
void apply_ruleset(const Ruleset& ruleset, GameMap& map) {
  std::array<Terrain, terrain_names.size()> resolved{};
  for (std::size_t i = 0; i < resolved.size(); ++i) {
    resolved[i] = ruleset.resolve_terrain(Terrain(i));
  }
  for (Tile& tile : map.tiles) {
    tile.terrain = resolved[std::size_t(tile.terrain)];
    if (tile.river == River::none) continue;
    if (ruleset.get_rule(tile.river).name.empty()) tile.river = River::river;
    if (ruleset.get_rule(tile.river).name.empty()) {
      tile.river = River::none;
    } else if (!ruleset.get_rule(tile.terrain).allows_river && !is_water(tile.terrain) &&
               tile.terrain != Terrain::inaccessible) {
      tile.terrain = resolved[std::size_t(ruleset.riverbed)];
    }
  }
}

/// The largest size with the grid's aspect ratio that every Freeciv version loads.
Size compute_max_map_size(const Grid& grid) {
  const double scale =
      std::min({1.0, std::sqrt(double(max_tile_count) / double(grid.cell_count())),
                double(max_map_width) / grid.width, double(max_map_side) / grid.height});
  if (scale == 1) return grid.size();
  return {std::max(min_map_side, int(grid.width * scale)),
          std::max(min_map_side, int(grid.height * scale) / 2 * 2)};
}

GameMap copy_world(const WorldView& world) {
  GameMap map(world.grid());
  for_each_tile_strip(world, [&](Box strip, const std::vector<Tile>& tiles) {
    std::ranges::copy(tiles, &map[{0, strip.y}]);
  });
  return map;
}

}  // namespace

DiskStencil::DiskStencil(const Grid& grid, int radius_squared) : grid_(grid) {
  const int max_offset = 2 * int(std::sqrt(radius_squared)) + 2;
  for (const int row : {0, 1}) {
    const Point center = grid.get_position({0, row});
    for_cells_serial(Box{0, 0, 1, 1}.expand(max_offset, max_offset), [&](int dx, int dy) {
      const Point position = grid.get_position({dx, row + dy});
      const double x = position.x - center.x, y = position.y - center.y;
      if (x * x + y * y < radius_squared + 0.5) offsets_[row].push_back({dx, dy});
    });
  }
}

void for_each_tile_strip(const WorldView& world,
                         const std::function<void(Box, const std::vector<Tile>&)>& callback) {
  const Grid& grid = world.grid();
  const int row_count = std::clamp(max_strip_cell_count / grid.width, 1, max_strip_row_count);
  std::vector<Tile> tiles;
  for (int top = 0; top < grid.height; top += row_count) {
    const Box strip = grid.box().intersect({0, top, grid.width, row_count});
    tiles.assign(strip.cell_count(), {});
    const auto read_layer = [&](Layer layer, const auto& assign) {
      const Field<float> values = world.read(layer, strip);
      Tile* tile = tiles.data();
      for_cells_serial(strip, [&](int x, int y) { assign(*tile++, values(x, y), Cell{x, y}); });
    };
    read_layer(Layer::terrain,
               [](Tile& tile, float value, Cell) { tile.terrain = Terrain(value); });
    read_layer(Layer::river, [](Tile& tile, float value, Cell) { tile.river = River(value); });
    const Field<float> cover = world.read(Layer::cover, strip);
    const Field<float> elevation = world.read(Layer::elevation, strip);
    read_layer(Layer::landform, [&](Tile& tile, float value, Cell c) {
      tile.deposits = classify_deposits(Landform(value), Cover(cover[c]), elevation[c]);
    });
    callback(strip, tiles);
  }
}

GameMap make_game_map(const WorldView& world, const FreecivOptions& options,
                      const Ruleset& ruleset) {
  const Grid& grid = world.grid();
  Size size = compute_max_map_size(grid);
  if (options.size) {
    // The size was validated against the full world, and a window of it may be smaller.
    size = {std::min(options.size->width, grid.width), std::min(options.size->height, grid.height)};
  }
  GameMap map =
      size == grid.size() ? copy_world(world) : downsample_world(world, size, options.wetness);
  spread_deposits(map);
  apply_ruleset(ruleset, map);
  return map;
}

}  // namespace worldfarm::formats::freeciv
