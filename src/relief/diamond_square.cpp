// A single diamond-square fractal, from continent scale down to one cell.

#include "lattice.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {

Field<float> generate_diamond_square(const Request& request) {
  const FractalParams fractal{.random = Random(request.seed, "diamond-square"),
                              .max_spacing_km = 7000,
                              .min_spacing_km = 0,
                              .gain = convert_roughness_to_gain(request.params.roughness)};
  Field<float> field = sample_diamond_square(request.tiles.grid(), request.tiles.box(), fractal);
  give_mountainous_heights(request.tiles, field, request.land);
  return field;
}

}  // namespace worldfarm::relief
