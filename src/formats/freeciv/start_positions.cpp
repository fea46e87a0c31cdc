// Candidate sites are ranked by their deviation from a reference site in food, shields, trade and
// usable area. They are selected greedily in that order, subject to a minimum spacing. The limits
// on spacing and deviation are relaxed step by step until enough sites are selected.
#include "start_positions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <format>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::formats::freeciv {
namespace {

// For the default player count. The server starts 5 players by default, and admits 150.
constexpr int tiles_per_player = 150, min_default_player_count = 5, max_default_player_count = 150;
/// A continent has at least this percentage of the land.
constexpr int min_continent_percent = 3;
/// The area around a start in which its next few cities will be built.
constexpr int expansion_radius_squared = 25;
// The number of candidate sites sampled on a large map.
constexpr int min_candidate_count = 1500, candidates_per_player = 50;
/// The lower bound on the denominator of a relative deviation.
constexpr float min_reference_value = 15;

/// The requirements on a start. Each set is tried only if the previous one yields too few sites.
struct SiteCriteria {
  bool (*allows_site)(const TerrainRule&);
  bool (*is_usable)(const TerrainRule&);
  int min_usable_area;  ///< usable tiles of the landmass per player
  float min_spacing;    ///< cardinal steps
};
constexpr auto can_feed_city = [](const TerrainRule& rule) {
  return rule.allows_city && rule.yield.food > 0;
};
constexpr auto can_host_city = [](const TerrainRule& rule) { return rule.allows_city; };
constexpr auto is_any_terrain = [](const TerrainRule&) { return true; };
constexpr SiteCriteria good_land{
    [](const TerrainRule& rule) { return rule.allows_start && rule.allows_city; }, can_feed_city,
    16, 5};
constexpr SiteCriteria poor_land{can_host_city, can_host_city, 10, 4};
/// The last two let a game start on any map that has land.
constexpr SiteCriteria any_city_land{can_host_city, is_any_terrain, 1, 0.9f};
constexpr SiteCriteria any_land{is_any_terrain, is_any_terrain, 1, 0.9f};

/// `spacing` is the minimum distance between starts, as a fraction of the side of a square with the
/// usable area per player. `deviation` is the maximum deviation from the reference site.
struct SelectionLimits {
  float spacing, deviation;
};
constexpr std::array<SelectionLimits, 9> relaxation_schedule{{{1.0f, 0.08f},
                                                              {0.9f, 0.10f},
                                                              {0.8f, 0.12f},
                                                              {0.7f, 0.14f},
                                                              {0.6f, 0.17f},
                                                              {0.5f, 0.2f},
                                                              {0.4f, 0.2f},
                                                              {0.45f, 0.3f},
                                                              {0.4f, 0.45f}}};
/// Each reference site is the mean of one quantile range of the candidates, sorted by score.
constexpr std::array<std::pair<double, double>, 3> reference_quantiles{
    {{0.5, 0.8}, {0.7, 0.95}, {0.25, 0.55}}};

int score_yield(const Yield& yield) { return 3 * yield.food + 2 * yield.shields + yield.trade; }

struct Site {
  Cell cell;
  Point position;
  std::int32_t landmass;
  Yield yield{};
  int usable_area = 0;  ///< usable tiles of its landmass within the expansion radius
};

struct RankedSite {
  float deviation;
  std::int32_t site;
};

std::vector<RankedSite> rank_by_deviation(const std::vector<Site>& sites,
                                          std::pair<double, double> quantile_range) {
  const auto first_index = std::size_t(quantile_range.first * double(sites.size()));
  const auto end_index =
      std::max(first_index + 1, std::size_t(quantile_range.second * double(sites.size())));
  Site sum{};
  for (std::size_t i = first_index; i < end_index; ++i) {
    sum.yield += sites[i].yield;
    sum.usable_area += sites[i].usable_area;
  }
  const auto compute_deviation = [count = float(end_index - first_index)](int value, int total) {
    const float reference = float(total) / count;
    return exact::abs(float(value) - reference) / exact::max(reference, min_reference_value);
  };
  std::vector<RankedSite> ranking(sites.size());
  for (std::int32_t i = 0; i < std::ssize(sites); ++i) {
    const Yield& yield = sites[i].yield;
    ranking[i] = {std::max({2.5f * compute_deviation(score_yield(yield), score_yield(sum.yield)),
                            compute_deviation(yield.food, sum.yield.food),
                            0.8f * compute_deviation(yield.shields, sum.yield.shields),
                            0.8f * compute_deviation(yield.trade, sum.yield.trade),
                            0.5f * compute_deviation(sites[i].usable_area, sum.usable_area)}),
                  i};
  }
  std::ranges::stable_sort(ranking, {}, &RankedSite::deviation);
  return ranking;
}

ConnectedComponents label_landmasses(const GameMap& map) {
  Field<std::uint8_t> land(map.grid.box());
  for_cells_serial(land.box(), [&](int x, int y) {
    const Terrain terrain = map[{x, y}].terrain;
    land(x, y) = is_water(terrain) || terrain == Terrain::inaccessible ? 0 : 1;
  });
  return {DomainDecomposition(map.grid), land, Connectivity::full};
}

class StartPlanner {
 public:
  StartPlanner(const GameMap& map, const Ruleset& ruleset, FreecivStartPolicy policy, Random random)
      : map_(map),
        ruleset_(ruleset),
        policy_(policy),
        random_(random),
        landmasses_(label_landmasses(map)) {
    for (const ConnectedComponents::Component& component : landmasses_.local_components()) {
      land_tile_count_ += component.cell_count;
    }
    const std::vector<int> usable_areas = compute_usable_areas(good_land);
    sorted_landmasses_.resize(usable_areas.size());
    std::iota(sorted_landmasses_.begin(), sorted_landmasses_.end(), 0);
    std::ranges::stable_sort(sorted_landmasses_, std::greater{}, [&](int i) {
      return std::pair(usable_areas[i], landmasses_.local_components()[i].cell_count);
    });
    for (const int i : sorted_landmasses_) {
      const bool is_large = 100 * landmasses_.local_components()[i].cell_count >=
                            min_continent_percent * land_tile_count_;
      if (is_large && usable_areas[i] >= good_land.min_usable_area) continents_.push_back(i);
    }
  }

