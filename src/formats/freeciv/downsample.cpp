// Downsamples a world to a smaller tile map. Each tile takes the majority terrain of its cells.
// Hills and mountains keep their fraction of the land, so that narrow ranges survive. The main
// rivers are retraced upstream from their mouths along the highest discharge, so that they are
// connected on the new grid.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "game_map.hpp"
#include "worldfarm/classify/rivers.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::formats::freeciv {
namespace {

/// The height of the ring buffer of histograms. A row of cells maps to at most three rows of tiles.
constexpr int buffered_row_count = 4;

bool is_highland(Terrain terrain) {
  return get_base_terrain(terrain) == Terrain::hills ||
         get_base_terrain(terrain) == Terrain::mountains;
}
bool is_lowland(Terrain terrain) { return !is_water(terrain) && !is_highland(terrain); }
template <Terrain base_terrain>
bool has_base_terrain(Terrain terrain) {
  return get_base_terrain(terrain) == base_terrain;
}

/// Counts of the world cells that map to one tile.
struct CellHistogram {
  using Predicate = bool (*)(Terrain);
  std::array<std::int32_t, terrain_names.size()> terrain{};
  std::array<std::int32_t, deposit_names.size()> deposits{};
  std::int32_t cell_count = 0;
  float max_discharge = 0;
  River river = River::none;

  std::int32_t count_if(Predicate predicate) const {
    std::int32_t sum = 0;
    for (std::size_t i = 0; i < terrain.size(); ++i) sum += predicate(Terrain(i)) ? terrain[i] : 0;
    return sum;
  }
  /// The most frequent terrain that satisfies `predicate`, if it is more frequent than `mode`.
  Terrain find_mode(Predicate predicate, Terrain mode) const {
    for (std::size_t i = 0; i < terrain.size(); ++i) {
      if (predicate(Terrain(i)) && terrain[i] > terrain[std::size_t(mode)]) mode = Terrain(i);
    }
    return mode;
  }
};

/// The part of a tile's histogram that the passes over the full map need.
struct TileSummary {
  float max_discharge = 0;  ///< m³/s, over the tile's river and lake cells
  Terrain hills = Terrain::hills, mountains = Terrain::mountains, shallow_sea = Terrain::ocean;
  std::uint8_t highland_score = 0;
  bool has_sea = false, has_salt_pan = false;
  River river = River::none;
};

class Downsampler {
 public:
  explicit Downsampler(const Grid& grid)
      : map_(grid),
        summaries_(grid.cell_count()),
        histograms_(std::size_t(buffered_row_count) * grid.width) {}

  void accumulate_cells(const WorldView& world) {
    for_each_tile_strip(world, [&](Box strip, const std::vector<Tile>& cells) {
      const Field<float> discharge = world.read(Layer::discharge, strip);
      const Tile* cell = cells.data();
      for_cells_serial(strip, [&](int x, int y) {
        const Cell tile_cell = rescale_cell(world.grid(), {x, y}, map_.grid);
        while (tile_cell.y >= flushed_row_count_ + buffered_row_count) flush_row();
        add_cell(get_histogram(tile_cell), *cell++, discharge(x, y));
      });
    });
    while (flushed_row_count_ < map_.grid.height) flush_row();
  }

  void assign_highlands() {
    std::vector<std::int32_t> land = list_land_tiles();
    const auto to_tile_count = [&](std::int64_t cell_count) {
      return std::size_t(double(land.size()) * double(cell_count) /
                         double(std::max(land_cell_count_, {1})));
    };
    std::ranges::stable_sort(land, std::greater{},
                             [&](int i) { return summaries_[i].highland_score; });
    for (std::size_t rank = 0; rank < to_tile_count(highland_cell_count_); ++rank) {
      const TileSummary& summary = summaries_[land[rank]];
      if (summary.highland_score == 0) break;
      map_.tiles[land[rank]].terrain =
          rank < to_tile_count(mountain_cell_count_) ? summary.mountains : summary.hills;
    }
  }

  void reclassify_coastal_water() {
    for_cells_serial(map_.grid.box(), [&](int x, int y) {
      Terrain& terrain = map_[{x, y}].terrain;
      if (!is_water(terrain)) return;
      bool touches_sea = false, touches_land = false;
      map_.for_each_neighbor({x, y}, map_.grid.neighborhood().neighbor_count, [&](Cell neighbor) {
        touches_sea |= is_sea(map_[neighbor].terrain);
        touches_land |= !is_water(map_[neighbor].terrain);
      });
      const Terrain shallow_sea = summaries_[map_.grid.index({x, y})].shallow_sea;
      if (!touches_sea) {
        if (is_sea(terrain)) terrain = Terrain::lake;
      } else if (touches_land || !is_sea(terrain)) {
        terrain = shallow_sea;
      }
    });
  }

