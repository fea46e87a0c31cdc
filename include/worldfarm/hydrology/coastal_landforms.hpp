// Landforms that the simulated rivers add to the finished map: opened valleys, fjords and deltas.
#pragma once

#include <cstdint>

#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"
#include "worldfarm/tectonics/landform.hpp"

namespace worldfarm::hydrology {

/// The fields that the functions below modify. All of the functions are collective.
struct CoastFields {
  const DomainDecomposition& domain;
  Field<float>& height;
  Field<Landform>& landform;
  Field<std::uint16_t>& discharge;  ///< Float16, in units of get_discharge_unit_m3_per_s()
  std::uint64_t seed;
  /// Scales the length of fjords and deltas: a refined world only extends those of its parent.
  float extent_scale = 1;
};

/// Where a river flows diagonally, lowers an adjacent cell so that it can take two cardinal steps
/// instead, as Freeciv's rivers must.
void breach_diagonal_steps(const CoastFields& fields, Field<std::uint8_t>& flow);

/// Deepens the valleys of cold, high coasts to below sea level, as glaciers do. `warmth` is 0 to 1.
void carve_fjords(const CoastFields& fields, double warmth);

/// Extends the land into shallow sea at the mouths of large rivers.
void build_deltas(const CoastFields& fields, Field<Cover>& cover);

}  // namespace worldfarm::hydrology
