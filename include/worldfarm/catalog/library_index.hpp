// Queries over all rows of a library. index.sqlite caches a prefix of each `.rows` shard. It is
// replaced atomically and never modified, so it needs no lock and may be deleted at any time. Newer
// rows are loaded into a temporary table. The checksum of the index file is verified before it is
// used. A corrupt one is rebuilt from the shards, and one that fails during a query is reopened.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include "worldfarm/catalog/library.hpp"
#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::catalog {

/// A query failed for a reason that reopening the index does not remove.
struct QueryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A snapshot of the rows at the time of construction. Not thread-safe.
class LibraryIndex {
 public:
  enum class UpdatePolicy {
    read_only,
    replace_if_stale,
    /// As `replace_if_stale`, but `find_row` verifies the checksum of its row instead of the entire
    /// file's, until one does not match or is not found.
    for_few_lookups
  };

  /// Throws a UsageError if a shard belongs to other settings, and a FileError if one is
  /// unreadable. The filenames in `excluded_shards` are neither checked nor read.
  LibraryIndex(std::filesystem::path library, LibraryHeader header,
               UpdatePolicy policy = UpdatePolicy::replace_if_stale,
               std::set<std::string> excluded_shards = {});
  explicit LibraryIndex(const std::filesystem::path& library);
  LibraryIndex(LibraryIndex&&) noexcept;
  LibraryIndex& operator=(LibraryIndex&&) noexcept;
  ~LibraryIndex();

  const LibraryHeader& header() const;
  std::optional<Row> find_row(std::int64_t id);
  /// Throws a QueryError if `id` has no row.
  Row get_row(std::int64_t id);
  /// Ignores the query's limit and offset.
  std::int64_t count_matches(const Query& query);
  /// Visits the matching ids in the query's order. Ties go to the lower id.
  void for_each_match(const Query& query, const std::function<void(std::int64_t id)>& visit);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Replaces index.sqlite if it is stale.
void update_index(const std::filesystem::path& library, const LibraryHeader& header);

}  // namespace worldfarm::catalog
