// A sample: the layers that the gazetteer needs, for one box of a world or of an overview.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "worldfarm/classify/flow_network.hpp"
#include "worldfarm/classify/places.hpp"
#include "worldfarm/grid/point_arithmetic.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::classify {

struct TerrainSample {
  TerrainSample(const WorldView& view, Box sample_box, int overview_level);

  Cover cover(Cell cell) const { return Cover(int(cover_values[cell])); }
  bool is_dry(Cell cell) const { return !is_water(cover(cell)); }
  /// Returns the position in the plane of the full-resolution grid.
  Point position(Cell cell) const;
  double compute_distance_km(Cell a, Cell b) const;
  /// Returns the quantile `fraction` of `value(cell)` over the dry cells, or 0 if there are none.
  template <class Value>
  float compute_land_quantile(double fraction, const Value& value) const;

  /// Calls `visit` with each neighbor that lies inside `box`.
  template <class Visit>
  void for_neighbors(Cell cell, const Visit& visit) const {
    const Neighborhood& neighborhood = level_grid.neighborhood();
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const Cell neighbor = apply_offset(cell, neighborhood.offsets[k]);
      if (box.contains(neighbor)) visit(neighbor);
    }
  }

  const WorldView* world;
  Box box;
  int level;
  Grid level_grid;
  Field<float> cover_values, elevation, temperature, rain;
  FlowNetwork flow_network;
};

template <class Value>
float TerrainSample::compute_land_quantile(double fraction, const Value& value) const {
  std::vector<float> values;
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); ++x) {
      if (is_dry({x, y})) values.push_back(value(Cell{x, y}));
    }
  }
  if (values.empty()) return 0;
  const auto nth = values.begin() + std::ptrdiff_t(fraction * double(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

/// Returns unnamed towns in descending order of population.
std::vector<Town> generate_towns(const TerrainSample& sample, Random random);
/// Each name is a pattern, such as "Gulf of {}". Each kind is in descending order of size.
std::vector<Feature> find_features(const TerrainSample& sample, Random random);
void assign_names(Gazetteer& places, const Grid& grid, Random random);

}  // namespace worldfarm::classify
