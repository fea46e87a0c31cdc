// One refinement step, from a coarse grid to a finer one.
#pragma once

#include <cstdint>
#include <span>

#include "worldfarm/hydrology/runoff.hpp"
#include "worldfarm/refinement/window.hpp"
#include "worldfarm/tectonics/ground.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm::refinement {

/// A non-owning view of the fields of one level, each over this rank's tile of `domain`.
struct LevelFields {
  const DomainDecomposition& domain;
  Ground& ground;
  Field<std::uint8_t>& plate;
  Field<Landform>& landform;
  Field<std::uint16_t>& humidity;
  const Field<std::uint16_t>& rain_mm;
  hydrology::WaterState& water;
};

/// Fills `fine` from `region` of `coarse`, which is only read. Interpolates the heights with the
/// river channels preserved, and adds detail where the terrain is rough. `warp_scale` scales the
/// displacement of coasts and rivers. Collective.
void upsample_level(const LevelFields& coarse, Box region, const LevelFields& fine,
                    std::uint64_t seed, float warp_scale);

/// Conditions a finished base so that added detail cannot divert its rivers: breaches the sills of
/// its depressions, and raises the divides beside its major rivers. Collective.
void enforce_drainage(World& world);

/// Makes the major rivers of `water` exactly those of `world`.
void copy_major_rivers(const World& world, hydrology::WaterState& water);

/// Sets the lake depths, flow directions and discharges of `level` to their steady state. `window`
/// is used only if there are `crossings`. Returns the number of sweeps. Collective.
int solve_steady_state_water(const LevelFields& level, std::span<const RiverCrossing> crossings,
                             Box window);

}  // namespace worldfarm::refinement
