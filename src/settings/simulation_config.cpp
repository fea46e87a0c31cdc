// Parses the world keys, and relates them to model versions.
#include <string>
#include <string_view>

#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/config.hpp"

namespace worldfarm {

SimulationConfig recipe_of(const Settings& settings) {
  const auto get_fraction = [&](std::string_view key) { return settings.get_real(key) / 100; };
  SimulationConfig config;
  config.seed = settings.get_integer("seed");
  config.size = settings.get_size("size");
  config.topology = settings.get_enum<Topology>("topology");
  config.wrap = settings.get_enum<Wrap>("wrap");
  config.land = get_fraction("land");
  config.hills = get_fraction("hills");
  config.warmth = get_fraction("warmth");
  config.wetness = get_fraction("wetness");
  config.islands = get_fraction("islands");
  config.tilt_degrees = settings.get_real("tilt");
  config.inland_seas = settings.get_bool("inland-seas");
  config.center = settings.get_bool("centre");
  config.extended = settings.get_bool("extended");
  config.relief = make_relief_params(settings);
  if (settings.has_value("base")) config.base = settings.get_size("base");
  if (settings.has_value("rounds")) config.rounds = int(settings.get_integer("rounds"));
  if (settings.has_value("refine-window")) config.window = settings.get_box("refine-window");
  if (settings.has_value("via")) {
    for (const std::string& size : settings.get_list("via")) {
      config.via.push_back(parse_size(normalize_value(find_key("size"), size)));
    }
  }
  return config;
}

bool is_refined(const Settings& settings) {
  return settings.has_value("refine-window") ||
         (settings.has_value("base") && settings.get_string("base") != settings.get_string("size"));
}

int get_model_version(const Settings& settings) {
  return settings.has_value("model") ? int(settings.get_integer("model")) : model_version;
}

int get_oldest_equivalent_model(const Settings& settings) {
  return is_refined(settings) ? model_version : oldest_equivalent_unrefined_model;
}

bool is_reproducible(const Settings& settings) {
  return get_model_version(settings) >= get_oldest_equivalent_model(settings) &&
         get_model_version(settings) <= model_version;
}

}  // namespace worldfarm
