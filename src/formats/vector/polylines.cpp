#include "polylines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "strips.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::formats {
namespace {

constexpr int trace_block_side = 256;
/// The tracer reads cells up to two steps away, and one step spans up to two rows.
constexpr int trace_halo_width = 4;
constexpr std::size_t max_coast_point_count = 100'000;

/// Identifies an endpoint that two segments of a polyline share.
using NodeId = std::int64_t;
constexpr NodeId no_node = -1;

struct Chain {
  NodeId first, last;
  std::list<Point> points;
  float value = 0;  ///< of the last segment: a water level or a discharge
};

/// Joins segments that arrive in any order, and emits each polyline once it is complete.
class ChainJoiner {
 public:
  explicit ChainJoiner(std::function<void(const Polyline&, float value)> sink,
                       std::size_t max_point_count = SIZE_MAX)
      : sink_(std::move(sink)), max_point_count_(max_point_count) {}

  void add(Chain chain) {
    if (const auto before = by_last_.find(chain.first); before != by_last_.end()) {
      Chain predecessor = remove(before->second);
      predecessor.points.pop_back();
      chain.points.splice(chain.points.begin(), predecessor.points);
      chain.first = predecessor.first;
    }
    if (const auto after = by_first_.find(chain.last); after != by_first_.end()) {
      Chain successor = remove(after->second);
      successor.points.pop_front();
      chain.points.splice(chain.points.end(), successor.points);
      chain.last = successor.last;
      chain.value = successor.value;
    }
    if (chain.first == chain.last || chain.points.size() >= max_point_count_) {
      return emit_chain(chain);
    }
    const auto inserted = open_chains_.insert(open_chains_.end(), std::move(chain));
    if (inserted->first != no_node) by_first_[inserted->first] = inserted;
    if (inserted->last != no_node) by_last_[inserted->last] = inserted;
  }

  /// Emits the polylines that are still open.
  void finish() {
    while (!open_chains_.empty()) emit_chain(remove(open_chains_.begin()));
  }

 private:
  using ChainIterator = std::list<Chain>::iterator;

  Chain remove(ChainIterator iterator) {
    Chain chain = std::move(*iterator);
    open_chains_.erase(iterator);
    by_first_.erase(chain.first);
    by_last_.erase(chain.last);
    return chain;
  }
  void emit_chain(const Chain& chain) {
    sink_({chain.points.begin(), chain.points.end()}, chain.value);
  }

