// The lakes and rivers of a finished relief, given its climate.
#pragma once

#include <cstdint>
#include <vector>

#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"
#include "worldfarm/tectonics/landform.hpp"

namespace worldfarm::hydrology {

/// A river that enters across the edge of a window.
struct Inflow {
  Cell cell;
  float discharge_m3_per_s;
};

struct DrainageParams {
  double max_lake_fraction = 0.035;  ///< of the land
  std::uint64_t seed = 0;
  /// If false, depressions too shallow for a lake fill with sediment, and only the sea stays below
  /// 0.
  bool keep_heights = false;
  bool has_open_boundary = false;  ///< rivers may leave across the map's edge, as in a window
  /// The Float16 discharge of the rounds, for a refined relief only. Flood plains then keep the
  /// channels of major rivers open, and small depressions in the added detail fill with sediment.
  const Field<std::uint16_t>* parent_discharge = nullptr;
  std::vector<Outlet> outlets{};
  std::vector<Inflow> inflows{};
};

struct Drainage {
  Field<float> water_level, discharge;
  Field<std::uint8_t> flow;
  Field<std::uint16_t> basin;
  int sweep_count = 0;  ///< total over depression filling and flow accumulation
};

/// Annual runoff in mm: rain minus evapotranspiration by Turc's (1954) formula.
float compute_runoff_mm(float rain_mm, float temperature_c);

/// `cover` must hold the seas on entry; lakes and salt pans are added to it. Collective.
Drainage compute_drainage(const DomainDecomposition& domain, Field<float>& height,
                          Field<Cover>& cover, Field<Landform>& landform,
                          const climate::Climate& climate, const DrainageParams& params);

}  // namespace worldfarm::hydrology
