// Decides whether a shard holds worlds of its library's settings. A shard's filename is tagged with
// the id of its settings. Format 1 had no tags, so an untagged shard is identified by a sample of
// its worlds, unless library.json lists it.
#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/storage/verification.hpp"

namespace worldfarm::catalog {

class ShardIdentifier {
 public:
  /// A sampled world that is not stored is regenerated, for an estimated `max_regeneration_s` in
  /// total. The limit applies only in a library of format 1, where a shard that cannot be
  /// identified is accepted. `header` must outlive this object.
  ShardIdentifier(std::filesystem::path library, const LibraryHeader& header,
                  double max_regeneration_s = std::numeric_limits<double>::infinity());

  /// Why the shard is refused, or nothing if it is accepted. Throws a FileError if it is
  /// unreadable.
  std::optional<storage::VerificationProblem> find_problem(const std::string& filename);
  /// Throws a UsageError that names the refused shards, if there are any.
  void check_shards(const std::set<std::string>& filenames);

 private:
  enum class Evidence { none, same_settings, other_settings };

  Evidence examine_rows(const std::string& filename);
  Evidence examine_stored_world(const Row& row) const;
  Evidence examine_regenerated_world(const Row& row);

  std::filesystem::path library_;
  const LibraryHeader& header_;
  double remaining_regeneration_s_;
};

/// Checks all shards, and lists the untagged ones in library.json, which converts a library of
/// format 1 to the current format. Returns the identity that library.json then has.
LibraryIdentity record_untagged_shards(const std::filesystem::path& library);

}  // namespace worldfarm::catalog
