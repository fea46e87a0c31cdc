#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm::web {

/// The settings that identify a world to the user, in captions and file names.
struct WorldLabel {
  explicit WorldLabel(const Settings& settings)
      : name(settings.get_string("name")), size(settings.get_string("size")) {
    if (settings.has_value("seed")) seed = settings.get_integer("seed");
  }

  /// Empty if there is no seed.
  std::string format_seed() const { return seed ? std::to_string(*seed) : ""; }

  std::string name;
  std::string size;                  ///< WxH
  std::optional<std::int64_t> seed;  ///< a scenario from another program has none
};

}  // namespace worldfarm::web
