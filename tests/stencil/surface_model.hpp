#pragma once

#include <cstdint>

#include "support/grids.hpp"
#include "worldfarm/climate/weather.hpp"
#include "worldfarm/hydrology/runoff.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::test {

/// Runs weather or runoff rounds on synthetic terrain.
struct SurfaceModel {
  static constexpr std::uint16_t river_threshold = 60'000;
  static constexpr std::uint16_t uniform_rain_mm = 1000;

  template <class GetHeight>
  SurfaceModel(const Grid& model_grid, const GetHeight& get_height) : grid(model_grid) {
    ground.height = make_field(grid.box(), [&](int x, int y) { return float(get_height(x, y)); });
  }

  void run_weather(int round_count) {
    for (int round = 0; round < round_count; ++round) {
      domain.exchange(ground.height, atmosphere.humidity);
      climate::advect_moisture(grid, atmosphere, ground.height, water.discharge, river_threshold);
    }
  }
  void run_runoff(int round_count, hydrology::ErosionParams erosion = {}) {
    atmosphere.rain_mm.fill(uniform_rain_mm);
    for (int round = 0; round < round_count; ++round) {
      domain.exchange(ground.height, water.lake_depth, water.discharge, water.sediment,
                      water.flow_direction);
      hydrology::route_and_erode(grid, water, ground, atmosphere.rain_mm, erosion);
    }
  }

  double compute_mean_rain(Box box) const {
    return compute_mean(box, [&](int x, int y) { return atmosphere.rain_mm(x, y); });
  }
  double get_discharge(int x, int y) const { return Float16::decode(water.discharge(x, y)); }

  Grid grid;
  DomainDecomposition domain{grid};
  Ground ground{grid.box()};
  hydrology::WaterState water{grid.box()};
  climate::Atmosphere atmosphere{grid, grid.box(), {}};
};

}  // namespace worldfarm::test
