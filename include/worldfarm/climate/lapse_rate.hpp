#pragma once

namespace worldfarm::climate {

/// The decrease of air temperature with height in the International Standard Atmosphere.
inline constexpr float lapse_rate_k_per_m = 0.0065f;

}  // namespace worldfarm::climate
