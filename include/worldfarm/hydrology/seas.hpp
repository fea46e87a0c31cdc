// Sea level, and the classification of water below it into ocean and inland seas.
#pragma once

#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::hydrology {

/// Estimates the sea level, in meters, that leaves `land_fraction` dry, from a histogram of a fixed
/// sample of cells. Accurate to a few meters. Collective.
float estimate_sea_level(const DomainDecomposition& domain, const Field<float>& height,
                         double land_fraction);

/// Shifts `height` so that exactly `land_fraction` of the cells are at 0 or above. Collective.
void set_sea_level(const DomainDecomposition& domain, Field<float>& height, double land_fraction);

/// Classifies the water below sea level. The largest body is the ocean. Another large body stays as
/// an inland sea if `keep_inland_seas` is set, and is otherwise connected to the ocean by a strait.
/// The rest become land below 0, which lakes may fill. The sea level is then adjusted to restore
/// `land_fraction`. Collective.
Field<Cover> fill_seas(const DomainDecomposition& domain, Field<float>& height,
                       double land_fraction, bool keep_inland_seas);

/// As fill_seas, without changing `height`: every body below 0 is sea, except the small ones.
Field<Cover> find_seas(const DomainDecomposition& domain, const Field<float>& height);

}  // namespace worldfarm::hydrology