  void trace_main_rivers(double river_fraction) {
    std::vector<std::int32_t> river_tiles = list_land_tiles();
    const auto max_river_tile_count = std::size_t(river_fraction * double(river_tiles.size()));
    std::erase_if(river_tiles, [&](int i) { return summaries_[i].river == River::none; });
    std::ranges::stable_sort(river_tiles, std::greater{},
                             [&](int i) { return summaries_[i].max_discharge; });
    river_tiles.resize(std::min(river_tiles.size(), max_river_tile_count));
    if (river_tiles.empty()) return;
    const std::vector<std::int32_t> receivers = build_receiver_tree(river_tiles);
    // The source tile gets no river: most are only clipped at a corner by a larger river.
    for (const std::int32_t source : river_tiles) {
      if (receivers[source] < 0 || touches_another_river(receivers[source], receivers)) continue;
      for (auto i = receivers[source]; receivers[i] != i && map_.tiles[i].river == River::none;) {
        map_.tiles[i].river = std::max(summaries_[i].river, River::river);
        if (receivers[i] == off_map_outlet) break;
        i = receivers[i];
      }
    }
  }

  GameMap release_map() { return std::move(map_); }

 private:
  static constexpr std::int32_t unvisited = -1, off_map_outlet = -2;

  CellHistogram& get_histogram(Cell c) {
    return histograms_[std::size_t(c.y % buffered_row_count) * map_.grid.width + c.x];
  }

  void add_cell(CellHistogram& histogram, const Tile& cell, float cell_discharge) {
    ++histogram.cell_count;
    ++histogram.terrain[std::size_t(cell.terrain)];
    for (std::size_t i = 0; i < histogram.deposits.size(); ++i) {
      histogram.deposits[i] += (cell.deposits >> i) & 1;
    }
    if (cell.river != River::none || has_base_terrain<Terrain::lake>(cell.terrain)) {
      histogram.max_discharge = std::max(histogram.max_discharge, cell_discharge);
    }
    histogram.river = std::max(histogram.river, cell.river);
  }

  void flush_row() {
    const int y = flushed_row_count_++, width = map_.grid.width;
    // If the two sizes are nearly equal, a tile may contain no cell center. It then uses the
    // nearest nonempty histogram to its left, or the first in the row.
    const CellHistogram* nonempty =
        std::find_if(&get_histogram({0, y}), &get_histogram({width - 1, y}),
                     [](const CellHistogram& histogram) { return histogram.cell_count > 0; });
    for (int x = 0; x < width; ++x) {
      if (get_histogram({x, y}).cell_count > 0) nonempty = &get_histogram({x, y});
      classify_tile(*nonempty, {x, y});
    }
    std::fill_n(&get_histogram({0, y}), width, CellHistogram{});
  }

  void classify_tile(const CellHistogram& histogram, Cell tile_cell) {
    const std::int32_t sea_count = histogram.count_if(is_sea),
                       water_count = histogram.count_if(is_water);
    const std::int32_t highland_count = histogram.count_if(is_highland),
                       mountain_count = histogram.count_if(has_base_terrain<Terrain::mountains>);
    const std::int32_t land_count = histogram.cell_count - water_count;
    land_cell_count_ += land_count;
    highland_cell_count_ += highland_count;
    mountain_cell_count_ += mountain_count;
    Tile& tile = map_[tile_cell];
    // Ties are broken in a checkerboard pattern, so that the land area is unbiased.
    if (land_count + (tile_cell.x + tile_cell.y) % 2 > water_count) {
      tile.terrain = histogram.find_mode(is_lowland, Terrain::plains);
    } else if (2 * sea_count >= water_count) {
      tile.terrain = histogram.find_mode(is_sea, Terrain::ocean);
    } else {
      tile.terrain = histogram.find_mode(has_base_terrain<Terrain::lake>, Terrain::lake);
    }
    for (std::size_t i = 0; i < histogram.deposits.size(); ++i) {
      if (3 * histogram.deposits[i] >= histogram.cell_count) tile.deposits |= to_mask(Deposit(i));
    }
    // Random jitter breaks ties, which would otherwise favor the northern tiles.
    const float jitter = Random(0, "gather").unit(map_.grid.index(tile_cell));
    const float highland_score =
        highland_count > 0
            ? 100 * float(highland_count + mountain_count) / float(land_count) + 16 * jitter + 1
            : 0;
    const bool has_only_deep_sea =
        sea_count > 0 && histogram.count_if(has_base_terrain<Terrain::ocean>) == 0;
    summaries_[map_.grid.index(tile_cell)] = {
        .max_discharge = histogram.max_discharge,
        .hills = histogram.find_mode(has_base_terrain<Terrain::hills>, Terrain::hills),
        .mountains = histogram.find_mode(has_base_terrain<Terrain::mountains>, Terrain::mountains),
        .shallow_sea = has_only_deep_sea
                           ? histogram.find_mode(is_sea, Terrain::ocean)
                           : histogram.find_mode(has_base_terrain<Terrain::ocean>, Terrain::ocean),
        .highland_score = std::uint8_t(highland_score),
        .has_sea = sea_count > 0,
        .has_salt_pan = histogram.deposits[std::size_t(Deposit::spring)] > 0,
        .river = histogram.river};
  }

