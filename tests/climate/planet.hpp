// Idealized planets, defined by latitude and longitude, whose climate is known qualitatively.
#pragma once

#include <cmath>
#include <cstdlib>
#include <functional>
#include <string_view>

#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::test {

/// Latitude and longitude in degrees. On a map with point poles they are only map coordinates.
struct Location {
  double north, east;
};
using HeightFunction = std::function<float(Location)>;

inline constexpr float ocean_m = -4000, plain_m = 100;

inline HeightFunction make_continent(double south, double north, double west, double east) {
  return [=](Location location) {
    return location.north > south && location.north < north && location.east > west &&
                   location.east < east
               ? plain_m
               : ocean_m;
  };
}

inline float get_ocean_height(Location) { return ocean_m; }
inline float get_plain_height(Location) { return plain_m; }

inline Field<float> make_elevation(const DomainDecomposition& domain,
                                   const HeightFunction& relief) {
  Field<float> elevation(domain.box());
  for_cells(domain.box(), [&](int x, int y) {
    const Point position = domain.grid().get_planet_coordinates({x, y});
    elevation(x, y) = relief({90 - 180 * (position.y - std::floor(position.y)),
                              360 * (position.x - std::floor(position.x))});
  });
  return elevation;
}

struct CellClimate {
  float mean_c, warmest_c, coldest_c, rain_mm, summer_mm, winter_mm;
  std::string_view koppen;

  float annual_range_k() const { return warmest_c - coldest_c; }
  bool operator==(const CellClimate&) const = default;
};

inline CellClimate get_cell_climate(const climate::Climate& climate, Cell cell) {
  return {climate.temperature[cell],
          climate.summer_temperature[cell] / 100.0f,
          climate.winter_temperature[cell] / 100.0f,
          climate.rain[cell],
          float(climate.summer_rain[cell]),
          float(climate.winter_rain[cell]),
          koppen_names.at(int(climate.koppen[cell]))};
}

struct Planet {
  explicit Planet(const HeightFunction& relief, const climate::Params& params = {},
                  const Grid& planet_grid = {360, 180})
      : grid(planet_grid) {
    const DomainDecomposition domain(grid);
    const Field<float> elevation = make_elevation(domain, relief);
    coarse_relief = climate::compute_coarse_relief(domain, elevation);
    climate = climate::compute_climate(domain, elevation, coarse_relief, params);
  }

  CellClimate operator[](Cell cell) const { return get_cell_climate(climate, cell); }
  CellClimate at(double north, double east) const {
    return (*this)[{int(east / 360 * grid.width), int((90 - north) / 180 * grid.height)}];
  }
  /// The mean of `variable` over the cells within two degrees of `latitude`.
  float compute_zonal_mean(float latitude, float CellClimate::* variable) const {
    float sum = 0, count = 0;
    for_cells_serial(grid.box(), [&](int x, int y) {
      if (std::abs(grid.compute_latitude(grid.get_planet_coordinates({x, y})) - latitude) > 2)
        return;
      sum += (*this)[{x, y}].*variable;
      ++count;
    });
    return sum / count;
  }

  Grid grid;
  climate::CoarseRelief coarse_relief;
  climate::Climate climate;
};

}  // namespace worldfarm::test
