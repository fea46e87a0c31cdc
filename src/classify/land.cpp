// High, rugged land becomes hills and mountains, cold land becomes tundra and glacier, and the rest
// is classified by moisture.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "context.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::classify {
namespace {

constexpr double mountain_fraction = 1 / 3.0;  // of the highland
constexpr float relief_span_km = 300;  // local relief is normalized to this horizontal distance
// In the highland score, the weights of 1 m of local relief and of 1 m above the neighbors' mean.
constexpr float ruggedness_weight = 3, crest_weight = 6;
constexpr float max_crest_fraction = 0.35f;  // of the score; more would fragment the ranges
constexpr float river_score_factor = 0.7f;
constexpr float salt_pan_score = -1e5f;
constexpr float ice_sheet_score_factor = 0.5f;
constexpr float volcano_probability = 0.2f;  // for a peak on a plate boundary

// The warmest month separates glacier, tundra and forest; the coldest separates forest and jungle.
constexpr float glacier_summer_c = 0, tundra_summer_c = 9, tropical_winter_c = 16;

// Patch noise represents the variation that soils and fires cause within one climate.
constexpr double max_patch_wavelength_km = 1600;
constexpr float patch_fixed_point_scale = 40, patch_temperature_c = 1.5f;

// Moisture is in log2 units: 1 is a doubling of the rain.
constexpr float patch_moisture = 0.8f, river_moisture = 0.9f, bank_moisture = 0.4f;
constexpr float delta_moisture = 1.5f, random_waterlogging = 2, drainage_per_doubled_relief = 0.7f;

/// Fractions of the temperate lowland, which excludes cold cells and salt pans.
struct LowlandFractions {
  double drier_than_plains, drier_than_grassland, drier_than_forest;
  double swamp;  ///< the wettest flat cells of any class
};

LowlandFractions compute_lowland_fractions(const Params& params) {
  const double dryness = 1 - params.wetness;
  const double desert = 0.6 * dryness * (0.4 + dryness) * (0.35 + 0.5 * params.warmth) + 0.01;
  const double forest = (1 - desert) * (0.1 + 0.52 * params.wetness);
  const double plains = (1 - desert - forest) * (0.3 + 0.35 * dryness);
  return {desert, desert + plains, 1 - forest,
          0.005 + 0.06 * params.wetness * (0.5 + params.wetness)};
}

/// Returns a correction for what annual rain and temperature omit: a long dry season inhibits
/// forest, and a short, cool summer lets it grow on little rain.
float get_seasonal_moisture(Koppen koppen) {
  using enum Koppen;
  switch (koppen) {
    case BWh:
    case BWk:
      return -0.5f;
    case As:
    case Aw:
    case BSh:
    case BSk:
    case Csa:
    case Csb:
      return -0.2f;
    case Af:
    case Am:
      return 0.5f;
    case Dfc:
    case Dwc:
    case Dsc:
      return 0.2f;
    default:
      return 0;
  }
}

Terrain get_hills_variant(Terrain vegetation) {
  switch (vegetation) {
    case Terrain::glacier:
      return Terrain::glacier_hills;
    case Terrain::tundra:
      return Terrain::tundra_hills;
    case Terrain::desert:
      return Terrain::desert_hills;
    case Terrain::forest:
      return Terrain::forest_hills;
    case Terrain::jungle:
      return Terrain::jungle_hills;
    default:
      return Terrain::hills;
  }
}

class LandClassifier {
 public:
  explicit LandClassifier(Context& context)
      : context_(context),
        world_(context.world),
        neighborhood_(world_.grid().neighborhood()),
        patches_(world_.domain.box()),
        relief_(world_.domain.box()) {
    generate_patch_noise();
    compute_local_relief();
  }

  /// Sets hills and mountains, and marks all other land as plains.
  void classify_highland() {
    compute_scores([&](Cell cell) { return compute_highland_score(cell); });
    const double hills = context_.params.hills;
    context_.compute_thresholds({{&Thresholds::hills_score, 1 - hills},
                                 {&Thresholds::mountains_score, 1 - hills * mountain_fraction}});
    for_land_cells([&](Cell cell) {
      const float score = context_.score[cell];
      world_.terrain[cell] = score >= thresholds_.mountains_score ? Terrain::mountains
                             : score >= thresholds_.hills_score   ? Terrain::hills
                                                                  : Terrain::plains;
    });
  }

