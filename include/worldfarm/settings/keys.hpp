// The settings schema. Command-line flags, validation, help, the reference page and the web form
// are all generated from it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace worldfarm {

/// Only world keys identify a checkpoint; invocation keys are never stored.
enum class Scope { world, output, invocation };

enum class ValueType {
  text,
  path,  ///< a local file; in a manifest, relative to the manifest's directory
  flag,
  integer,
  real,
  percent,  ///< a real number with an optional % suffix
  choice,
  size,      ///< WxH
  box,       ///< X,Y,W,H
  duration,  ///< 90s, 5min, 2h or HH:MM:SS
  list       ///< of strings, restricted to `choices` unless that is empty
};

struct Key {
  std::string name;
  Scope scope = Scope::world;
  ValueType type = ValueType::text;
  std::string default_value{};  ///< in normalized form; empty if there is no default
  std::string help{};
  double min = 0, max = 0;  ///< inclusive bounds of a number; unbounded if both are 0
  std::vector<std::string> choices{};
  /// For a syntax that ValueType does not cover: returns the normalized text, or throws a
  /// UsageError.
  std::string (*normalize)(std::string_view input) = nullptr;
};

/// The concatenation of the tables below. Its order determines that of stored manifests.
const std::vector<Key>& get_all_keys();

std::vector<Key> get_world_keys();
std::vector<Key> get_relief_keys();
std::vector<Key> get_format_keys();
std::vector<Key> get_map_keys();
std::vector<Key> get_freeciv_keys();
std::vector<Key> get_run_keys();
std::vector<Key> get_farm_keys();
std::vector<Key> get_slurm_keys();

}  // namespace worldfarm