  std::function<void(const Polyline&, float)> sink_;
  std::size_t max_point_count_;
  std::list<Chain> open_chains_;
  std::unordered_map<NodeId, ChainIterator> by_first_, by_last_;
};

/// The segments within one block of the map.
struct BlockSegments {
  std::vector<Chain> coasts, fresh_shores, salt_shores, rivers;
};

class BlockTracer {
 public:
  BlockTracer(const WorldView& world, Box block)
      : world_(&world), grid_(world.grid()), neighborhood_(grid_.neighborhood()), block_(block) {
    // For each cardinal direction, find the next one counterclockwise on the map.
    std::vector<int> order(neighborhood_.cardinal_count);
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](int k) {
      return std::atan2(-neighborhood_.offsets[k].vector_y, neighborhood_.offsets[k].vector_x);
    });
    for (int i = 0; i < neighborhood_.cardinal_count; ++i) {
      next_direction_[order[i]] = order[(i + 1) % neighborhood_.cardinal_count];
    }
  }

  BlockSegments trace() {
    const Field<float> covers = read_block(Layer::cover), rivers = read_block(Layer::river);
    const auto make_cover_predicate = [&](auto predicate) {
      return [&, predicate](Cell c) { return is_on_map(c) && predicate(Cover(int(covers[c]))); };
    };
    const auto is_land = make_cover_predicate([](Cover c) { return !is_sea(c); });
    const auto is_fresh_lake = make_cover_predicate([](Cover c) { return c == Cover::lake; });
    const auto is_salt = make_cover_predicate([](Cover c) { return c == Cover::salt_lake; });
    BlockSegments segments;
    for_cells_serial(block_, [&](int x, int y) {
      const Cell cell{x, y};
      if (!is_land(cell)) return;
      for_each_boundary_edge(cell, is_land,
                             [&](Edge from, Edge to) { add_coast(from, to, segments.coasts); });
      if (is_fresh_lake(cell)) add_shores(cell, is_fresh_lake, segments.fresh_shores);
      if (is_salt(cell)) add_shores(cell, is_salt, segments.salt_shores);
      if (rivers[cell] != 0) add_river(cell, rivers, segments.rivers);
    });
    return segments;
  }

 private:
  /// The edge of `cell` that faces a cardinal direction.
  struct Edge {
    Cell cell;
    int direction;
  };

  Field<float> read_block(Layer layer) const {
    return world_->read(layer,
                        block_.expand(trace_halo_width, trace_halo_width).intersect(grid_.box()));
  }
  /// Most blocks need few of the layers, so each is read on first use.
  float get_value(Layer layer, Cell c) {
    auto found = layers_.find(layer);
    if (found == layers_.end()) found = layers_.emplace(layer, read_block(layer)).first;
    return found->second[c];
  }
  bool is_on_map(Cell c) const { return grid_.box().contains(c); }
  Cell get_neighbor(Cell c, int k) const {
    return {c.x + neighborhood_.offsets[k].dx[c.y & 1], c.y + neighborhood_.offsets[k].dy};
  }
  Cell get_cell_across(Edge edge) const { return get_neighbor(edge.cell, edge.direction); }
  NodeId get_node_id(Edge edge) const { return grid_.index(edge.cell) * 8 + edge.direction; }

  /// The point at `fraction` of the distance to the neighbor across `edge`, clamped to the map.
  Point interpolate_across(Edge edge, double fraction) const {
    const Point from = grid_.get_position(edge.cell),
                to = grid_.get_position(get_cell_across(edge));
    const Point extent = grid_.extent();
    return {std::clamp(from.x + fraction * (to.x - from.x), 0.0, extent.x),
            std::clamp(from.y + fraction * (to.y - from.y), 0.0, extent.y)};
  }

  /// Calls `visit(edge, next_edge)` for each edge of `cell` on the boundary of the region
  /// `is_inside`.
  template <class Predicate, class Visit>
  void for_each_boundary_edge(Cell cell, const Predicate& is_inside, const Visit& visit) const {
    for (int k = 0; k < neighborhood_.cardinal_count; ++k) {
      if (is_inside(get_neighbor(cell, k))) continue;
      Edge next{cell, next_direction_[k]};
      while (is_inside(get_cell_across(next)))
        next = {get_cell_across(next), next_direction_[next.direction ^ 1]};
      visit(Edge{cell, k}, next);
    }
  }

  /// The interpolated sea-level crossing. It avoids cell centers, where two coasts could touch.
  Point find_waterline(Edge edge) {
    const float land_m = get_value(Layer::elevation, edge.cell);
    const float sea_m = get_value(Layer::elevation, get_cell_across(edge));
    return interpolate_across(
        edge, land_m > sea_m ? std::clamp(land_m / (land_m - sea_m), 0.1f, 0.9f) : 0.5);
  }

  void add_coast(Edge from, Edge to, std::vector<Chain>& segments) {
    if (!is_on_map(get_cell_across(from)) || !is_on_map(get_cell_across(to))) return;
    segments.push_back(
        {get_node_id(from), get_node_id(to), {find_waterline(from), find_waterline(to)}});
  }

  template <class Predicate>
  void add_shores(Cell cell, const Predicate& is_inside, std::vector<Chain>& segments) {
    // A quarter step from any cell center stays on the map, so a clipped shore never reverses.
    const auto get_shore_point = [&](Edge edge) {
      return interpolate_across(edge, is_on_map(get_cell_across(edge)) ? 0.5 : 0.24);
    };
    for_each_boundary_edge(cell, is_inside, [&](Edge from, Edge to) {
      segments.push_back({get_node_id(from),
                          get_node_id(to),
                          {get_shore_point(from), get_shore_point(to)},
                          get_value(Layer::water_level, cell)});
    });
  }

  /// The upstream river cell with the largest discharge, if any.
  std::optional<Cell> find_main_stem(Cell cell, const Field<float>& rivers) {
    std::optional<Cell> largest;
    for (int k = 0; k < neighborhood_.cardinal_count; ++k) {
      const Cell from = get_neighbor(cell, k);
      if (!is_on_map(from) || rivers[from] == 0 || int(get_value(Layer::flow, from)) != (k ^ 1)) {
        continue;
      }
      if (!largest || get_value(Layer::discharge, from) > get_value(Layer::discharge, *largest)) {
        largest = from;
      }
    }
    return largest;
  }

  void add_river(Cell cell, const Field<float>& rivers, std::vector<Chain>& segments) {
    const auto has_outflow = [&](Cell c) {
      return is_on_map(c) && rivers[c] != 0 &&
             int(get_value(Layer::flow, c)) < neighborhood_.cardinal_count;
    };
    if (!has_outflow(cell)) return;
    const Edge outflow{cell, int(get_value(Layer::flow, cell))};
    const bool is_main_stem = has_outflow(get_cell_across(outflow)) &&
                              find_main_stem(get_cell_across(outflow), rivers) == cell;
    segments.push_back({find_main_stem(cell, rivers) ? grid_.index(cell) : no_node,
                        is_main_stem ? grid_.index(get_cell_across(outflow)) : no_node,
                        {grid_.get_position(cell), interpolate_across(outflow, 1)},
                        get_value(Layer::discharge, cell)});
  }

  const WorldView* world_;
  Grid grid_;
  Neighborhood neighborhood_;
  Box block_;
  std::array<int, 8> next_direction_{};
  std::map<Layer, Field<float>> layers_;
};

