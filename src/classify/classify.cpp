#include "worldfarm/classify/classify.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <vector>

#include "context.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/parallel/quantile.hpp"

namespace worldfarm::classify {
namespace {

Thresholds run_classification(World& world, const Params& params, const Thresholds& thresholds,
                              bool is_window) {
  const Box& box = world.domain.box();
  world.domain.exchange(world.cover, world.water_level, world.discharge, world.flow, world.plate);
  world.terrain = Field<Terrain>(box);
  world.river = Field<River>::with_fixed_boundary(box, River::none);
  Context context{world, params, thresholds, is_window};
  classify_rivers(context);
  classify_water(context);
  classify_land(context);
  return context.thresholds;
}

}  // namespace

void Context::compute_thresholds(std::initializer_list<QuantileRequest> requests) {
  if (is_window) return;
  constexpr float max_score = std::numeric_limits<float>::max();
  const auto fractions =
      requests | std::views::transform(&QuantileRequest::fraction) | std::ranges::to<std::vector>();
  const std::vector<QuantileThreshold> quantiles =
      compute_quantiles(world.domain, score, fractions);
  for (const auto& [request, quantile] : std::views::zip(requests, quantiles)) {
    thresholds.*request.threshold = request.fraction <= 0 ? -max_score
                                    : request.fraction >= 1
                                        ? max_score
                                        : std::clamp(quantile.value, -max_score, max_score);
  }
}

Thresholds classify_world(World& world, const Params& params) {
  const Thresholds initial{.resolution_km = float(Geometry(world.grid()).resolution_km())};
  return run_classification(world, params, initial, /*is_window=*/false);
}

void classify_window(World& world, const Params& params, const Thresholds& planet_thresholds) {
  run_classification(world, params, planet_thresholds, /*is_window=*/true);
}

}  // namespace worldfarm::classify
