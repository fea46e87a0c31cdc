// The tile map of a scenario. It is stored in memory in full, since Freeciv's limits bound its
// size.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "ruleset.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::formats::freeciv {

inline constexpr std::int64_t max_tile_count = 2'048'000;
inline constexpr int min_map_side = 16, max_map_side = 128'000;
inline constexpr int max_map_width = 4094;  ///< a longer row crashes Freeciv 3.0

/// A bit mask of Deposit values.
using DepositMask = std::uint8_t;
constexpr DepositMask to_mask(Deposit deposit) {
  return DepositMask(1U << std::to_underlying(deposit));
}

struct Tile {
  static constexpr std::uint8_t no_resource = 255;
  Terrain terrain = Terrain::ocean;
  River river = River::none;
  DepositMask deposits = 0;
  std::uint8_t resource = no_resource;  ///< an index into Ruleset::resources
  bool has_hut = false;
};

struct GameMap {
  explicit GameMap(const Grid& map_grid) : grid(map_grid), tiles(grid.cell_count()) {}
  Tile& operator[](Cell cell) { return tiles[grid.index(cell)]; }
  const Tile& operator[](Cell cell) const { return tiles[grid.index(cell)]; }

  /// Calls `visit(cell)` for each of the first `neighbor_count` neighbors that is on the map.
  template <class Visitor>
  void for_each_neighbor(Cell cell, int neighbor_count, const Visitor& visit) const {
    for (int k = 0; k < neighbor_count; ++k) {
      if (const std::optional<Cell> neighbor = grid.find_neighbor(cell, k)) visit(*neighbor);
    }
  }

  Grid grid;
  std::vector<Tile> tiles;
};

/// The cells within a fixed radius of a center cell.
class DiskStencil {
 public:
  /// `radius_squared` is in cardinal steps, squared.
  DiskStencil(const Grid& grid, int radius_squared);

  template <class Visitor>
  void for_each_cell(Cell center, const Visitor& visit) const {
    for (const Cell offset : offsets_[center.y & 1]) {
      if (const auto cell = grid_.wrap_cell({center.x + offset.x, center.y + offset.y})) {
        visit(*cell);
      }
    }
  }

 private:
  Grid grid_;
  std::array<std::vector<Cell>, 2> offsets_;  ///< indexed by the parity of the center's row
};

/// The work radius of a city: 21 tiles, or 19 on a hex grid.
inline constexpr int city_radius_squared = 5;

/// Converts the world's cells to tiles in row-major strips, from north to south.
void for_each_tile_strip(
    const WorldView& world,
    const std::function<void(Box strip, const std::vector<Tile>& tiles)>& callback);

/// Reduces the world to `size`, preserving coasts, ranges and main rivers. `wetness` is 0 to 1.
GameMap downsample_world(const WorldView& world, Size size, double wetness);
/// The cell of grid `to` at the same relative position as `cell` of grid `from`.
Cell rescale_cell(const Grid& from, Cell cell, const Grid& to);

/// Converts the world to a size that Freeciv loads, and to the ruleset's terrains and rivers.
GameMap make_game_map(const WorldView& world, const FreecivOptions& options,
                      const Ruleset& ruleset);

/// `fraction` is of the tiles whose terrain allows a resource.
void place_resources(GameMap& map, const Ruleset& ruleset, double fraction, Random random);
/// `fraction` is of the land tiles. No hut is placed within the city radius of a start.
void place_huts(GameMap& map, const Ruleset& ruleset, const std::vector<Cell>& starts,
                double fraction, Random random);

}  // namespace worldfarm::formats::freeciv
