// The SQLite database behind a LibraryIndex, and the maintenance of index.sqlite. Its tables:
//   main.worlds  the rows that index.sqlite holds
//   main.shards  how many bytes of each `.rows` shard those rows cover
//   temp.recent  newer rows, private to this connection; they override those of main.worlds
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "sqlite.hpp"
#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::catalog {

/// Both row tables have the header's columns, then the status, the five members of Extent, the
/// revision and the row's checksum.
inline constexpr int internal_column_count = 8;

/// A statement that selects `columns` for the id in parameter 1. The newest row comes first.
std::string format_lookup_sql(std::string_view columns);

/// Sets the members of `row` that are stored from `first_column` of `result` on.
void read_internal_columns(const Statement& result, int first_column, Row& row);
/// Covers every member. SQLite does not preserve all bits of NaN and -0, so neither does this.
std::int64_t compute_row_checksum(const Row& row);
/// The content of main.shards.
ShardSizes read_indexed_sizes(const Database& database);

class IndexDatabase {
 public:
  /// `header` must outlive this object.
  IndexDatabase(std::filesystem::path library, const LibraryHeader& header,
                LibraryIndex::UpdatePolicy policy, std::set<std::string> excluded_shards = {});

  /// Opens index.sqlite again after the `failure_count`th DatabaseFileError in a row. After a few,
  /// it loads all rows from the shards instead. Returns false if that has already failed too.
  bool reopen(int failure_count);
  /// False only with the policy `for_few_lookups`.
  bool is_verified() const { return policy_ != LibraryIndex::UpdatePolicy::for_few_lookups; }
  /// Reopens an index that is not verified, and verifies it.
  void reopen_verified() { reopen(1); }
  Statement prepare(const std::string& sql) const { return database_.prepare(sql); }

 private:
  enum class FileState { missing, unreadable, invalid, valid };

  void load();
  /// Opens index.sqlite without reading all of it. Returns false if it needs any maintenance.
  bool try_load_unverified();
  bool is_stale() const;
  /// Opens `path` if it is an intact index that is consistent with the shards, else an empty one.
  /// Updates `shard_sizes_`.
  FileState open_file(const std::filesystem::path& path, Database::Access access);
  FileState open_database(const std::filesystem::path& path, Database::Access access);
  void create_empty(const std::string& filename);
  /// Throws a UsageError if a shard that is not loaded yet belongs to other settings.
  void check_new_shards();
  /// Inserts into `table` the rows that are not loaded yet.
  void insert_new_rows(std::string_view table);
  /// If the file cannot be written, it stays as it is.
  void try_replace_file(FileState state);

  std::filesystem::path library_, index_path_;
  const LibraryHeader& header_;
  LibraryIndex::UpdatePolicy policy_;
  std::string table_definition_;
  std::set<std::string> excluded_shards_, accepted_shards_;
  bool has_checked_conflict_ = false;
  Database database_;
  ShardSizes shard_sizes_;   ///< on disk
  ShardSizes loaded_sizes_;  ///< how many bytes of each shard the database holds
};

}  // namespace worldfarm::catalog
