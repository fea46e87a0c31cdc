// Rasterizes rivers as lines. Flow directions are cardinal, so the cell centers are first smoothed
// along each stream, and then joined by quadratic Bézier curves.
#include <algorithm>
#include <cmath>
#include <vector>

#include "surface.hpp"
#include "worldfarm/classify/flow_network.hpp"
#include "worldfarm/grid/point_arithmetic.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::render {
namespace {

/// A river is drawn if its discharge is that of this catchment area at typical runoff.
constexpr float min_catchment_pixels = 70, min_catchment_cells = 3;
constexpr float runoff_m3_per_s_km2 = 0.01f;
/// From this cell size up, every river of the scenario is drawn, whatever its discharge.
constexpr float min_game_river_cell_pixels = 7;
constexpr int smoothing_pass_count = 2;
constexpr int no_node = -1;

struct RiverNode {
  Cell cell;
  Point position;
  float relative_discharge;  ///< discharge over the threshold; 0 at a mouth
  int downstream = no_node;  ///< the index of the node that this one drains to
  int upstream = no_node;    ///< the index of the largest inflow
};

class RiverGraph {
 public:
  /// Selects the rivers of at least `min_discharge` m³/s, and optionally those of the scenario.
  RiverGraph(const Frame& frame, const Plane& cover, float min_discharge, bool include_game_rivers)
      : frame_(&frame), node_indices_(frame.cell_box(), no_node) {
    const Plane game_river = include_game_rivers ? frame.read(Layer::river) : Plane();
    const classify::FlowNetwork flow_network(frame.world(), frame.cell_box(), frame.level());
    for_cells_serial(frame.cell_box().expand(-1, -2), [&](int x, int y) {
      const bool is_game_river = include_game_rivers && game_river(x, y) > 0;
      if ((flow_network.discharge({x, y}) < min_discharge && !is_game_river) ||
          is_water_cover(cover(x, y))) {
        return;
      }
      const int current = find_or_add_node({x, y});
      nodes_[current].relative_discharge =
          exact::max(flow_network.discharge({x, y}) / min_discharge, is_game_river ? 2 : 0);
      if (const auto receiver = flow_network.find_receiver({x, y})) {
        const int downstream = find_or_add_node(*receiver);
        nodes_[current].downstream = downstream;
        const int main_inflow = nodes_[downstream].upstream;
        if (main_inflow == no_node ||
            nodes_[main_inflow].relative_discharge < nodes_[current].relative_discharge) {
          nodes_[downstream].upstream = current;
        }
      }
    });
    for (int pass = 0; pass < smoothing_pass_count; ++pass) smooth_positions();
    jitter_positions();
  }

  const std::vector<RiverNode>& nodes() const { return nodes_; }

 private:
  int find_or_add_node(Cell cell) {
    if (node_indices_[cell] == no_node) {
      node_indices_[cell] = int(nodes_.size());
      nodes_.push_back({cell, frame_->get_cell_center(cell), 0});
    }
    return node_indices_[cell];
  }

  void smooth_positions() {
    const std::vector<RiverNode> previous = nodes_;
    for (RiverNode& node : nodes_) {
      if (node.upstream == no_node || node.downstream == no_node) continue;
      node.position = lerp(node.position, lerp(previous[node.upstream].position,
                                               previous[node.downstream].position));
    }
  }

  /// Prevents a river along a row or a column from being a straight line.
  void jitter_positions() {
    const Random random(0, "meanders");
    const Grid& grid = frame_->level_grid();
    const float max_offset = 0.22f * frame_->cell_pixels();
    for (RiverNode& node : nodes_) {
      const auto index = grid.index(grid.wrap_cell(node.cell).value_or(node.cell));
      node.position.x += random.uniform(2 * index, -max_offset, max_offset);
      node.position.y += random.uniform(2 * index + 1, -max_offset, max_offset);
    }
  }

