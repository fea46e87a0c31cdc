// The per-cell state of the plates, and the tectonic processes that change the ground.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"
#include "worldfarm/tectonics/crust_units.hpp"
#include "worldfarm/tectonics/ground.hpp"
#include "worldfarm/tectonics/landform.hpp"
#include "worldfarm/tectonics/plates.hpp"

namespace worldfarm::tectonics {

struct Params {
  std::uint64_t seed = 0;
  float islands = 0.5f;  ///< 0 to 1
};

/// See crust_units.hpp for the units.
struct Crust {
  Crust() = default;
  /// Without moving plates, as in a refinement, only `plate` and `landform` are allocated.
  Crust(Box box, bool has_moving_plates);

  // Advected with the ground.
  Field<std::uint8_t> plate;  ///< an index into Plates::all
  Field<Landform> landform;
  Field<std::uint16_t> thermal_uplift;  ///< the remaining subsidence as the crust cools

  // Propagated from the nearest plate boundary, by one cell per drift.
  Field<std::int16_t> boundary_distance;  ///< negative on the subducting side
  Field<std::uint16_t> subduction_rate;   ///< the convergence rate of oceanic crust
  Field<std::uint16_t> collision_rate;    ///< the convergence rate of two continents
};

/// The noise channels of Ground::rock, for both the initial crust and new sea floor.
class RockNoise {
 public:
  RockNoise(const Grid& grid, std::uint64_t seed);
  /// The continental channel of each sample is 0.
  std::vector<PackedSnorm8x4> sample(const PlanetCoordinates& coordinates) const;

 private:
  RockNoise(const Grid& grid, const Geometry& geometry, std::uint64_t seed);

  Noise fine_, medium_, coarse_;
};

/// Fills `ground.rock` with noise, and derives its continental channel from `ground.height`.
void initialize_rock(const Grid& grid, Ground& ground, std::uint64_t seed);
/// Fills `crust.plate`, with irregular boundaries that tend to follow continental margins.
/// Collective.
void assign_plates(const DomainDecomposition& domain, Crust& crust, const Ground& ground,
                   const Plates& plates, std::uint64_t seed);
/// Adds relief that predates the simulation: eroded inland ranges, abyssal hills and archipelagos.
void add_inherited_relief(const Grid& grid, Crust& crust, Ground& ground, const Params& params);

/// Moves the crust, the ground and `advected_fields` by each plate's step. Where plates converge
/// one subducts; where they diverge, new sea floor forms. The halos of all moved fields must be
/// current.
void advect_crust(const Grid& grid, Crust& crust, Ground& ground, const Plates& plates,
                  const RockNoise& noise, std::span<UntypedField* const> advected_fields);

/// Applies one drift of uplift (ranges and arcs), trench formation and thermal subsidence. Also
/// lowers the ground by `sea_level_rise_m`, so that sea level stays at 0. The halos of
/// `ground.rock`, `crust.plate` and the propagated fields must be current.
void apply_orogeny(const Grid& grid, Crust& crust, Ground& ground, const Plates& plates,
                   const Params& params, float sea_level_rise_m);

/// Applies the hotspot eruptions and asteroid impacts of drift `drift_index`.
void apply_hotspots_and_impacts(const Grid& grid, Crust& crust, Ground& ground, int drift_index,
                                const Params& params);
/// Adds one crater with its rim and ejecta, centered on `position` (see Grid::get_position).
void apply_impact(const Grid& grid, Crust& crust, Ground& ground, Point position, float radius_km);

/// Plates move by integer steps, which leaves grid-aligned facets along their boundaries. Erosion
/// removes those on land; this removes them from the deep sea floor. Collective.
void warp_sea_floor(const DomainDecomposition& domain, Field<float>& height, std::uint64_t seed);

/// Returns `crust.landform`, overlaid with the landforms of the active plate boundaries.
Field<Landform> classify_landforms(const Grid& grid, const Crust& crust, const Ground& ground);

}  // namespace worldfarm::tectonics