  bool has_new_world() const { return continents_.size() > 1; }

  int compute_default_player_count() const {
    if (policy_ == FreecivStartPolicy::continent_each) return std::max(1, int(continents_.size()));
    std::int64_t tile_count = 0;
    for (const int i : list_eligible_landmasses(0)) {
      tile_count += landmasses_.local_components()[i].cell_count;
    }
    return int(std::clamp<std::int64_t>(tile_count / tiles_per_player, min_default_player_count,
                                        max_default_player_count));
  }

  /// Selects up to `player_count` sites that meet `criteria`.
  std::vector<Site> select_sites(const SiteCriteria& criteria, int player_count) const {
    std::vector<int> usable_areas(sorted_landmasses_.size());
    const std::vector<int> all_usable_areas = compute_usable_areas(criteria);
    for (const int i : list_eligible_landmasses(player_count)) {
      usable_areas[i] = all_usable_areas[i];
    }
    const std::vector<int> capacities = compute_capacities(usable_areas, criteria, player_count);
    const std::vector<Site> sites =
        sample_candidates(criteria, usable_areas, capacities, player_count);
    if (sites.empty()) return {};
    std::vector<std::vector<RankedSite>> rankings(reference_quantiles.size());
    std::ranges::transform(reference_quantiles, rankings.begin(),
                           [&](auto s) { return rank_by_deviation(sites, s); });

    const float nominal_spacing = exact::sqrt(
        float(std::reduce(usable_areas.begin(), usable_areas.end())) / float(player_count));
    const int target_count =
        std::min(player_count, std::reduce(capacities.begin(), capacities.end()));
    std::vector<Site> best;
    const auto try_selection = [&](const std::vector<RankedSite>& ranking, float spacing,
                                   float deviation) {
      std::vector<Site> selected =
          select_greedily(sites, ranking, capacities, target_count,
                          {std::max(spacing, criteria.min_spacing), deviation});
      if (selected.size() > best.size()) best = std::move(selected);
      return std::ssize(best) == target_count;
    };
    for (const SelectionLimits limits : relaxation_schedule) {
      for (const std::vector<RankedSite>& ranking : rankings) {
        if (try_selection(ranking, limits.spacing * nominal_spacing, limits.deviation)) return best;
      }
    }
    constexpr float unlimited_deviation = 1e9f, spacing_factor = 0.75f;
    float spacing =
        std::max(relaxation_schedule.back().spacing * nominal_spacing, poor_land.min_spacing);
    while (!try_selection(rankings[0], spacing, unlimited_deviation) &&
           spacing > criteria.min_spacing) {
      spacing *= spacing_factor;
    }
    return best;
  }

