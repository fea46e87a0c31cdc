// Places towns greedily by score, with a minimum spacing. A site scores for its farmland, with a
// bonus for a river mouth, a sheltered harbor or a confluence.
#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "places_terrain_sample.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::classify {
namespace {

using exact::ramp;

constexpr int max_town_count = 150, candidates_per_town = 22, outline_vertex_count = 14;
constexpr double river_quantile = 0.92;
constexpr float min_site_score = 0.04f;
constexpr float max_population = 900'000, people_per_km2 = 1500;

struct Candidate {
  Cell cell;
  SiteKind site = SiteKind::farmland;
  float score = 0;
};

Candidate score_site(const TerrainSample& sample, Cell cell, float river_discharge) {
  if (sample.cover(cell) != Cover::land) return {cell};
  const auto is_river = [&](Cell other) {
    return sample.flow_network.discharge(other) > river_discharge;
  };
  int sea_neighbor_count = 0, shelter = 0, inflow_count = 0;
  sample.for_neighbors(cell, [&](Cell neighbor) {
    if (is_sea(sample.cover(neighbor))) {
      int land_neighbor_count = 0;
      sample.for_neighbors(
          neighbor, [&](Cell other) { land_neighbor_count += sample.is_dry(other) ? 1 : 0; });
      shelter = std::max(shelter, land_neighbor_count);
      ++sea_neighbor_count;
    } else if (is_river(neighbor) && sample.flow_network.find_receiver(neighbor) == cell) {
      ++inflow_count;
    }
  });
  const float temperature_c = sample.temperature[cell];
  const float water = exact::max(ramp(sample.rain[cell], 120, 650), is_river(cell) ? 0.7f : 0.06f);
  const float farmland = ramp(temperature_c, -7, 9) * (1 - 0.4f * ramp(temperature_c, 22, 30)) *
                         water * ramp(sample.elevation[cell], 3200, 200);
  const auto receiver = sample.flow_network.find_receiver(cell);
  const bool is_last_reach =
      !receiver || (sample.box.contains(*receiver) && is_sea(sample.cover(*receiver)));
  if (sea_neighbor_count > 0 && is_river(cell) && is_last_reach)
    return {cell, SiteKind::river_mouth, 2.6f * farmland};
  if (inflow_count >= 2) return {cell, SiteKind::confluence, 2.3f * farmland};
  if (sea_neighbor_count > 0) {
    const float enclosure = float(shelter) / float(sample.level_grid.neighborhood().neighbor_count);
    return {cell, SiteKind::harbor, (0.7f + 1.6f * enclosure) * farmland};
  }
  return {cell, SiteKind::farmland, (is_river(cell) ? 1.8f : 1.4f) * farmland};
}

/// Returns a lobed outline, as of a town that grew along its roads, shrunk to stay on land.
std::vector<Point> generate_outline(const Town& town, const TerrainSample& local_sample,
                                    Random random) {
  const Grid& grid = local_sample.level_grid;
  const double radius = std::sqrt(float(town.population) / people_per_km2 / exact::pi) /
                        Geometry(grid).resolution_km();
  const auto is_on_land = [&](Point point) {
    const Cell cell = grid.find_nearest_cell(point);
    return grid.box().contains(cell) && local_sample.box.contains(cell) &&
           local_sample.is_dry(cell);
  };
  std::vector<Point> outline;
  for (int i = 0; i < outline_vertex_count; ++i) {
    const float angle_turns = float(i) / outline_vertex_count;
    const float radius_factor = random.uniform(i, 0.85f, 1.15f) +
                                0.25f * exact::sin_turns(2 * angle_turns + random.unit(-1)) +
                                0.18f * exact::sin_turns(3 * angle_turns + random.unit(-2));
    Point offset = Point{exact::cos_turns(angle_turns), exact::sin_turns(angle_turns)} *
                   (radius * radius_factor);
    for (int attempt = 0; attempt < 20 && !is_on_land(town.position + offset); ++attempt)
      offset = offset * 0.75;
    outline.push_back(town.position + offset);
  }
  return outline;
}

/// Creates a town on the best full-resolution cell within `sample_cell`.
Town create_town(const TerrainSample& sample, Cell sample_cell, float river_discharge,
                 int population, Random random) {
  const int side = 1 << sample.level;
  const Box block = Box{sample_cell.x * side, sample_cell.y * side, side, side};
  const TerrainSample local_sample(*sample.world, block.expand(side + 3, side + 5), 0);
  Candidate best{{block.x, block.y}};
  for_cells_serial(block.intersect(local_sample.level_grid.box()), [&](int x, int y) {
    const Candidate candidate = score_site(local_sample, {x, y}, river_discharge);
    if (candidate.score > best.score) best = candidate;
  });
  Town town{"", best.site, local_sample.position(best.cell), population, {}};
  town.outline = generate_outline(town, local_sample, random);
  return town;
}

}  // namespace

std::vector<Town> generate_towns(const TerrainSample& sample, Random random) {
  const float river_discharge = sample.compute_land_quantile(
      river_quantile, [&](Cell cell) { return sample.flow_network.discharge(cell); });
  std::vector<Candidate> candidates;
  for_cells_serial(sample.box, [&](int x, int y) {
    Candidate candidate = score_site(sample, {x, y}, river_discharge);
    if (candidate.score < min_site_score) return;
    candidate.score *= random.uniform(sample.level_grid.index(candidate.cell), 0.5f, 1);
    candidates.push_back(candidate);
  });
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);

  const Grid& grid = sample.world->grid();
  const int town_count =
      std::clamp(int(candidates.size()) / candidates_per_town, 1, max_town_count);
  const double area_per_cell = grid.extent().x * grid.extent().y / double(sample.box.cell_count());
  const double spacing = 0.72 * std::sqrt(double(candidates.size()) * area_per_cell / town_count);
  std::vector<Town> towns;
  for (const Candidate& candidate : candidates) {
    if (std::ssize(towns) == town_count) break;
    // Poor land supports fewer towns.
    const double min_distance = spacing * (1 + 0.9 * ramp(candidate.score, 0.9f, 0.1f));
    const Point point = sample.position(candidate.cell);
    if (std::ranges::any_of(towns, [&](const Town& town) {
          return norm(grid.compute_displacement(town.position, point)) < min_distance;
        })) {
      continue;
    }
    // The rank-size rule (Zipf 1949), slightly steeper because later sites score lower.
    const float relative_score = candidate.score / candidates.front().score;
    const int population =
        100 * (2 + int(max_population * relative_score / float(towns.size() + 1) / 100));
    towns.push_back(create_town(sample, candidate.cell, river_discharge, population,
                                random.derive_stream(std::ssize(towns))));
  }
  return towns;
}

}  // namespace worldfarm::classify
