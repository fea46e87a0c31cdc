// The decomposition of the grid into one rectangular tile per rank, with halo exchange and
// redistribution of fields.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/parallel/tiling.hpp"

namespace worldfarm {

class CommunicationPlan;

class DomainDecomposition {
 public:
  /// Uses a uniform tiling.
  explicit DomainDecomposition(const Grid& grid, const Communicator& communicator = {});
  DomainDecomposition(const Grid& grid, Communicator communicator, Tiling tiling);

  const Grid& grid() const { return grid_; }
  const Communicator& communicator() const { return communicator_; }
  const Tiling& tiling() const { return *tiling_; }
  /// This rank's tile, which starts on an even row.
  const Box& box() const { return box_; }
  Box get_rank_box(int rank) const { return tiling_->get_rank_box(rank); }
  int find_owner(Cell cell) const { return tiling_->find_owner(cell); }

  /// Halo exchange for fields over `box()`: fills the halo cells that are direct neighbors of the
  /// tile. Collective.
  void exchange(std::span<UntypedField* const> fields) const;
  template <class... T>
  void exchange(Field<T>&... fields) const {
    const std::array<UntypedField*, sizeof...(T)> untyped_fields{&fields...};
    exchange(untyped_fields);
  }

  /// Gathers `requested_box` of a distributed field. Each rank may request a different box, or an
  /// empty one. Coordinates outside the map wrap on a periodic axis and are clamped otherwise. The
  /// halo of the result is not filled. Collective.
  UntypedField fetch_untyped(const UntypedField& field, Box requested_box) const;
  template <class T>
  Field<T> fetch(const Field<T>& field, Box requested_box) const {
    return Field<T>(fetch_untyped(field, requested_box));
  }

  /// Copies `source`, distributed as this domain, to `destination`, distributed as `target_domain`,
  /// with a periodic shift that moves cell `origin` to (0, 0). The halo is not filled. Collective.
  void redistribute_untyped(const UntypedField& source, const DomainDecomposition& target_domain,
                            UntypedField& destination, Cell origin = {}) const;
  template <class T>
  Field<T> redistribute(const Field<T>& field, const DomainDecomposition& target_domain,
                        Cell origin) const {
    Field<T> result(target_domain.box());
    redistribute_untyped(field, target_domain, result, origin);
    return result;
  }

 private:
  Grid grid_;
  Communicator communicator_;
  std::shared_ptr<const Tiling> tiling_;
  Box box_;
  std::shared_ptr<const CommunicationPlan> halo_plan_;
};

}  // namespace worldfarm
