// An irregular continent is split by the difference of the shortest-path costs from two seed cells,
// over a varying traversal cost. That difference never increases along the shortest path to the
// first seed, so both parts are connected for any outline, and they may curve around each other.
#include "continent_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/math/noise.hpp"

namespace worldfarm::relief {
namespace {

constexpr double plan_cell_count = 8192;
constexpr double max_landmass_fraction =
    0.8;  ///< of the map; for more land, the coasts are moved outward
/// No split leaves a smaller fraction of all land; well above the 3% that defines a continent.
constexpr double min_continent_fraction = 0.05;
constexpr int unreached = std::numeric_limits<int>::max();

using Continent = std::vector<Cell>;

/// For each split, the fraction of its land that goes to the smaller part.
struct Splits {
  std::vector<double> smaller_fractions;
  double remaining_land = 1;  ///< of the initial landmass, after the last split
};

Splits draw_splits(const PangaeaRules& rules, int continent_count, Random random) {
  Splits splits;
  std::priority_queue<double> areas;
  areas.push(1);
  // Slightly above the rule's minimum, since rasterizing the coasts changes the areas.
  const double min_fraction = rules.min_part_fraction + 0.2 * (0.5 - rules.min_part_fraction);
  for (int k = 1; k < continent_count; ++k) {
    splits.remaining_land -= areas.top() * rules.ocean_fraction;
    const double land = areas.top() * (1 - rules.ocean_fraction);
    const double lower_bound =
        std::clamp(min_continent_fraction * splits.remaining_land / land, min_fraction, 0.5);
    const double fraction =
        splits.smaller_fractions.emplace_back(lower_bound + (0.5 - lower_bound) * random.unit(k));
    areas.pop();
    areas.push(land * fraction);
    areas.push(land * (1 - fraction));
  }
  return splits;
}

/// Dijkstra's shortest-path cost from `start` to each cell of `continent`. Costs are integers, so
/// that ties are exact.
Field<int> compute_path_costs(const Grid& grid, const Field<float>& traversal_cost,
                              const Continent& continent, Cell start) {
  Field<int> cost(grid.box());  // 0 outside the continent, which no path can lower
  for (const Cell cell : continent) cost[cell] = unreached;
  using Entry = std::pair<int, std::int64_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(cost[start] = 0, grid.index(start));
  const Neighborhood& neighborhood = grid.neighborhood();
  while (!queue.empty()) {
    const auto [path_cost, index] = queue.top();
    queue.pop();
    const Cell cell = grid.cell(index);
    if (path_cost > cost[cell]) continue;
    for (const NeighborOffset& offset : neighborhood.offsets) {
      const Cell neighbor{cell.x + offset.dx[0], cell.y + offset.dy};
      const int candidate =
          path_cost + 1 + int(offset.length * (traversal_cost[cell] + traversal_cost[neighbor]));
      if (candidate < cost[neighbor])
        queue.emplace(cost[neighbor] = candidate, grid.index(neighbor));
    }
  }
  return cost;
}

/// Returns the `count` cells with the lowest keys. Ties go to the lower row, then the lower column.
template <class GetKey>
Continent select_lowest(Continent cells, double count, const GetKey& get_key) {
  const auto end =
      cells.begin() + std::clamp<std::int64_t>(std::llround(count), 1, std::ssize(cells));
  std::ranges::sort(cells, {}, [&](Cell c) { return std::tuple(get_key(c), c.y, c.x); });
  return {cells.begin(), end};
}

Continent list_cells(Box box) {
  Continent cells;
  for_cells_serial(box, [&](int x, int y) { cells.push_back({x, y}); });
  return cells;
}

class ContinentPlanner {
 public:
  ContinentPlanner(const Grid& grid, const PangaeaRules& rules, Random random)
      : grid_(grid), rules_(rules), random_(random) {
    if (rules.use_rectangles) return;
    traversal_cost_ =
        Noise(grid, random.derive_stream(0), 7000, 1500, 0.6f).sample_box(grid, grid.box());
    for_cells_serial(grid.box(), [&](int x, int y) {
      traversal_cost_(x, y) = 50 * exact::exp2(2.4f * traversal_cost_(x, y));
    });
  }

