// Connected bodies of water below sea level.
#pragma once

#include <algorithm>
#include <cstdint>

#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::hydrology {

/// The connected components of the cells marked `Cover::ocean`. The largest is the ocean.
struct WaterBodies {
  WaterBodies(const DomainDecomposition& domain, const Field<Cover>& cover)
      : components(label_bodies(domain, cover)) {
    std::int64_t max_cell_count = 0;
    for (const ConnectedComponents::Component& body : components.local_components())
      max_cell_count = std::max(max_cell_count, body.cell_count);
    max_cell_count = domain.communicator().allreduce_max(max_cell_count);
    for (const ConnectedComponents::Component& body : components.local_components()) {
      if (body.cell_count == max_cell_count) ocean_id = std::min(ocean_id, body.min_cell_index);
    }
    ocean_id = domain.communicator().allreduce_min(ocean_id);
  }

  static ConnectedComponents label_bodies(const DomainDecomposition& domain,
                                          const Field<Cover>& cover) {
    Field<std::uint8_t> mask(domain.box());
    for_cells(domain.box(),
              [&](int x, int y) { mask(x, y) = cover(x, y) == Cover::ocean ? 1 : 0; });
    return {domain, mask, Connectivity::full};
  }

  /// Calls `visit(x, y, body)` for each cell of `box` in a body other than the ocean.
  template <class Visit>
  void for_each_enclosed_cell(Box box, const Visit& visit) const {
    const auto is_enclosed = [&](int x, int y) {
      const std::int32_t body = components.label(x, y);
      return body != ConnectedComponents::no_label &&
             components.local_components()[body].min_cell_index != ocean_id;
    };
    for (const auto [x, y] : find_cells(box, is_enclosed))
      visit(x, y, components.local_components()[components.label(x, y)]);
  }

  ConnectedComponents components;
  std::int64_t ocean_id = INT64_MAX;  ///< the ocean's `min_cell_index`
};

}  // namespace worldfarm::hydrology
