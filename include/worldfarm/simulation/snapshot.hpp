// The simulation's state as it is passed to and from storage.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "worldfarm/simulation/global_state.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm {

struct StateField {
  std::string_view name;
  CellType type;
  const UntypedField* field;  ///< covers this rank's tile
  int last_modified_round;    ///< a copy from this round or a later one is up to date
};

/// A read-only view of the state, valid until the simulation advances.
struct StateSnapshot {
  const DomainDecomposition& domain;
  int round;
  std::vector<StateField> fields;
  const GlobalState& global_state;
};

/// A state in a checkpoint or a world file, independent of the decomposition that wrote it.
struct SavedState {
  int round = 0;
  Size size;
  GlobalState global_state;
  /// Fills the box of `field`, but not its halo, from the stored field `name`. Not collective.
  std::function<void(std::string_view name, UntypedField& field)> read_field;
};

}  // namespace worldfarm