  Continent make_landmass(double fraction) const {
    if (rules_.use_rectangles) {
      const double margin = (1 - std::sqrt(fraction)) / 2;
      return list_cells(grid_.box().expand(-int(std::lround(margin * grid_.width)),
                                           -int(std::lround(margin * grid_.height))));
    }
    // A priority flood from the center keeps the landmass connected.
    Field<float> remoteness =
        Noise(grid_, random_.derive_stream(1), 11000, 2000, 0.55f).sample_box(grid_, grid_.box());
    for_cells_serial(grid_.box(), [&](int x, int y) {
      const Point position = grid_.get_planet_coordinates({x, y});
      const float x_squared = exact::square(float(2 * position.x - 1)),
                  y_squared = exact::square(float(2 * position.y - 1));
      const float edge_distance = 1 - exact::sqrt(exact::max(x_squared, y_squared));
      remoteness(x, y) =
          0.42f * remoteness(x, y) + exact::sqrt(x_squared + y_squared) + 0.025f / edge_distance;
    });
    Field<std::uint8_t> unvisited(grid_.box());
    for (const Cell cell : list_cells(grid_.box())) unvisited[cell] = 1;
    using Entry = std::pair<float, std::int64_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    const auto enqueue = [&](Cell c) {
      if (std::exchange(unvisited[c], 0) != 0) frontier.emplace(remoteness[c], grid_.index(c));
    };
    enqueue({grid_.width / 2, grid_.height / 2});
    Continent cells;
    do {
      const Cell cell = cells.emplace_back(grid_.cell(frontier.top().second));
      frontier.pop();
      for (int k = 0; k < 4; ++k) {
        const NeighborOffset& offset = grid_.neighborhood().offsets[k];
        enqueue({cell.x + offset.dx[0], cell.y + offset.dy});
      }
    } while (double(cells.size()) < fraction * double(grid_.cell_count()));
    return cells;
  }

  /// Returns the two parts, without the ocean between them.
  std::array<Continent, 2> split_continent(const Continent& continent, double smaller_fraction,
                                           int split_index) const {
    const Random random = random_.derive_stream(2).derive_stream(split_index);
    const double first = (random.uniform_int(0, 2) == 0 ? smaller_fraction : 1 - smaller_fraction) *
                         (1 - rules_.ocean_fraction);
    const std::array<double, 2> fractions{first, 1 - rules_.ocean_fraction - first};
    return rules_.use_rectangles ? split_rectangle(continent, fractions)
                                 : split_irregular(continent, fractions, random);
  }

 private:
  /// Splits the longer side.
  static std::array<Continent, 2> split_rectangle(const Continent& continent,
                                                  std::array<double, 2> fractions) {
    const Cell corner = continent.front();
    const Box box{corner.x, corner.y, continent.back().x - corner.x + 1,
                  continent.back().y - corner.y + 1};
    std::array<Box, 2> parts{box, box};
    const auto length = box.width >= box.height ? &Box::width : &Box::height;
    const auto start = box.width >= box.height ? &Box::x : &Box::y;
    const int land_length = std::max(
        2,
        std::min(box.*length - 1, int(std::lround(box.*length * (fractions[0] + fractions[1])))));
    parts[0].*length =
        std::clamp(int(std::lround(land_length * fractions[0] / (fractions[0] + fractions[1]))), 1,
                   land_length - 1);
    parts[1].*length = land_length - parts[0].*length;
    parts[1].*start += box.*length - parts[1].*length;
    return {list_cells(parts[0]), list_cells(parts[1])};
  }

  std::array<Continent, 2> split_irregular(const Continent& continent,
                                           std::array<double, 2> fractions, Random random) const {
    // The most distant of a few random pairs, so that the split tends to cross the long axis.
    constexpr int pair_count = 6;
    std::array<Cell, 2> seed_cells{};
    int max_distance_squared = -1;
    for (int k = 0; k < pair_count; ++k) {
      const Cell a = continent[random.uniform_int(2 * k + 1, std::ssize(continent))];
      const Cell b = continent[random.uniform_int(2 * k + 2, std::ssize(continent))];
      const int distance_squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
      if (distance_squared > max_distance_squared)
        std::tie(max_distance_squared, seed_cells) = std::pair(distance_squared, std::array{a, b});
    }
    const std::array<Field<int>, 2> costs{
        compute_path_costs(grid_, traversal_cost_, continent, seed_cells[0]),
        compute_path_costs(grid_, traversal_cost_, continent, seed_cells[1])};
    const auto select_part = [&](int side) {
      const Field<int>&own = costs[side], &other = costs[1 - side];
      return select_lowest(continent, fractions[side] * double(continent.size()),
                           [&](Cell c) { return std::pair(own[c] - other[c], own[c]); });
    };
    return {select_part(0), select_part(1)};
  }

