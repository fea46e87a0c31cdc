// The serialized form is a list of floats:
//   origin.x, origin.y, relief value count, threshold count,
//   the coarse relief, the thresholds, then x, y and inflow of each river crossing.
#include "worldfarm/simulation/global_state.hpp"

#include <array>
#include <format>
#include <stdexcept>

#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

using classify::Thresholds;

constexpr std::size_t header_value_count = 4, values_per_crossing = 3;

/// In stored order.
constexpr std::array threshold_members{
    &Thresholds::river_m3_per_s,     &Thresholds::big_river_m3_per_s,
    &Thresholds::resolution_km,      &Thresholds::deep_headland_depth_m,
    &Thresholds::deep_ocean_depth_m, &Thresholds::hills_score,
    &Thresholds::mountains_score,    &Thresholds::plains_moisture,
    &Thresholds::grassland_moisture, &Thresholds::forest_moisture,
    &Thresholds::swamp_score};
static_assert(sizeof(Thresholds) == threshold_members.size() * sizeof(float));

void validate_header(std::span<const float> values) {
  if (values.size() < header_value_count) {
    throw std::runtime_error(std::format("the global state has {} values; expected at least {}",
                                         values.size(), header_value_count));
  }
  const float relief_count = values[2], threshold_count = values[3];
  // A window has both a coarse relief and thresholds; a planet has neither.
  const bool is_valid =
      relief_count >= 0 &&
      threshold_count == float(relief_count > 0 ? threshold_members.size() : 0) &&
      double(relief_count) + threshold_count <= double(values.size() - header_value_count);
  if (!is_valid) {
    throw std::runtime_error(std::format(
        "the global state of {} values has an invalid relief count {} or threshold count {}",
        values.size(), text::format_number(relief_count), text::format_number(threshold_count)));
  }
}

}  // namespace

std::vector<float> serialize_global_state(const GlobalState& state) {
  const std::vector<float> relief = climate::serialize_coarse_relief(state.coarse_relief);
  std::vector<float> values{float(state.origin.x), float(state.origin.y), float(relief.size()),
                            float(state.thresholds ? threshold_members.size() : 0)};
  values.append_range(relief);
  if (state.thresholds) {
    for (const auto member : threshold_members) values.push_back(*state.thresholds.*member);
  }
  for (const refinement::RiverCrossing& crossing : state.river_crossings) {
    values.insert(values.end(), {crossing.x, crossing.y, crossing.inflow_m3_per_s});
  }
  return values;
}

GlobalState deserialize_global_state(std::span<const float> values) {
  validate_header(values);
  const auto take_values = [&](std::size_t count) {
    const std::span<const float> taken = values.first(count);
    values = values.subspan(count);
    return taken;
  };
  const auto header = take_values(header_value_count);
  GlobalState state;
  state.origin = {header[0], header[1]};
  state.coarse_relief = climate::deserialize_coarse_relief(take_values(std::size_t(header[2])));
  if (header[3] > 0) {
    Thresholds& thresholds = state.thresholds.emplace();
    for (const auto member : threshold_members) thresholds.*member = take_values(1).front();
  }
  while (values.size() >= values_per_crossing) {
    const auto crossing = take_values(values_per_crossing);
    state.river_crossings.push_back({crossing[0], crossing[1], crossing[2]});
  }
  return state;
}

}  // namespace worldfarm
