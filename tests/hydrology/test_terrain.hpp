// A synthetic relief on a single rank, with the fields that the hydrology reads and writes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "support/grids.hpp"
#include "worldfarm/hydrology/coastal_landforms.hpp"
#include "worldfarm/hydrology/drainage.hpp"
#include "worldfarm/hydrology/seas.hpp"

namespace worldfarm::test {

struct TestTerrain {
  template <class GetHeight>
  TestTerrain(const Grid& terrain_grid, const GetHeight& get_height)
      : grid(terrain_grid),
        height(make_field(grid.box(), [&](int x, int y) { return float(get_height(x, y)); })) {}

  hydrology::Drainage run_drainage(float rain_mm, const hydrology::DrainageParams& params = {}) {
    climate::Climate climate;
    climate.rain = Field<float>(grid.box(), rain_mm);
    climate.temperature = Field<float>(grid.box(), 20);
    cover = hydrology::find_seas(domain, height);
    return hydrology::compute_drainage(domain, height, cover, landform, climate, params);
  }
  double compute_fraction(Cover kind) const {
    return compute_mean(grid.box(), [&](int x, int y) { return cover(x, y) == kind; });
  }
  double compute_fraction(Landform kind, Box box) const {
    return compute_mean(box, [&](int x, int y) { return landform(x, y) == kind; });
  }
  hydrology::CoastFields get_coast_fields() { return {domain, height, landform, discharge, 1}; }

  Grid grid;
  DomainDecomposition domain{grid};
  Field<float> height;
  Field<Cover> cover;
  Field<Landform> landform{grid.box()};
  Field<std::uint16_t> discharge{grid.box()};
};

/// A slope rising from a western sea, with a bowl 300 m deep in it.
inline double get_bowl_height(int x, int y) {
  return x < 8 ? -50 : 400 + 2 * x - std::max(0.0, 300 - 60 * std::hypot(x - 40, y - 32));
}

}  // namespace worldfarm::test
