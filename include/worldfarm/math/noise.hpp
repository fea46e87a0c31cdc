// Fractal gradient noise over the planet. It has the planet's period in x and y, so it has no
// seam, and it is independent of the grid's resolution.
#pragma once

#include <span>
#include <vector>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm {

/// The Grid::get_planet_coordinates of `count` consecutive cells of a row.
struct PlanetCoordinates {
  PlanetCoordinates(const Grid& grid, int first_x, int row, int count);
  std::vector<float> x, y;
};

class Noise {
 public:
  /// Octaves from `max_wavelength_km` down to `min_wavelength_km`, each with `gain` times the
  /// amplitude of the previous. The first has a standard deviation of about 0.4 and lies within ±1.
  Noise(const Grid& grid, Random random, double max_wavelength_km, double min_wavelength_km,
        float gain = 0.5f);

  float sample(Point coordinates) const;
  /// Vectorized: under 1 ns per octave and sample.
  std::vector<float> sample(const PlanetCoordinates& coordinates) const;
  Field<float> sample_box(const Grid& grid, Box box) const;

 private:
  struct Octave {
    int column_count, row_count;
    float shift_x, shift_y, amplitude;
    std::uint32_t key;
  };
  std::vector<Octave> octaves_;
};

}  // namespace worldfarm