 private:
  std::vector<int> compute_usable_areas(const SiteCriteria& criteria) const {
    std::array<int, terrain_names.size()> is_usable{};
    std::ranges::transform(ruleset_.terrains, is_usable.begin(), criteria.is_usable);
    std::vector<int> usable_areas(landmasses_.local_components().size());
    for_cells_serial(map_.grid.box(), [&](int x, int y) {
      const std::int32_t landmass = landmasses_.label(x, y);
      if (landmass != ConnectedComponents::no_label) {
        usable_areas[landmass] += is_usable[std::size_t(map_[{x, y}].terrain)];
      }
    });
    return usable_areas;
  }

  std::vector<int> list_eligible_landmasses(int player_count) const {
    std::vector<int> eligible = sorted_landmasses_;
    if (policy_ == FreecivStartPolicy::one_continent) {
      eligible.resize(std::min<std::size_t>(eligible.size(), 1));
    }
    if (policy_ == FreecivStartPolicy::continent_each) {
      eligible.resize(std::min<std::size_t>(eligible.size(), player_count));
    }
    if (policy_ == FreecivStartPolicy::new_world && has_new_world()) {
      std::erase(eligible, continents_[1]);
    }
    return eligible;
  }

  /// The maximum number of players on each landmass, so that no player gets much less land than the
  /// others.
  std::vector<int> compute_capacities(const std::vector<int>& usable_areas,
                                      const SiteCriteria& criteria, int player_count) const {
    constexpr double area_factor = 0.6;
    const int max_capacity = policy_ == FreecivStartPolicy::continent_each ? 1 : player_count;
    std::vector<int> capacities(usable_areas.size());
    double area_per_player =
        area_factor * std::reduce(usable_areas.begin(), usable_areas.end()) / player_count;
    for (;; area_per_player *= area_factor) {
      const int tiles_per_start = std::max(int(area_per_player), criteria.min_usable_area);
      std::ranges::transform(usable_areas, capacities.begin(), [&](int area) {
        return std::min(area / tiles_per_start, max_capacity);
      });
      if (tiles_per_start == criteria.min_usable_area ||
          std::reduce(capacities.begin(), capacities.end()) >= player_count) {
        return capacities;
      }
    }
  }

  /// A random sample of the allowed sites, in order of increasing score.
  std::vector<Site> sample_candidates(const SiteCriteria& criteria,
                                      const std::vector<int>& usable_areas,
                                      const std::vector<int>& capacities, int player_count) const {
    std::array<bool, terrain_names.size()> allows_site{}, is_usable{};
    std::ranges::transform(ruleset_.terrains, allows_site.begin(), criteria.allows_site);
    std::ranges::transform(ruleset_.terrains, is_usable.begin(), criteria.is_usable);
    const float candidates_per_start =
        float(std::max(min_candidate_count, candidates_per_player * player_count)) /
        float(std::max(1, std::reduce(capacities.begin(), capacities.end())));
    const DiskStencil city_area(map_.grid, city_radius_squared),
        expansion_area(map_.grid, expansion_radius_squared);
    std::vector<Site> sites;
    for_cells_serial(map_.grid.box(), [&](int x, int y) {
      const std::int32_t landmass = landmasses_.label(x, y);
      if (landmass == ConnectedComponents::no_label ||
          !allows_site[std::size_t(map_[{x, y}].terrain)]) {
        return;
      }
      const float key = random_.unit(map_.grid.index({x, y})) * float(usable_areas[landmass]);
      if (key >= candidates_per_start * float(capacities[landmass])) return;
      Site site{{x, y}, map_.grid.get_position({x, y}), landmass};
      city_area.for_each_cell(site.cell,
                              [&](Cell c) { site.yield += compute_tile_yield(map_[c]); });
      expansion_area.for_each_cell(site.cell, [&](Cell c) {
        site.usable_area += int(landmasses_.label(c.x, c.y) == landmass) &
                            int(is_usable[std::size_t(map_[c].terrain)]);
      });
      sites.push_back(site);
    });
    std::ranges::stable_sort(sites, {}, [](const Site& site) { return score_yield(site.yield); });
    return sites;
  }

