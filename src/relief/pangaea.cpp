// One landmass, surrounded by ocean, is split until there are as many continents as requested. The
// coasts are those of the plan, displaced by fractal noise. That may cut an isthmus, so the
// continents are counted on the map itself, and a plan with the wrong count is retried.
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "continent_plan.hpp"
#include "lattice.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/seas.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::relief {
namespace {

constexpr int max_attempt_count = 16;
/// Above this land fraction, no plan leaves enough sea to separate the continents.
constexpr double max_land_with_straits = 0.97;
/// A continent has at least 3% of the land. A landmass between these fractions is ambiguous: it
/// could end up on either side of that threshold.
constexpr double max_island_fraction = 0.024, min_certain_continent_fraction = 0.036;

/// Rasterizes `plan` to a field in kilometers, in which higher means farther inland.
Field<float> rasterize_plan(const Request& request, const ContinentPlan& plan, Random random) {
  const Grid& grid = request.tiles.grid();
  const Box box = request.tiles.box();
  const bool is_irregular = !request.params.pangaea.use_rectangles;
  const Noise coasts(grid, random.derive_stream(0), 3500, 2 * Geometry(grid).resolution_km(), 0.6f);
  const Noise uplands(grid, random.derive_stream(1), 5000, 2 * Geometry(grid).resolution_km(),
                      0.58f);
  constexpr float coast_shift_km = 520, plain_km = 600;
  const auto plan_cell_km = float(Geometry(plan.grid).resolution_km());
  // Half-width of a strait: cells on opposite shores must not be neighbors.
  const float strait_km =
      exact::max(0.75f * float(Geometry(grid).resolution_km()), 0.55f * plan_cell_km);
  // With a high land fraction the sea level drops far, and only a trench stays under water.
  const float trench_km = plain_km * (0.1f + 2 * exact::ramp(float(request.land), 0.45f, 0.75f));

  Field<float> field(box);
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> shift =
        is_irregular ? coasts.sample(coordinates) : std::vector<float>(box.width);
    const std::vector<float> upland = uplands.sample(coordinates);
    for (int i = 0; i < box.width; ++i) {
      const double column = double(coordinates.x[i]) * plan.grid.width - 0.5;
      const double row = double(coordinates.y[i]) * plan.grid.height - 0.5;
      const float divide_distance =
          plan_cell_km * interpolate_bilinear(plan.divide_distance, column, row);
      const float strait_distance = divide_distance - strait_km +
                                    (is_irregular ? 0.5f * coast_shift_km * (shift[i] - 0.5f) : 0);
      float coast_distance = plan_cell_km * interpolate_bilinear(plan.coast_distance, column, row) +
                             coast_shift_km * shift[i];
      if (is_irregular) coast_distance = exact::min(coast_distance, 2 * strait_distance);
      const bool is_strait = divide_distance < strait_km;
      if (is_strait) coast_distance = exact::min(coast_distance, 0) - (strait_km - divide_distance);
      // Far from the coast, upland noise modulates the distance field, whose ridges are straight
      // lines.
      const float distance_km = exact::abs(coast_distance),
                  fraction = distance_km / (distance_km + plain_km);
      const float rise = plain_km * fraction *
                         exact::exp2((coast_distance < 0 ? 0.35f : 1.3f) * fraction * upland[i]);
      field(box.x + i, y) = (coast_distance < 0 ? -rise : rise) - (is_strait ? trench_km : 0);
    }
  });
  return field;
}

/// Returns the number of missing, surplus and ambiguous continents.
template <class IsLand>
std::int64_t count_continent_errors(const Request& request, int continent_count,
                                    const IsLand& is_land) {
  const DomainDecomposition& domain = request.tiles;
  Field<std::uint8_t> land_mask(domain.box());
  for_cells(domain.box(), [&](int x, int y) { land_mask(x, y) = is_land(x, y) ? 1 : 0; });
  const ConnectedComponents landmasses(domain, land_mask, Connectivity::full);
  std::int64_t certain_count = 0, ambiguous_count = 0;
  for (const ConnectedComponents::Component& landmass : landmasses.local_components()) {
    const double fraction =
        double(landmass.cell_count) / (request.land * double(domain.grid().cell_count()));
    if (landmasses.is_owner(landmass) && fraction > max_island_fraction)
      ++(fraction < min_certain_continent_fraction ? ambiguous_count : certain_count);
  }
  return std::abs(domain.communicator().allreduce_sum(certain_count) - continent_count) +
         domain.communicator().allreduce_sum(ambiguous_count);
}

/// Sums the count errors of three variants: `heights` as given, with the sea slightly higher (a
/// lake may cut an isthmus that this floods), and with enclosed seas filled as in the finished
/// world.
std::int64_t count_plan_errors(const Request& request, int continent_count, Field<float> heights) {
  constexpr float flood_m = 25;
  const std::int64_t initial_errors = count_continent_errors(
      request, continent_count, [&](int x, int y) { return heights(x, y) >= 0; });
  const std::int64_t flooded_errors = count_continent_errors(
      request, continent_count, [&](int x, int y) { return heights(x, y) >= flood_m; });
  const Field<Cover> cover = hydrology::fill_seas(request.tiles, heights, request.land, false);
  return initial_errors + flooded_errors +
         count_continent_errors(request, continent_count,
                                [&](int x, int y) { return !is_sea(cover(x, y)); });
}

}  // namespace

Field<float> generate_pangaea(const Request& request) {
  const DomainDecomposition& domain = request.tiles;
  const PangaeaRules& rules = request.params.pangaea;
  const Random random(request.seed, "pangaea");
  const int continent_count =
      rules.min_continents +
      int(random.uniform_int(0, rules.max_continents - rules.min_continents + 1));

  Field<float> best_heights;
  std::int64_t min_error_count = INT64_MAX;
  for (int attempt = 1; attempt <= max_attempt_count && min_error_count != 0; ++attempt) {
    const ContinentPlan plan =
        plan_continents(domain.grid().extent(), rules, continent_count, request.land,
                        random.derive_stream(attempt).derive_stream(0));
    Field<float> heights =
        rasterize_plan(request, plan, random.derive_stream(attempt).derive_stream(1));
    give_mountainous_heights(domain, heights, request.land);
    if (request.land == 0 || request.land > max_land_with_straits) return heights;
    const std::int64_t error_count = count_plan_errors(request, continent_count, heights.clone());
    if (error_count >= min_error_count) continue;
    min_error_count = error_count;
    best_heights = std::move(heights);
  }
  return best_heights;
}

}  // namespace worldfarm::relief
