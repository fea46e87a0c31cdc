// library.json: the model version, statistic names and settings that all worlds of a library
// share. Only the list of untagged shards ever changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "worldfarm/catalog/shards.hpp"
#include "worldfarm/catalog/value.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::catalog {

/// Covers the header, the shards and the index. Increment it with any change that an older program
/// would misread, and keep a sample library of each version in tests/farm/.
inline constexpr int library_format_version = 2;

struct CorruptHeaderError : UsageError {
  using UsageError::UsageError;
};

/// Determines which shards belong to a library.
struct LibraryIdentity {
  /// 16 hexadecimal digits: a hash of the text of the header's other members, without file paths.
  std::string settings_id;
  /// The `.rows` shards of format 1 that were accepted. Unset in a library of format 1.
  std::optional<std::set<std::string>> untagged_shards;
};

/// The first world or output key whose values differ, or null. Paths are not compared, because a
/// file may have moved; its content is compared through a separate checksum key.
const Key* find_differing_key(const Settings& first, const Settings& second);

/// One combination of a sweep's values. A library without a sweep has one variant.
struct Variant {
  std::vector<Value> swept_values;  ///< one for each swept column
  std::string manifest;             ///< resolved, without a seed
};

struct LibraryHeader {
  int model = 0;
  std::vector<Column> swept_columns;
  std::vector<Variant> variants;
  std::vector<std::string> statistic_names;
  LibraryIdentity identity;

  /// `settings` are unresolved. Throws a UsageError if any combination of the sweep is invalid.
  static LibraryHeader from_settings(const Settings& settings, int model = model_version);
  /// `origin` names the text in error messages.
  static LibraryHeader from_json(const std::string& json, const std::string& origin);
  std::string to_json() const;
  /// Part of the stored format: the result for a stored header must never change.
  std::string compute_settings_id() const;

  static std::filesystem::path get_path(const std::filesystem::path& library);
  static LibraryHeader read(const std::filesystem::path& library);
  /// Creates the directory and the header unless another process has. Throws a UsageError if the
  /// existing header differs, or if the directory is not writable.
  void initialize_library(const std::filesystem::path& library) const;

  /// Whether this program generates the same worlds from these settings as `model` did.
  bool can_be_extended() const;
  /// Throws a UsageError if the model version or the statistic names differ.
  void check_same_release(const LibraryHeader& stored, const std::filesystem::path& library) const;
  /// Throws a UsageError that names the first difference in release, sweep or settings.
  void check_compatible(const LibraryHeader& stored, const std::filesystem::path& library) const;

  std::int64_t variant_count() const { return std::ssize(variants); }
  std::size_t statistic_count() const { return statistic_names.size(); }

  /// Ids are independent of the order of generation. Without a sweep, the id equals the seed.
  std::int64_t make_id(std::int64_t seed, std::int64_t variant_index) const {
    return seed * variant_count() + variant_index;
  }
  std::int64_t get_seed(std::int64_t id) const { return id / variant_count(); }
  std::size_t get_variant_index(std::int64_t id) const { return std::size_t(id) % variants.size(); }
  /// The resolved settings of one world. Ids below `variant_count()` are the variants of seed 0.
  Settings get_settings(std::int64_t id) const;

  /// `id`, `seed`, the swept keys, the statistics, `digest`, `kept`, `stored` and `error`.
  std::vector<Column> get_columns() const;
  /// One value for each column.
  std::vector<Value> get_row_values(const Row& row) const;
};

}  // namespace worldfarm::catalog
