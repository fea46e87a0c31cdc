#include "worldfarm/classify/places.hpp"

#include "places_terrain_sample.hpp"
#include "worldfarm/grid/geometry.hpp"

namespace worldfarm::classify {
namespace {

constexpr std::int64_t max_sample_cell_count = 200'000;

}  // namespace

TerrainSample::TerrainSample(const WorldView& view, Box sample_box, int overview_level)
    : world(&view),
      box(sample_box),
      level(overview_level),
      level_grid(get_overview_grid(view, level)),
      cover_values(view.read(Layer::cover, box, level)),
      elevation(view.read(Layer::elevation, box, level)),
      temperature(view.read(Layer::temperature, box, level)),
      rain(view.read(Layer::rain, box, level)),
      flow_network(view, box, level) {}

Point TerrainSample::position(Cell cell) const {
  const Grid& grid = world->grid();
  if (level == 0) return grid.get_position(cell);
  const Point extent = grid.extent();
  return {(cell.x + 0.5) * extent.x / level_grid.width,
          (cell.y + 0.5) * extent.y / level_grid.height};
}

double TerrainSample::compute_distance_km(Cell a, Cell b) const {
  return distance(position(a), position(b)) * Geometry(world->grid()).resolution_km();
}

Gazetteer build_gazetteer(const WorldView& world, std::uint64_t seed) {
  int level = 0;
  while (world.get_level_size(level).cell_count() > max_sample_cell_count) ++level;
  const TerrainSample sample(world, get_overview_grid(world, level).box(), level);
  Gazetteer gazetteer{generate_towns(sample, Random(seed, "towns")),
                      find_features(sample, Random(seed, "features"))};
  assign_names(gazetteer, world.grid(), Random(seed, "names"));
  return gazetteer;
}

}  // namespace worldfarm::classify