  const Frame* frame_;
  Field<int> node_indices_;
  std::vector<RiverNode> nodes_;
};

/// Blends by maximum coverage, so that joints are invisible and the order is irrelevant.
void rasterize_segment(Plane& coverage, Point from, Point to, float width) {
  const float edge = 0.5f * exact::max(width, 1) + 0.5f, strength = exact::min(width, 1);
  const auto get_begin = [=](double a, double b) {
    return int(std::ceil(std::min(a, b) - edge - 0.5));
  };
  const auto get_end = [=](double a, double b) {
    return int(std::ceil(std::max(a, b) + edge - 0.5));
  };
  const int left = get_begin(from.x, to.x), top = get_begin(from.y, to.y);
  const Box box{left, top, get_end(from.x, to.x) - left, get_end(from.y, to.y) - top};
  const auto dx = float(to.x - from.x), dy = float(to.y - from.y);
  const float inverse_length_squared = 1 / (dx * dx + dy * dy + 1e-9f);
  for_cells_serial(box.intersect(coverage.box()), [&](int x, int y) {
    const auto px = float(x + 0.5 - from.x), py = float(y + 0.5 - from.y);
    const float t = exact::clamp((px * dx + py * dy) * inverse_length_squared, 0, 1);
    const float segment_distance =
        exact::sqrt(exact::square(px - t * dx) + exact::square(py - t * dy));
    coverage(x, y) = exact::max(coverage(x, y), strength * exact::min(edge - segment_distance, 1));
  });
}

Plane rasterize_graph(const Frame& frame, const RiverGraph& graph, float width_scale) {
  const std::vector<RiverNode>& nodes = graph.nodes();
  const float cell_pixels = frame.cell_pixels();
  const float min_width = 0.3f * width_scale * exact::sqrt(exact::max(1, cell_pixels / 4));
  const auto compute_width = [&](const RiverNode& node) {
    return min_width * exact::pow(exact::min(node.relative_discharge, 200), 0.36f);
  };
  const int segment_count = std::clamp(int(cell_pixels / 2), 1, 16);

  Plane coverage(frame.padded_region());
  for (int i = 0; i < int(nodes.size()); ++i) {
    const RiverNode& node = nodes[i];
    if (node.relative_discharge == 0 || node.downstream == no_node) continue;
    const RiverNode& downstream = nodes[node.downstream];
    const float width = compute_width(node);
    const float first_width =
        node.upstream == no_node ? width / 3 : compute_width(nodes[node.upstream]);
    const Point start = node.upstream == no_node
                            ? node.position
                            : lerp(nodes[node.upstream].position, node.position);
    const auto rasterize_curve = [&](Point from, Point control, Point to, float from_width) {
      Point last = from;
      for (int segment = 1; segment <= segment_count; ++segment) {
        const double t = double(segment) / segment_count;
        const Point end = lerp(lerp(from, control, t), lerp(control, to, t), t);
        rasterize_segment(coverage, last, end, exact::lerp(from_width, width, float(t)));
        last = end;
      }
    };
    const Point midpoint = lerp(node.position, downstream.position);
    rasterize_curve(start, node.position, midpoint, first_width);
    // The next node's curve continues the main stream; a tributary needs a curve to join it.
    if (downstream.downstream == no_node) {
      rasterize_segment(coverage, midpoint, downstream.position, width);
    } else if (downstream.upstream != i) {
      rasterize_curve(midpoint, downstream.position,
                      lerp(downstream.position, nodes[downstream.downstream].position), width);
    }
  }
  return coverage;
}

}  // namespace

Plane rasterize_rivers(const Frame& frame, const Plane& cover, float width_scale,
                       float threshold_scale) {
  const float cell_pixels = frame.cell_pixels();
  const float catchment = exact::max(threshold_scale * min_catchment_pixels,
                                     min_catchment_cells * cell_pixels * cell_pixels);
  const float min_discharge = runoff_m3_per_s_km2 * exact::square(frame.pixel_km()) * catchment;
  return rasterize_graph(
      frame, RiverGraph(frame, cover, min_discharge, cell_pixels >= min_game_river_cell_pixels),
      width_scale);
}

Plane rasterize_game_rivers(const Frame& frame, const Plane& cover) {
  constexpr float unreachable_discharge = 1e30f;
  return rasterize_graph(frame, RiverGraph(frame, cover, unreachable_discharge, true), 2);
}

}  // namespace worldfarm::render