  void classify_vegetation() {
    const LowlandFractions fractions = compute_lowland_fractions(context_.params);
    compute_scores(
        [&](Cell cell) { return is_temperate_lowland(cell) ? compute_moisture(cell) : no_score; });
    context_.compute_thresholds({{&Thresholds::plains_moisture, fractions.drier_than_plains},
                                 {&Thresholds::grassland_moisture, fractions.drier_than_grassland},
                                 {&Thresholds::forest_moisture, fractions.drier_than_forest}});
    for_land_cells([&](Cell cell) {
      if (world_.terrain[cell] == Terrain::plains) {
        world_.terrain[cell] = select_vegetation(cell, context_.score[cell]);
        context_.score[cell] += compute_waterlogging(cell);
      } else if (context_.params.extended) {
        world_.terrain[cell] = select_extended_highland(cell);
      }
    });
    context_.compute_thresholds({{&Thresholds::swamp_score, 1 - fractions.swamp}});
    for_land_cells([&](Cell cell) {
      if (context_.score[cell] >= thresholds_.swamp_score) world_.terrain[cell] = Terrain::swamp;
    });
  }

 private:
  template <class Visit>
  void for_land_cells(const Visit& visit) {
    for_cells(world_.domain.box(), [&](int x, int y) {
      if (!is_water(world_.cover(x, y))) visit(Cell{x, y});
    });
  }

  template <class Score>
  void compute_scores(const Score& compute_score) {
    context_.score.fill(no_score);
    for_land_cells([&](Cell cell) { context_.score[cell] = compute_score(cell); });
  }

  void generate_patch_noise() {
    const Grid& grid = world_.grid();
    const double min_wavelength_km = 2 * Geometry(grid).resolution_km();
    const Noise noise(grid, Random(context_.params.seed, "patches"),
                      std::max(max_patch_wavelength_km, min_wavelength_km), min_wavelength_km,
                      0.8f);
    const Box& box = patches_.box();
    for_rows(box, [&](int y) {
      const std::vector<float> row = noise.sample(PlanetCoordinates(grid, box.x, y, box.width));
      std::ranges::transform(row, patches_.row(y), [](float value) {
        return std::int8_t(exact::clamp(value * patch_fixed_point_scale, -127, 127));
      });
    });
  }

  /// Local relief is the mean absolute height difference to the cardinal neighbors.
  void compute_local_relief() {
    const float scale = span_scale_ / float(neighborhood_.cardinal_count);
    for_land_cells([&](Cell cell) {
      float sum = 0;
      for (int k = 0; k < neighborhood_.cardinal_count; ++k) {
        sum +=
            exact::abs(world_.water_level[get_adjacent_cell(cell, k)] - world_.water_level[cell]);
      }
      relief_[cell] = std::uint16_t(exact::min(sum * scale, 65535));
    });
    world_.domain.exchange(relief_);
  }

  Cell get_adjacent_cell(Cell cell, int k) const { return get_neighbor(neighborhood_, cell, k); }
  float get_patch_noise(Cell cell) const { return float(patches_[cell]) / patch_fixed_point_scale; }
  float get_summer_c(Cell cell) const {
    return 0.01f * float(world_.climate.summer_temperature[cell]) +
           patch_temperature_c * get_patch_noise(cell);
  }
  bool is_tropical(Cell cell) const {
    return 0.01f * float(world_.climate.winter_temperature[cell]) +
               patch_temperature_c * get_patch_noise(cell) >=
           tropical_winter_c;
  }
  bool is_temperate_lowland(Cell cell) const {
    return world_.terrain[cell] == Terrain::plains && world_.cover[cell] == Cover::land &&
           get_summer_c(cell) >= tundra_summer_c;
  }

  /// Combines height and ruggedness: by height alone a plateau would be solid mountains, and by
  /// ruggedness alone only its rim would be. The foot of a slope is not rugged, or ranges would
  /// spread onto the adjacent plains. Crests score higher and valleys lower, which gives ridges and
  /// passes.
  float compute_highland_score(Cell cell) const {
    const float tiebreak = context_.get_tiebreak(cell), height = world_.water_level[cell];
    if (world_.cover[cell] == Cover::salt_pan) return tiebreak + salt_pan_score;
    float relief = relief_[cell], min_height = height, excess_height = 0;
    for (int k = 0; k < neighborhood_.cardinal_count; ++k) {
      const float neighbor_height = world_.water_level[get_adjacent_cell(cell, k)];
      relief += float(relief_[get_adjacent_cell(cell, k)]);
      min_height = exact::min(min_height, neighbor_height);
      excess_height += height - neighbor_height;
    }
    const float ruggedness = exact::min(relief / float(neighborhood_.cardinal_count + 1),
                                        (height - min_height) * span_scale_);
    const float crest = excess_height / float(neighborhood_.cardinal_count);
    const float base_score = height + ruggedness_weight * ruggedness,
                max_crest = max_crest_fraction * exact::abs(base_score);
    const float score = base_score + exact::clamp(crest_weight * crest, -max_crest, max_crest);
    const float ice_factor = exact::lerp(1, ice_sheet_score_factor,
                                         exact::ramp(get_summer_c(cell), 3, glacier_summer_c));
    return score * ice_factor * (world_.river[cell] != River::none ? river_score_factor : 1) +
           tiebreak;
  }

