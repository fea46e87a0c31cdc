// The shallowest third of the sea is classified as shallow. Coastal cells rank as the shallowest of
// all, except off a few headlands that border deep water.
#include <cstdint>

#include "context.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::classify {
namespace {

constexpr double shallow_fraction = 1 / 3.0;
constexpr double deep_headland_fraction = 0.07;  // of the sea cells that border a headland
constexpr float freezing_mean_c = -5;
constexpr float coastal_score = -1e6f, deep_headland_score = 1e6f;

/// Returns the number of non-sea neighbors of each cell.
Field<std::uint8_t> count_land_neighbors(const World& world) {
  const Neighborhood& neighborhood = world.grid().neighborhood();
  Field<std::uint8_t> land_neighbor_counts(world.domain.box());
  for_rows(land_neighbor_counts.box(), [&](int y) {
    std::uint8_t* count = land_neighbor_counts.row(y);
    const int width = land_neighbor_counts.box().width;
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const Cover* neighbors =
          &world.cover[get_neighbor(neighborhood, {land_neighbor_counts.box().x, y}, k)];
#pragma omp simd
      for (int i = 0; i < width; ++i) count[i] += is_sea(neighbors[i]) ? 0 : 1;
    }
  });
  return land_neighbor_counts;
}

/// Returns the depth averaged with the neighbors, so that the shelf edge is a line and not
/// speckled.
float compute_smoothed_depth(const Context& context, const Neighborhood& neighborhood, Cell cell) {
  float sum = context.world.elevation[cell];
  for (int k = 0; k < neighborhood.cardinal_count; ++k) {
    sum += context.world.elevation[get_neighbor(neighborhood, cell, k)];
  }
  return context.get_tiebreak(cell) - sum / float(neighborhood.cardinal_count + 1);
}

void score_depths(Context& context) {
  World& world = context.world;
  const Neighborhood& neighborhood = world.grid().neighborhood();
  const Field<std::uint8_t> land_neighbor_counts = count_land_neighbors(world);
  world.domain.exchange(world.elevation);
  for_cells(world.domain.box(), [&](int x, int y) {
    const bool borders_headland =
        world.cover(x, y) == Cover::ocean && land_neighbor_counts(x, y) == 1;
    context.score(x, y) =
        borders_headland ? compute_smoothed_depth(context, neighborhood, {x, y}) : no_score;
  });
  context.compute_thresholds({{&Thresholds::deep_headland_depth_m, 1 - deep_headland_fraction}});
  for_cells(world.domain.box(), [&](int x, int y) {
    float& score = context.score(x, y);
    if (!is_sea(world.cover(x, y))) {
      score = no_score;
    } else if (land_neighbor_counts(x, y) == 0) {
      score = compute_smoothed_depth(context, neighborhood, {x, y});
    } else {
      score =
          score > context.thresholds.deep_headland_depth_m ? deep_headland_score : coastal_score;
    }
  });
}

Terrain get_frozen_terrain(Terrain water) {
  return water == Terrain::lake    ? Terrain::icy_lake
         : water == Terrain::ocean ? Terrain::icy_ocean
                                   : Terrain::icy_deep_ocean;
}

}  // namespace

void classify_water(Context& context) {
  World& world = context.world;
  const Neighborhood& neighborhood = world.grid().neighborhood();
  score_depths(context);
  context.compute_thresholds({{&Thresholds::deep_ocean_depth_m, shallow_fraction}});
  const float shelf_depth_m = context.thresholds.deep_ocean_depth_m;
  world.domain.exchange(context.score);
  const auto is_deep = [&](Cell cell) {
    return context.score[cell] >= shelf_depth_m && context.score[cell] != coastal_score;
  };
  // An isolated deep cell would only obstruct coastal ships.
  const auto has_deep_neighbor = [&](Cell cell) {
    for (int k = 0; k < neighborhood.cardinal_count; ++k) {
      if (is_deep(get_neighbor(neighborhood, cell, k))) return true;
    }
    return false;
  };
  for_cells(world.domain.box(), [&](int x, int y) {
    if (!is_water(world.cover(x, y))) return;
    Terrain water = Terrain::lake;
    if (is_sea(world.cover(x, y))) {
      water = is_deep({x, y}) && has_deep_neighbor({x, y}) ? Terrain::deep_ocean : Terrain::ocean;
    }
    const bool is_frozen =
        context.params.extended && world.climate.temperature(x, y) < freezing_mean_c;
    world.terrain(x, y) = is_frozen ? get_frozen_terrain(water) : water;
  });
}

}  // namespace worldfarm::classify