  std::vector<std::int32_t> list_land_tiles() const {
    std::vector<std::int32_t> land;
    for (std::int32_t i = 0; i < std::ssize(map_.tiles); ++i) {
      if (!is_water(map_.tiles[i].terrain)) land.push_back(i);
    }
    return land;
  }

  /// Freeciv connects adjacent river tiles, so parallel rivers would look like a ladder.
  bool touches_another_river(std::int32_t tile, const std::vector<std::int32_t>& receivers) const {
    bool touches = false;
    map_.for_each_neighbor(
        map_.grid.cell(tile), map_.grid.neighborhood().cardinal_count, [&](Cell neighbor) {
          touches |=
              map_[neighbor].river != River::none && map_.grid.index(neighbor) != receivers[tile];
        });
    return touches;
  }

  /// Whether the discharge is a strict local maximum with no water or sea cell adjacent.
  bool is_inland_sink(std::int32_t tile) const {
    bool is_sink = true;
    map_.for_each_neighbor(map_.grid.cell(tile), map_.grid.neighborhood().neighbor_count,
                           [&](Cell neighbor) {
                             const TileSummary& other = summaries_[map_.grid.index(neighbor)];
                             is_sink &= !other.has_sea && !is_water(map_[neighbor].terrain) &&
                                        other.max_discharge < summaries_[tile].max_discharge;
                           });
    return is_sink;
  }

  /// The index of each tile's downstream neighbor, or its own index at an outlet. This is Prim's
  /// spanning tree, grown from the water in order of decreasing discharge.
  std::vector<std::int32_t> build_receiver_tree(const std::vector<std::int32_t>& river_tiles) {
    const Grid& grid = map_.grid;
    std::vector<std::int32_t> receivers(map_.tiles.size(), unvisited);
    std::priority_queue<std::pair<float, std::int32_t>> frontier;
    const auto enqueue_neighbors = [&](std::int32_t tile) {
      map_.for_each_neighbor(
          grid.cell(tile), grid.neighborhood().cardinal_count, [&](Cell neighbor) {
            const auto i = std::int32_t(grid.index(neighbor));
            if (receivers[i] != unvisited) return;
            receivers[i] = tile;
            // An inlet that is too narrow to become a sea tile is still the preferred outlet.
            frontier.emplace(summaries_[i].has_sea ? std::numeric_limits<float>::max()
                                                   : summaries_[i].max_discharge,
                             i);
          });
    };
    const bool is_window = grid.placement.span != Point{1, 1};
    for (const std::int32_t i : river_tiles) {
      if (!is_inland_sink(i)) continue;
      if (is_window && !grid.box().expand(-1, -2).contains(grid.cell(i))) {
        receivers[i] = off_map_outlet;
        frontier.emplace(summaries_[i].max_discharge, i);
      } else {
        receivers[i] = i;
        map_.tiles[i].terrain = summaries_[i].has_salt_pan ? Terrain::desert : Terrain::lake;
      }
    }
    for (std::int32_t i = 0; i < std::ssize(receivers); ++i) {
      if (is_water(map_.tiles[i].terrain)) receivers[i] = i;
    }
    for (std::int32_t i = 0; i < std::ssize(receivers); ++i) {
      if (receivers[i] == i) enqueue_neighbors(i);
    }
    while (!frontier.empty()) {
      const std::int32_t tile = frontier.top().second;
      frontier.pop();
      enqueue_neighbors(tile);
    }
    return receivers;
  }

  GameMap map_;
  std::vector<TileSummary> summaries_;
  std::vector<CellHistogram> histograms_;  ///< a ring buffer of `buffered_row_count` rows
  int flushed_row_count_ = 0;
  // Totals over the world's cells.
  std::int64_t land_cell_count_ = 0, highland_cell_count_ = 0, mountain_cell_count_ = 0;
};

}  // namespace

Cell rescale_cell(const Grid& from, Cell cell, const Grid& to) {
  const Point position = from.get_position(cell);
  Cell target = to.find_nearest_cell(
      {position.x * to.width / from.width, position.y * to.height / from.height});
  target.y = std::clamp(target.y, 0, to.height - 1);
  return to.wrap_cell(target).value_or(Cell{std::clamp(target.x, 0, to.width - 1), target.y});
}

GameMap downsample_world(const WorldView& world, Size size, double wetness) {
  Grid grid = world.grid();
  grid.width = size.width;
  grid.height = size.height;
  Downsampler downsampler(grid);
  downsampler.accumulate_cells(world);
  downsampler.assign_highlands();
  downsampler.reclassify_coastal_water();
  downsampler.trace_main_rivers(classify::get_river_fraction(grid, wetness));
  return downsampler.release_map();
}

}  // namespace worldfarm::formats::freeciv
