#include "state.hpp"

#include <ranges>
#include <utility>

namespace worldfarm {

State::State(const DomainDecomposition& decomposition, const SimulationConfig& config,
             bool has_moving_plates)
    : domain(decomposition),
      ground(domain.box()),
      crust(domain.box(), has_moving_plates),
      atmosphere(domain.grid(), domain.box(), make_climate_params(config)),
      water(domain.box()) {}

std::array<RegisteredField, registered_field_count> State::get_field_registry() {
  using enum CellType;
  using enum FieldFlag;
  // The names and the order are part of the file formats.
  // clang-format off
  return std::to_array<RegisteredField>({
      {"height",    f32, &ground.height,           checkpointed | per_round},
      {"humidity",  u16, &atmosphere.humidity,     checkpointed | per_round},
      {"lake",      u16, &water.lake_depth,        checkpointed | per_round | advected},
      {"discharge", u16, &water.discharge,         checkpointed | per_round | advected},
      {"sediment",  u16, &water.sediment,          checkpointed | per_round | advected},
      {"flow",      u8,  &water.flow_direction,              checkpointed | per_round | advected},
      {"rock",      u32, &ground.rock,             checkpointed | orogeny_input},
      {"plate",     u8,  &crust.plate,             checkpointed | orogeny_input},
      {"landform",  u8,  &crust.landform,          checkpointed},
      {"heat",      u16, &crust.thermal_uplift,    checkpointed},
      {"edge",      i16, &crust.boundary_distance, checkpointed},
      {"thrust",    u16, &crust.subduction_rate,   checkpointed},
      {"crush",     u16, &crust.collision_rate,    checkpointed}});
  // clang-format on
}

FieldSelection State::select_fields(FieldFlag flag) {
  FieldSelection selection;
  for (const RegisteredField& entry : get_field_registry()) {
    if (entry.is_selected_by(flag)) selection.push_back(entry.field);
  }
  return selection;
}

refinement::LevelFields State::get_level_fields() {
  return {domain, ground, crust.plate, crust.landform, atmosphere.humidity, atmosphere.rain_mm,
          water};
}

int State::estimate_round_cost(int x, int y, int cell_count) const {
  // In units of 0.1 ns per cell and round, measured with AVX-512.
  constexpr int base_cost = 28, hydrology_cost = 14, plate_boundary_cost = 160;
  const float* height = &ground.height(x, y);
  const std::uint8_t *plate = &crust.plate(x, y), *plate_below = &crust.plate(x, y + 1);
  int boundary_cell_count = 0, needs_hydrology = 0;
  for (int i = 0; i < cell_count; ++i) {
    boundary_cell_count += plate[i] != plate[i + 1] || plate[i] != plate_below[i] ? 1 : 0;
    needs_hydrology |= height[i] >= hydrology::open_sea_height_m ? 1 : 0;
  }
  return cell_count * (base_cost + needs_hydrology * hydrology_cost) +
         boundary_cell_count * plate_boundary_cost;
}

void State::migrate_to(State target) {
  const FieldSelection sources = select_fields(FieldFlag::checkpointed);
  const FieldSelection destinations = target.select_fields(FieldFlag::checkpointed);
  // Each field is freed as early as possible, so peak memory stays close to that of one state.
  atmosphere.prevailing = {};
  for (const auto [source, destination] : std::views::zip(sources, destinations)) {
    domain.redistribute_untyped(*source, target.domain, *destination);
    *source = {};
  }
  *this = std::move(target);
  exchange_all_halos();
}

}  // namespace worldfarm