  /// Returns log2 of the rain divided by Köppen's aridity threshold, plus local corrections.
  float compute_moisture(Cell cell) const {
    const float aridity_threshold_mm = 280 + 20 * exact::max(world_.climate.temperature[cell], 4);
    float surface_water = world_.river[cell] != River::none ? river_moisture : 0;
    for (int k = 0; k < neighborhood_.cardinal_count; ++k) {
      if (world_.river[get_adjacent_cell(cell, k)] != River::none ||
          world_.cover[get_adjacent_cell(cell, k)] == Cover::lake) {
        surface_water = exact::max(surface_water, bank_moisture);
      }
    }
    const float rain_mm =
        exact::max(world_.climate.rain[cell], 0) + 60 + context_.get_tiebreak(cell);
    return exact::log2(rain_mm / aridity_threshold_mm) +
           get_seasonal_moisture(world_.climate.koppen[cell]) + surface_water +
           patch_moisture * get_patch_noise(cell);
  }

  float compute_waterlogging(Cell cell) const {
    const float delta = world_.landform[cell] == Landform::delta ? delta_moisture : 0;
    return delta + random_waterlogging * context_.get_tiebreak(cell) -
           drainage_per_doubled_relief * exact::log2(float(relief_[cell]) + 20);
  }

  Terrain select_vegetation(Cell cell, float moisture) const {
    if (get_summer_c(cell) < glacier_summer_c) return Terrain::glacier;
    if (get_summer_c(cell) < tundra_summer_c) return Terrain::tundra;
    if (world_.cover[cell] == Cover::salt_pan || moisture < thresholds_.plains_moisture)
      return Terrain::desert;
    if (moisture >= thresholds_.forest_moisture)
      return is_tropical(cell) ? Terrain::jungle : Terrain::forest;
    if (moisture >= thresholds_.grassland_moisture) return Terrain::grassland;
    return context_.params.extended && is_tropical(cell) ? Terrain::savanna : Terrain::plains;
  }

  Terrain select_extended_highland(Cell cell) const {
    if (world_.terrain[cell] == Terrain::hills)
      return get_hills_variant(select_vegetation(cell, compute_moisture(cell)));
    if (world_.river[cell] != River::none) return Terrain::mountains;
    int higher_neighbor_count = 0;
    bool is_plate_boundary = false;
    for (int k = 0; k < neighborhood_.neighbor_count; ++k) {
      higher_neighbor_count +=
          world_.water_level[get_adjacent_cell(cell, k)] > world_.water_level[cell] ? 1 : 0;
      is_plate_boundary |= world_.plate[get_adjacent_cell(cell, k)] != world_.plate[cell];
    }
    const bool is_volcanic = world_.landform[cell] == Landform::volcano;
    const bool is_randomly_selected =
        (is_volcanic || is_plate_boundary) && context_.get_tiebreak(cell) < volcano_probability;
    const bool is_volcano = (is_volcanic && higher_neighbor_count == 0) ||
                            (is_randomly_selected && higher_neighbor_count <= 2);
    return is_volcano ? Terrain::volcano : Terrain::mountains;
  }

  Context& context_;
  const Thresholds& thresholds_ = context_.thresholds;
  World& world_;
  const Neighborhood& neighborhood_;
  /// Local relief scales with the square root of the distance over which it is measured.
  float span_scale_ = exact::sqrt(relief_span_km / float(Geometry(world_.grid()).resolution_km()));
  Field<std::int8_t> patches_;
  Field<std::uint16_t> relief_;  ///< m
};

}  // namespace

void classify_land(Context& context) {
  LandClassifier classifier(context);
  classifier.classify_highland();
  classifier.classify_vegetation();
}

}  // namespace worldfarm::classify
