// Summary statistics of a finished world.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "worldfarm/world/world.hpp"

namespace worldfarm {

/// Named values. Every world has the same names in the same order, each a valid SQL column name.
using Statistics = std::vector<std::pair<std::string, double>>;

namespace classify {

std::vector<std::string> get_statistic_names();
/// The result is independent of the domain decomposition. Collective.
Statistics compute_statistics(const World& world);

}  // namespace classify
}  // namespace worldfarm
