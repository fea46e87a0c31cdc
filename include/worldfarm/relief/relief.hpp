// Generators of the initial height field.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::relief {

/// How `pangaea` splits its landmass. Fractions are 0 to 1.
struct PangaeaRules {
  /// The seed selects the continent count from this range.
  int min_continents = 4, max_continents = 7;
  /// The minimum fraction of a split's land that goes to its smaller part.
  double min_part_fraction = 0.25;
  /// The fraction of a split continent that becomes the ocean between its parts.
  double ocean_fraction = 0.15;
  bool use_rectangles = false;
};

struct Params {
  std::string method = "noise";
  double roughness = 0.5;         ///< for `diamond-square` and `blend`; 0 to 1
  std::optional<int> pass_count;  ///< for `averaging`; the default grows with the cell count
  double shore_roughness = 0.5;   ///< strength of the coast roughening in `blend`; 0 to 1
  PangaeaRules pangaea;
  /// For `import`: returns the heights, in meters above sea level, of any box of the grid.
  std::function<Field<float>(const Grid&, Box)> load_heights;
};

struct Request {
  const DomainDecomposition& tiles;
  const Params& params;
  std::uint64_t seed;
  double land;  ///< land fraction of the cells, 0 to 1
};

/// Returns heights in meters above sea level over this rank's tile. Except for `import`, about the
/// fraction `request.land` of the cells is at 0 or above. Collective.
Field<float> generate_relief(const Request& request);

/// The default method: warped fractal continents with shelves, over an abyss.
Field<float> generate_noise(const Request& request);
Field<float> generate_diamond_square(const Request& request);
Field<float> generate_averaging(const Request& request);
Field<float> generate_blend(const Request& request);
Field<float> generate_pangaea(const Request& request);

struct Method {
  std::string_view name;  ///< the value of the `relief.method` setting
  Field<float> (*generate)(const Request&);
};
std::span<const Method> get_methods();

/// Remaps `field`, in which higher means farther inland, to Earth-like hypsometry (abyssal plain,
/// continental slope, shelf, low platform) with `land_fraction` of the cells above sea level.
/// Collective.
void give_earthly_heights(const DomainDecomposition& domain, Field<float>& field,
                          double land_fraction);

}  // namespace worldfarm::relief