/// Assigns island rings to lakes as holes. An island's ring always completes before the enclosing
/// shore does.
class LakeAssembler {
 public:
  LakeAssembler(const PolylineSinks& sinks, bool is_salt) : sinks_(&sinks), is_salt_(is_salt) {}

  void operator()(const Polyline& ring, float level_m) {
    double twice_area = 0;  // y points down, so this is positive for a clockwise ring
    for (std::size_t i = 1; i < ring.size(); ++i) {
      twice_area += (ring[i - 1].x - ring[i].x) * (ring[i - 1].y + ring[i].y - 2 * ring[0].y);
    }
    if (twice_area > 0) {
      islands_.emplace(ring[0].y, ring);
      return;
    }
    std::vector<Polyline> rings{ring};
    for (const auto& [first_point, island] : find_enclosed_islands(ring)) {
      rings.push_back(std::move(islands_.extract(island).mapped()));
    }
    sinks_->lake(rings, is_salt_, level_m);
  }

 private:
  using Islands = std::multimap<double, Polyline>;  ///< keyed by the y of the first point

  /// The islands whose first point is inside `ring`, by the even-odd rule.
  std::map<std::pair<double, double>, Islands::iterator> find_enclosed_islands(
      const Polyline& ring) {
    std::map<std::pair<double, double>, Islands::iterator> enclosed;
    for (std::size_t i = 1; i < ring.size(); ++i) {
      const Point a = ring[i - 1], b = ring[i];
      const auto end = islands_.lower_bound(std::max(a.y, b.y));
      for (auto island = islands_.lower_bound(std::min(a.y, b.y)); island != end; ++island) {
        const Point p = island->second[0];
        if (p.x >= a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) continue;
        if (enclosed.erase({p.y, p.x}) == 0) enclosed.emplace(std::pair{p.y, p.x}, island);
      }
    }
    return enclosed;
  }

  const PolylineSinks* sinks_;
  bool is_salt_;
  Islands islands_;
};

}  // namespace

void trace_polylines(const WorldView& world, const PolylineSinks& sinks) {
  ChainJoiner coasts([&](const Polyline& line, float) { sinks.coast(line); },
                     max_coast_point_count);
  ChainJoiner fresh_shores(LakeAssembler(sinks, false)), salt_shores(LakeAssembler(sinks, true));
  ChainJoiner rivers(sinks.river);
  const std::vector<Box> blocks = partition_into_tiles(world.grid().size(), trace_block_side);
  run_ordered_pipeline(
      std::ssize(blocks), [&](std::int64_t i) { return BlockTracer(world, blocks[i]).trace(); },
      [&](std::int64_t, BlockSegments& segments) {
        for (Chain& segment : segments.coasts) coasts.add(std::move(segment));
        for (Chain& segment : segments.fresh_shores) fresh_shores.add(std::move(segment));
        for (Chain& segment : segments.salt_shores) salt_shores.add(std::move(segment));
        for (Chain& segment : segments.rivers) rivers.add(std::move(segment));
      });
  coasts.finish();
  rivers.finish();
}

}  // namespace worldfarm::formats
