// One round of surface water: runoff, flow routing, lakes, erosion and sediment transport.
#pragma once

#include <cstdint>

#include "worldfarm/grid/grid.hpp"
#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/hydrology/runoff_units.hpp"
#include "worldfarm/math/float16.hpp"
#include "worldfarm/tectonics/ground.hpp"

namespace worldfarm::hydrology {

/// Water moves one cell per round: a cell's outflow reaches its receiver in the next round.
struct WaterState {
  WaterState() = default;
  explicit WaterState(Box box);

  Field<std::uint16_t> lake_depth;  ///< in `lake_depth_unit_m`
  Field<std::uint16_t> discharge;   ///< Float16; 1 is a runoff of 1 m per year from one cell
  Field<std::uint16_t> sediment;    ///< Float16; meters over one cell, plus Float16::min
  Field<std::uint8_t>
      flow_direction;  ///< the receiver's index in Grid::neighborhood(), or `no_flow`
};

/// The m³/s that a WaterState::discharge of 1 represents.
float get_discharge_unit_m3_per_s(const Grid& grid);

/// The minimum discharge, as Float16, of the rivers whose courses a refinement preserves.
std::uint16_t get_major_river_threshold(const Grid& grid);

struct ErosionParams {
  /// The fraction of the drop to its receiver that a cell with a discharge of 1 loses per round.
  float incision = 0;
  /// The fraction of the height difference to each cardinal neighbor that diffuses per round.
  float diffusion = 0;
  /// Rivers with at least this discharge retain their courses and banks. They do not incise, so the
  /// sills of their lakes remain.
  float protected_discharge = 1e30f;
};

/// Updates `water` and `ground.height`, whose halos must be current.
void route_and_erode(const Grid& grid, WaterState& water, Ground& ground,
                     const Field<std::uint16_t>& rain_mm, const ErosionParams& erosion);

}  // namespace worldfarm::hydrology
