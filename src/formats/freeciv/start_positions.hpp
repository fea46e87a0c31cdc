// Selection of fair start positions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game_map.hpp"

namespace worldfarm::formats::freeciv {

struct StartPlan {
  std::vector<Cell> cells;
  double fairness = 0;  ///< the lowest start score over the highest
  std::string warning;  ///< which part of the request the map cannot satisfy; empty if none
};

/// If `player_count` is unset, it is derived from the land area.
StartPlan plan_starts(const GameMap& map, const Ruleset& ruleset, FreecivStartPolicy policy,
                      std::optional<int> player_count, Random random);

}  // namespace worldfarm::formats::freeciv
