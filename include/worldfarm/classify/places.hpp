// The gazetteer: towns, and the names of the main seas, mountain ranges and rivers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "worldfarm/world/world_view.hpp"

namespace worldfarm::classify {

enum class SiteKind { harbor, river_mouth, confluence, farmland };

/// Positions are in the plane of Grid::get_position.
struct Town {
  std::string name;
  SiteKind site;
  Point position;
  int population;
  std::vector<Point> outline;
};

enum class FeatureKind { sea, range, river };

struct Feature {
  std::string name;
  FeatureKind kind;
  std::vector<Point> label_path;  ///< the polyline that the label follows
};

struct Gazetteer {
  std::vector<Town> towns;  ///< in descending order of population
  std::vector<Feature> features;
};

/// Analyzes an overview of bounded size, so memory use does not grow with the map.
Gazetteer build_gazetteer(const WorldView& world, std::uint64_t seed);

}  // namespace worldfarm::classify