  Grid grid_;
  PangaeaRules rules_;
  Random random_;
  Field<float> traversal_cost_;  ///< per cell
};

/// Chamfer distance transform, in two sweeps: replaces large values by the distance to the nearest
/// zero.
void apply_distance_transform(Field<float>& distance) {
  constexpr float diagonal_length = 1.4f;
  const Box box = distance.box();
  for (const int direction : {1, -1}) {
    for (int y = direction > 0 ? 0 : box.height - 1; y >= 0 && y < box.height; y += direction) {
      for (int x = direction > 0 ? 0 : box.width - 1; x >= 0 && x < box.width; x += direction) {
        const float cardinal_distance =
            exact::min(distance(x - direction, y), distance(x, y - direction)) + 1;
        const float diagonal_distance =
            exact::min(distance(x - 1, y - direction), distance(x + 1, y - direction)) +
            diagonal_length;
        distance(x, y) =
            exact::min(distance(x, y), exact::min(cardinal_distance, diagonal_distance));
      }
    }
  }
}

}  // namespace

ContinentPlan plan_continents(Point extent, const PangaeaRules& rules, int continent_count,
                              double land_fraction, Random random) {
  constexpr double min_side_cells = 16;
  const double width = std::clamp(std::sqrt(plan_cell_count * extent.x / extent.y), min_side_cells,
                                  plan_cell_count / min_side_cells);
  const Grid grid{int(std::lround(width)), int(std::lround(plan_cell_count / width)),
                  Topology::square, Wrap::none};
  const Box box = grid.box();

  const Splits splits = draw_splits(rules, continent_count, random.derive_stream(0));
  const ContinentPlanner planner(grid, rules, random.derive_stream(1));
  std::vector<Continent> continents{planner.make_landmass(
      std::clamp(land_fraction / splits.remaining_land, 0.02, max_landmass_fraction))};
  for (const double smaller_fraction : splits.smaller_fractions) {
    Continent& largest = *std::ranges::max_element(continents, {}, &Continent::size);
    auto [first, second] =
        planner.split_continent(largest, smaller_fraction, int(continents.size()));
    largest = std::move(first);
    continents.push_back(std::move(second));
  }

  const auto max_distance = float(grid.width + grid.height);
  Field<float> sea_distance(box), nearest(box, max_distance), second_nearest(box, 3 * max_distance);
  for (const Continent& continent : continents) {
    Field<float> land_distance(box, max_distance);
    for (const Cell cell : continent) land_distance[cell] = 0, sea_distance[cell] = max_distance;
    apply_distance_transform(land_distance);
    for_cells_serial(box, [&](int x, int y) {
      second_nearest(x, y) =
          exact::min(second_nearest(x, y), exact::max(nearest(x, y), land_distance(x, y)));
      nearest(x, y) = exact::min(nearest(x, y), land_distance(x, y));
    });
  }
  apply_distance_transform(sea_distance);

  ContinentPlan plan{grid, Field<float>(box), Field<float>(box)};
  for_cells_serial(box.expand(halo_width, halo_width), [&](int x, int y) {
    const Cell cell{std::clamp(x, 0, grid.width - 1), std::clamp(y, 0, grid.height - 1)};
    const float edge_distance =
        0.5f + float(std::min({x, y, grid.width - 1 - x, grid.height - 1 - y}));
    plan.coast_distance(x, y) =
        sea_distance[cell] > 0 ? sea_distance[cell] - 0.5f : 0.5f - nearest[cell];
    plan.divide_distance(x, y) =
        exact::min(edge_distance, (second_nearest[cell] - nearest[cell]) / 2);
  });
  return plan;
}

}  // namespace worldfarm::relief
