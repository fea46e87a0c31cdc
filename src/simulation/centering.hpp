// Centering: rotating a periodic map so that its seam crosses as little land as possible.
#pragma once

#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

/// Returns the cell to move to (0, 0) so that the seams lie in the widest ocean, or else cross the
/// least land. The grid must wrap in x, and the halo of `height` must be filled. Collective.
Cell find_centering_origin(const DomainDecomposition& domain, const Field<float>& height);

}  // namespace worldfarm
