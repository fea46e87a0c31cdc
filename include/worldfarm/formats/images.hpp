// The time-lapse animation of a run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "worldfarm/grid/field.hpp"

namespace worldfarm::formats {

/// Renders the result of Simulation::preview as one frame, and returns it as PNG data.
std::string encode_time_lapse_frame(const Field<float>& heights);

/// Combines PNG frames into a looping GIF at `path`.
void save_time_lapse(const std::vector<std::filesystem::path>& frames,
                     const std::filesystem::path& path);

}  // namespace worldfarm::formats
