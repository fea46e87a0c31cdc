// The value of each key: explicit, or else its default. An invalid value throws a UsageError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/grid/box.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {

struct SimulationConfig;

/// How path values are serialized. Outputs that may be shared store only the filename, because an
/// absolute path would reveal the user's directory names.
enum class PathStyle { filename, absolute };

class Settings {
 public:
  /// `origin` identifies the text in error messages. Relative paths are resolved against
  /// `directory`.
  static Settings from_manifest(std::string_view toml, const std::string& origin,
                                const std::filesystem::path& directory = {});
  /// Parses the manifest embedded in the file `output`. Its paths are taken from the
  /// `manifest.toml` in the same directory, or else resolved against that directory.
  static Settings from_embedded_manifest(std::string_view toml, const std::string& origin,
                                         const std::filesystem::path& output);
  /// Reads a manifest, a run directory's manifest, or the manifest embedded in an output file.
  static Settings from_file(const std::filesystem::path& file);

  /// Validates and normalizes `input`, and makes the key explicit.
  void set(std::string_view key, std::string_view input);
  void unset(std::string_view key);
  /// Copies the explicit keys and the sweeps of `other`, replacing existing values.
  void merge(const Settings& other);
  /// Replaces each path with that in `other` if both have the same filename.
  void resolve_paths_from(const Settings& other);
  /// Whether the key was set.
  bool is_explicit(std::string_view key) const;
  /// Whether the key was set or has a default.
  bool has_value(std::string_view key) const;

  std::string get_string(std::string_view key) const;  ///< the normalized text, for any type
  bool get_bool(std::string_view key) const;
  std::int64_t get_integer(std::string_view key) const;
  double get_real(
      std::string_view key) const;  ///< a percentage is 0 to 100; a duration is in seconds
  Size get_size(std::string_view key) const;
  Box get_box(std::string_view key) const;
  std::vector<std::string> get_list(std::string_view key) const;
  /// For a choice key. The enumerators of `Enum` must be in the order of `Key::choices`.
  template <class Enum>
  Enum get_enum(std::string_view key) const {
    return static_cast<Enum>(get_choice_index(key));
  }

  /// The manifest's `[sweep]` table: for each swept world key, its normalized values.
  std::map<std::string, std::vector<std::string>> sweep;

  /// Returns a copy with a seed, with the defaults that depend on other keys filled in, and with
  /// the keys validated against one another. Idempotent.
  Settings resolved() const;
  /// The world and output keys, as TOML.
  std::string to_manifest(PathStyle paths = PathStyle::filename) const;
  /// The explicit keys of every scope and the sweep, as TOML.
  std::string to_explicit_manifest() const;
  /// A canonical text of the world keys. Two are equal if and only if they define the same world.
  std::string compute_identity() const;
  /// The shell-quoted `worldfarm run` command that reproduces this world.
  std::string to_command_line(PathStyle paths = PathStyle::filename) const;

  /// Parses the output keys. Implicit, so that resolved settings can initialize a formats::Job.
  operator formats::ExportOptions() const;

 private:
  std::size_t get_choice_index(std::string_view key) const;
  std::string format_value(const Key& key, PathStyle paths) const;

  std::map<std::string, std::string, std::less<>> explicit_values_;
};

/// Parses the world keys of resolved settings.
SimulationConfig recipe_of(const Settings& settings);
bool is_refined(const Settings& settings);

/// The version of the model that generated, or will generate, the world of `settings`.
int get_model_version(const Settings& settings);
/// The oldest model version that generates the same world from `settings` as this program.
int get_oldest_equivalent_model(const Settings& settings);
/// Whether this program generates the same world as the version `get_model_version(settings)`.
bool is_reproducible(const Settings& settings);

std::string_view get_program_version();

}  // namespace worldfarm