  Yield compute_tile_yield(const Tile& tile) const {
    Yield yield = ruleset_.get_rule(tile.terrain).yield;
    yield += ruleset_.get_rule(tile.river).yield;
    if (tile.resource != Tile::no_resource) yield += ruleset_.resources[tile.resource].yield;
    return yield;
  }

  /// Here `limits.spacing` is in cardinal steps.
  std::vector<Site> select_greedily(const std::vector<Site>& sites,
                                    const std::vector<RankedSite>& ranking,
                                    std::vector<int> capacities, int player_count,
                                    SelectionLimits limits) const {
    std::vector<Site> selected;
    for (const RankedSite ranked : ranking) {
      if (ranked.deviation > limits.deviation || std::ssize(selected) == player_count) break;
      const Site& site = sites[ranked.site];
      const auto is_too_close = [&](const Site& other) {
        const Point offset = map_.grid.compute_displacement(site.position, other.position);
        return offset.x * offset.x + offset.y * offset.y < limits.spacing * limits.spacing;
      };
      if (capacities[site.landmass] == 0 || std::ranges::any_of(selected, is_too_close)) continue;
      --capacities[site.landmass];
      selected.push_back(site);
    }
    return selected;
  }

  const GameMap& map_;
  const Ruleset& ruleset_;
  FreecivStartPolicy policy_;
  Random random_;
  ConnectedComponents landmasses_;
  std::int64_t land_tile_count_ = 0;
  /// Landmass labels, in order of decreasing usable area.
  std::vector<int> sorted_landmasses_, continents_;
};

}  // namespace

StartPlan plan_starts(const GameMap& map, const Ruleset& ruleset, FreecivStartPolicy policy,
                      std::optional<int> player_count, Random random) {
  if (policy == FreecivStartPolicy::server) return {};
  const StartPlanner planner(map, ruleset, policy, random);
  const int target_count = player_count.value_or(planner.compute_default_player_count());
  // The default player count is a target only, and does not justify weaker criteria.
  const int required_count =
      player_count.value_or(std::min(target_count, min_default_player_count));
  std::vector<Site> sites = planner.select_sites(good_land, target_count);
  const auto try_fallback = [&](const SiteCriteria& criteria) {
    if (std::ssize(sites) >= required_count) return;
    std::vector<Site> fallback_sites = planner.select_sites(criteria, required_count);
    if (fallback_sites.size() > sites.size()) sites = std::move(fallback_sites);
  };
  try_fallback(poor_land);
  const auto adequate_count = sites.size();
  if (!player_count || sites.empty()) try_fallback(any_city_land);
  if (!player_count || sites.empty()) try_fallback(any_land);

  StartPlan plan;
  if (sites.empty()) {
    plan.warning =
        "the map has no land to start on, so no game can begin; increase the land setting";
    return plan;
  }
  for (const Site& site : sites) plan.cells.push_back(site.cell);
  std::ranges::sort(plan.cells, {}, [&](Cell c) { return map.grid.index(c); });
  const auto [worst_site, best_site] =
      std::ranges::minmax(sites, {}, [](const Site& s) { return score_yield(s.yield); });
  plan.fairness = score_yield(best_site.yield) > 0
                      ? double(score_yield(worst_site.yield)) / score_yield(best_site.yield)
                      : 1;
  if (int(adequate_count) < required_count && !player_count) {
    plan.warning = "the map has little good land, so the players start close together";
  } else if (int(adequate_count) < required_count) {
    plan.warning = std::format(
        "with freeciv.starts = {} the map has room for only {} of {} players; reduce "
        "freeciv.players, or increase land or size",
        freeciv_start_policy_names[std::to_underlying(policy)], adequate_count, required_count);
  } else if (policy == FreecivStartPolicy::new_world && !planner.has_new_world()) {
    plan.warning =
        "the map has no second continent to leave empty as a New World; try another seed";
  }
  return plan;
}

}  // namespace worldfarm::formats::freeciv
