// The coarse relief in the form that the climate solver reads.
#pragma once

#include "lattice.hpp"
#include "worldfarm/climate/coarse_relief.hpp"

namespace worldfarm::climate {

/// A CoarseRelief as lattice fields, with their halos filled.
struct ReliefFields {
  /// `grid` may be the planet's or a window's.
  ReliefFields(const CoarseRelief& coarse_relief, const Grid& grid);

  Lattice lattice;
  LatticeField land;       ///< fraction of the cell
  LatticeField height_km;  ///< cell mean, counting the sea as 0
};

/// The climate model clamps heights to this.
inline constexpr float max_terrain_height_m = 12'000;

}  // namespace worldfarm::climate
