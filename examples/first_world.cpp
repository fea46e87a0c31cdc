// Makes a world with no command line, prints its digest and draws it as first-world.png.
// It is the world of: worldfarm run --size 128x64 --seed 1 --land 40
#include <iostream>

#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/simulation/simulation.hpp"

int main() try {
  worldfarm::Settings chosen;
  chosen.set("size", "128x64");
  chosen.set("seed", "1");
  chosen.set("land", "40");
  const worldfarm::Settings settings = chosen.resolved();

  const worldfarm::World world = worldfarm::make_world(worldfarm::recipe_of(settings));
  std::cout << worldfarm::digest(world) << '\n';

  const auto note = [](const std::string& line) { std::cerr << line << '\n'; };
  worldfarm::formats::format_named("map").save(
      {worldfarm::MemoryView(world), settings, "first-world.png", note});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
