// The per-cell state of the simulation at one grid size, and the registry of its fields.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "worldfarm/climate/weather.hpp"
#include "worldfarm/hydrology/runoff.hpp"
#include "worldfarm/refinement/refine.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/simulation/snapshot.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm {

enum class FieldFlag : std::uint8_t {
  /// Saved in checkpoints and world.h5, and migrated when the domain is repartitioned.
  checkpointed = 1 << 0,
  /// Modified in every round. Other fields change only in drift rounds.
  per_round = 1 << 1,
  /// Moved passively with the plates. `advect_crust` moves the crust and the ground itself.
  advected = 1 << 2,
  /// `apply_orogeny` reads its halo, which is therefore exchanged after advection.
  orogeny_input = 1 << 3,
};

constexpr FieldFlag operator|(FieldFlag a, FieldFlag b) {
  return FieldFlag(std::to_underlying(a) | std::to_underlying(b));
}

struct RegisteredField {
  std::string_view name;  ///< the dataset's name in checkpoints and world.h5
  CellType type;
  UntypedField* field;
  FieldFlag flags;

  /// Whether the field has `flag` and is allocated.
  bool is_selected_by(FieldFlag flag) const {
    return (std::to_underlying(flags) & std::to_underlying(flag)) != 0 && !field->box().empty();
  }
};

inline constexpr std::size_t registered_field_count = 13;

/// A contiguous range of fields that needs no heap allocation.
class FieldSelection {
 public:
  void push_back(UntypedField* field) { fields_[size_++] = field; }
  UntypedField* const* begin() const { return fields_.data(); }
  UntypedField* const* end() const { return fields_.data() + size_; }

 private:
  std::array<UntypedField*, registered_field_count> fields_{};
  std::size_t size_ = 0;
};

struct State {
  /// Without `has_moving_plates`, the fields that only plate motion needs are not allocated.
  State(const DomainDecomposition& decomposition, const SimulationConfig& config,
        bool has_moving_plates);

  const Grid& grid() const { return domain.grid(); }

  /// Returns every field with its flags, in stored order.
  std::array<RegisteredField, registered_field_count> get_field_registry();
  /// Returns the allocated fields that have `flag`, in stored order.
  FieldSelection select_fields(FieldFlag flag);
  /// Exchanges the halos of the fields that have `flag`. Collective.
  void exchange_halos(FieldFlag flag) { domain.exchange(select_fields(flag)); }
  void exchange_all_halos() { exchange_halos(FieldFlag::checkpointed); }

  refinement::LevelFields get_level_fields();

  /// Estimates the cost per round of `cell_count` cells of row `y`, from column `x`; see
  /// SegmentCost.
  int estimate_round_cost(int x, int y, int cell_count) const;
  /// Moves the fields into `target`, which has a different decomposition of the same grid, and
  /// replaces this state with it. Collective.
  void migrate_to(State target);

  DomainDecomposition domain;
  Ground ground;
  tectonics::Crust crust;
  climate::Atmosphere atmosphere;
  hydrology::WaterState water;
};

inline climate::Params make_climate_params(const SimulationConfig& config) {
  return {config.warmth, config.wetness, config.tilt_degrees, config.seed};
}

/// Imported relief keeps its sea level, is not centered, and has no plates.
inline bool is_imported(const SimulationConfig& config) { return config.relief.method == "import"; }

}  // namespace worldfarm
