// Connected-component labeling of a distributed field: seas, landmasses, lakes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

enum class Connectivity { cardinal, full };

class ConnectedComponents {
 public:
  struct Component {
    std::int64_t min_cell_index;  ///< lowest global cell index: an ID independent of the tiling
    std::int64_t cell_count;      ///< summed over all tiles
  };
  static constexpr std::int32_t no_label = -1;

  /// Connects neighboring cells of equal `kind`; cells of kind 0 stay unlabeled. Collective.
  ConnectedComponents(const DomainDecomposition& domain, const Field<std::uint8_t>& kind,
                      Connectivity connectivity);

  /// The components that have cells in this tile.
  const std::vector<Component>& local_components() const { return components_; }
  /// For a cell of this tile, its component's index in `local_components()`, or `no_label`.
  std::int32_t label(int x, int y) const { return labels_(x, y); }
  /// True on exactly one rank for each component, so that global counts include it once.
  bool is_owner(const Component& component) const;

  /// Reduces `values`, indexed like `local_components()`, over all tiles of each component.
  /// Collective.
  void allreduce_sum(std::span<std::int64_t> values) const;
  void allreduce_max(std::span<std::int64_t> values) const;

 private:
  void allreduce(std::span<std::int64_t> values, std::int64_t identity,
                 void (Communicator::*combine)(std::span<std::int64_t>) const) const;

  DomainDecomposition domain_;
  Field<std::int32_t> labels_;
  std::vector<Component> components_;
  /// A component that crosses a tile boundary: its index in `components_`, and its index among all
  /// such components of the map.
  struct SharedComponent {
    std::int32_t local_index, global_index;
  };
  std::vector<SharedComponent> shared_components_;
  std::int32_t shared_count_ = 0;
};

}  // namespace worldfarm
