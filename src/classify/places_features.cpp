// Finds the main seas, mountain ranges and rivers. None crosses the map's edge, where its label
// would be clipped.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "places_terrain_sample.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::classify {
namespace {

constexpr int max_sea_count = 16, max_range_count = 12, max_river_count = 16;
constexpr int min_range_cells = 14, min_river_cells = 6, label_point_count = 7;

constexpr float pack_ice_c = -7, min_range_height_m = 600, min_source_fraction = 0.025f;
/// Fractions of the side of a square with the map's area.
constexpr double min_sea_radius_fraction = 0.011, max_range_radius_fraction = 0.085;
constexpr double min_ocean_radius_km = 2000, max_gulf_radius_km = 1100, max_bay_radius_km = 500;

double compute_side_km(const TerrainSample& sample) {
  const Grid& grid = sample.world->grid();
  return std::sqrt(Geometry(grid).mean_cell_area_km2() * double(grid.cell_count()));
}

/// Returns the cells whose value exceeds `min_value`, in descending order.
template <class Value>
std::vector<Cell> rank_cells(const TerrainSample& sample, float min_value, const Value& value) {
  std::vector<Cell> cells;
  for_cells_serial(sample.box, [&](int x, int y) {
    if (value(Cell{x, y}) > min_value) cells.push_back({x, y});
  });
  std::ranges::stable_sort(cells, std::greater{}, value);
  return cells;
}

/// Returns the distance in km to land, pack ice or the map's edge, by a two-pass chamfer transform.
Field<float> compute_shore_distances(const TerrainSample& sample) {
  const Box box = sample.box;
  Field<float> km(box);
  for_cells_serial(box.expand(-1, -1), [&](int x, int y) {
    km(x, y) = is_sea(sample.cover({x, y})) && sample.temperature(x, y) > pack_ice_c ? 1e9f : 0;
  });
  const auto relax = [&](int x, int y) {
    if (km(x, y) == 0) return;
    sample.for_neighbors({x, y}, [&](Cell neighbor) {
      km(x, y) =
          exact::min(km(x, y), km[neighbor] + float(sample.compute_distance_km({x, y}, neighbor)));
    });
  };
  for_cells_serial(box, relax);
  for_cells_serial(box, [&](int x, int y) { relax(box.width - 1 - x, box.height - 1 - y); });
  return km;
}

/// Whether land lies within 2.5 times `radius_km` in at least two thirds of the directions.
bool is_landlocked(const TerrainSample& sample, Cell center, double radius_km) {
  constexpr int ray_count = 16, sample_count = 8;
  const double cell_width_km = sample.compute_distance_km({0, 0}, {1, 0});
  const double cell_height_km = sample.compute_distance_km({0, 0}, {0, 2}) / 2;
  int blocked_count = 0;
  for (int ray = 0; ray < ray_count; ++ray) {
    const float angle_turns = float(ray) / ray_count;
    for (int i = 1; i <= sample_count; ++i) {
      const double km = radius_km * (1 + 1.5 * i / sample_count);
      const Cell sample_cell{center.x + int(km * exact::cos_turns(angle_turns) / cell_width_km),
                             center.y + int(km * exact::sin_turns(angle_turns) / cell_height_km)};
      if (sample.box.contains(sample_cell) && !is_sea(sample.cover(sample_cell))) {
        ++blocked_count;
        break;
      }
    }
  }
  return 3 * blocked_count >= 2 * ray_count;
}

void add_seas(const TerrainSample& sample, Random random, std::vector<Feature>& features) {
  const Field<float> shore_distance_km = compute_shore_distances(sample);
  const double resolution_km = Geometry(sample.world->grid()).resolution_km();
  const auto min_radius_km = float(std::max(min_sea_radius_fraction * compute_side_km(sample),
                                            sample.compute_distance_km({0, 0}, {1, 1})));
  std::vector<Cell> centers;
  const auto get_shore_distance_km = [&](Cell cell) { return shore_distance_km[cell]; };
  for (const Cell cell : rank_cells(sample, min_radius_km, get_shore_distance_km)) {
    if (std::ssize(centers) == max_sea_count) break;
    const double radius_km = shore_distance_km[cell];
    bool is_local_maximum = true;
    sample.for_neighbors(cell, [&](Cell neighbor) {
      is_local_maximum = is_local_maximum && shore_distance_km[neighbor] <= radius_km;
    });
    if (!is_local_maximum || std::ranges::any_of(centers, [&](Cell other) {
          return sample.compute_distance_km(cell, other) <
                 1.5 * (shore_distance_km[other] + radius_km);
        })) {
      continue;
    }
    centers.push_back(cell);
    const bool is_gulf = sample.cover(cell) == Cover::ocean && radius_km < max_gulf_radius_km &&
                         is_landlocked(sample, cell, radius_km);
    const bool coin_flip = random.unit(std::ssize(centers)) < 0.5f;
    const char* pattern = radius_km > min_ocean_radius_km ? "{} Ocean"
                          : !is_gulf                      ? (coin_flip ? "{} Sea" : "Sea of {}")
                          : radius_km > max_bay_radius_km ? "Gulf of {}"
                                                          : (coin_flip ? "{} Bay" : "Bay of {}");
    Feature sea{pattern, FeatureKind::sea, {}};
    for (int i = 0; i < label_point_count; ++i) {
      const double t = 2.0 * i / (label_point_count - 1) - 1;
      const Point arch{0.95 * t, (coin_flip ? 0.1 : -0.1) * (t * t - 0.5)};
      sea.label_path.push_back(sample.position(cell) + arch * (radius_km / resolution_km));
    }
    features.push_back(sea);
  }
}

/// Returns a polyline through the middle of `points`, along their principal axis.
std::vector<Point> compute_centerline(const std::vector<Point>& points) {
  const Point mean =
      std::accumulate(points.begin(), points.end(), Point{}) * (1.0 / double(points.size()));
  Point axis{0.8, 0.6};
  for (int pass = 0; pass < 12; ++pass) {  // power iteration
    Point next;
    for (const Point point : points) next = next + (point - mean) * dot(point - mean, axis);
    if (norm(next) > 0) axis = next * (1 / norm(next));
  }
  const auto project = [&](Point point) { return dot(point - mean, axis); };
  const auto [first, last] = std::ranges::minmax(points, {}, project);
  const double span = project(last) - project(first) + 1e-6;
  std::array<Point, label_point_count> sums{};
  std::array<int, label_point_count> counts{};
  for (const Point point : points) {
    const int bin = int(label_point_count * (project(point) - project(first)) / span);
    sums.at(bin) = sums.at(bin) + point;
    ++counts.at(bin);
  }
  std::vector<Point> centerline;
  for (int i = 0; i < label_point_count; ++i) {
    if (counts[i] > 0) centerline.push_back(sums[i] * (1.0 / counts[i]));
  }
  return centerline;
}

void add_ranges(const TerrainSample& sample, Random random, std::vector<Feature>& features) {
  // Only cells on or beside mountains count, so that a plateau is not a range.
  const Field<float> terrain = sample.world->read(Layer::terrain, sample.box, sample.level);
  Field<float> heights(sample.box);
  for_cells_serial(sample.box, [&](int x, int y) {
    if (terrain(x, y) != float(Terrain::mountains) && terrain(x, y) != float(Terrain::volcano))
      return;
    heights(x, y) = sample.elevation(x, y);
    sample.for_neighbors({x, y},
                         [&](Cell neighbor) { heights[neighbor] = sample.elevation[neighbor]; });
  });
  const auto get_height = [&](Cell cell) { return heights[cell]; };
  const double max_radius_km = max_range_radius_fraction * compute_side_km(sample);
  Field<std::uint8_t> visited(sample.box);
  std::vector<std::vector<Point>> ranges;
  for (const Cell peak : rank_cells(sample, min_range_height_m, get_height)) {
    if (std::exchange(visited[peak], 1) != 0) continue;
    std::vector<Cell> cells{peak};
    std::vector<Point> points;
    while (points.size() < cells.size()) {
      const Cell cell = cells[points.size()];
      points.push_back(sample.position(cell));
      sample.for_neighbors(cell, [&](Cell neighbor) {
        if (visited[neighbor] || get_height(neighbor) <= min_range_height_m ||
            sample.compute_distance_km(peak, neighbor) > max_radius_km)
          return;
        visited[neighbor] = 1;
        cells.push_back(neighbor);
      });
    }
    if (std::ssize(points) >= min_range_cells) ranges.push_back(std::move(points));
  }
  std::ranges::stable_sort(ranges, std::greater{}, &std::vector<Point>::size);
  constexpr std::array patterns{"{} Mountains", "{} Mountains", "{} Range", "{} Peaks"};
  for (int i = 0; i < std::min(int(ranges.size()), max_range_count); ++i) {
    features.push_back({patterns[random.uniform_int(i, patterns.size())], FeatureKind::range,
                        compute_centerline(ranges[i])});
  }
}

/// Returns the main stem in downstream order, from the farthest cell that carries
/// `min_source_fraction` of the discharge at `mouth`.
std::vector<Point> trace_main_stem(const TerrainSample& sample, Cell mouth) {
  struct Reach {
    Cell cell;
    std::size_t downstream_index;
  };
  const float min_discharge = sample.flow_network.discharge(mouth) * min_source_fraction;
  std::vector<Reach> reaches{{mouth, 0}};
  for (std::size_t i = 0; i < reaches.size(); ++i) {
    const Cell cell = reaches[i].cell;
    sample.for_neighbors(cell, [&](Cell neighbor) {
      if (neighbor != mouth && sample.flow_network.discharge(neighbor) > min_discharge &&
          sample.flow_network.find_receiver(neighbor) == cell)
        reaches.push_back({neighbor, i});
    });
  }
  std::vector<Point> stem;
  for (std::size_t i = reaches.size() - 1; i != 0; i = reaches[i].downstream_index)
    stem.push_back(sample.position(reaches[i].cell));
  stem.push_back(sample.position(mouth));
  return stem;
}

void add_rivers(const TerrainSample& sample, std::vector<Feature>& features) {
  // In an overview, a sea cell may still contain the last reach of a river.
  const auto is_sea_cell = [&](Cell cell) {
    return sample.level == 0 && is_sea(sample.cover(cell));
  };
  const auto get_mouth_discharge = [&](Cell cell) {
    const auto receiver = sample.flow_network.find_receiver(cell);
    const bool is_terminal = !receiver || !sample.box.contains(*receiver) || is_sea_cell(*receiver);
    return is_terminal && !is_sea_cell(cell) ? sample.flow_network.discharge(cell) : 0;
  };
  int river_count = 0;
  for (const Cell mouth : rank_cells(sample, 0, get_mouth_discharge)) {
    std::vector<Point> stem = trace_main_stem(sample, mouth);
    if (std::ssize(stem) < min_river_cells) continue;
    features.push_back({"{} River", FeatureKind::river, std::move(stem)});
    if (++river_count == max_river_count) break;
  }
}

}  // namespace

std::vector<Feature> find_features(const TerrainSample& sample, Random random) {
  std::vector<Feature> features;
  add_seas(sample, random.derive_stream(0), features);
  add_ranges(sample, random.derive_stream(1), features);
  add_rivers(sample, features);
  return features;
}

}  // namespace worldfarm::classify
