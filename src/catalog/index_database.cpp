#include "index_database.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <format>
#include <ranges>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "columns.hpp"
#include "index_checksum.hpp"
#include "worldfarm/catalog/shard_identity.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

/// The index is stale when it lags by more than this many rows plus 1/100 of its own. Replacing it
/// copies the entire file, so a large index is allowed a larger lag.
constexpr std::int64_t base_lag_row_count = 200, indexed_rows_per_lag_row = 100;
constexpr auto max_temporary_file_age = std::chrono::hours(6);
constexpr int max_reopen_count = 3;
/// How long a reader may regenerate worlds to identify the shards of a library of format 1.
constexpr double max_reader_regeneration_s = 0.25;
/// These names are part of the stored format.
constexpr std::array<std::string_view, internal_column_count> internal_column_names{
    "standing",        "shard",    "start",    "world_bytes",
    "thumbnail_bytes", "checksum", "revision", "row_checksum"};

/// Each name has a comma before it, and `suffix` after it.
std::string format_internal_columns(std::string_view suffix) {
  std::string list;
  for (const std::string_view name : internal_column_names)
    list += std::format(", {}{}", name, suffix);
  return list;
}

/// A process that is killed while it replaces the index leaves its temporary copy behind.
void remove_old_temporary_files(const fs::path& library) {
  for (const fs::directory_entry& entry : fs::directory_iterator(library)) {
    std::error_code error;  // another task may have renamed or removed the file
    if (!is_temporary(entry)) continue;
    const fs::file_time_type modified = entry.last_write_time(error);
    if (!error && modified < fs::file_time_type::clock::now() - max_temporary_file_age)
      fs::remove(entry, error);
  }
}

}  // namespace

std::string format_lookup_sql(std::string_view columns) {
  return std::format(
      "SELECT {0} FROM temp.recent WHERE id = ?1 "
      "UNION ALL SELECT {0} FROM main.worlds WHERE id = ?1",
      columns);
}

void read_internal_columns(const Statement& result, int first_column, Row& row) {
  const auto get_integer = [&](int k) { return result.get_integer(first_column + k); };
  row.status = WorldStatus(get_integer(0));
  row.extent = {get_integer(1), get_integer(2), get_integer(3), get_integer(4), get_integer(5)};
  row.revision = get_integer(6);
}

std::int64_t compute_row_checksum(const Row& row) {
  const Extent& extent = row.extent;
  std::vector<std::int64_t> words{row.id,
                                  std::to_underlying(row.status),
                                  row.revision,
                                  extent.shard_id,
                                  extent.offset,
                                  extent.world_bytes,
                                  extent.thumbnail_bytes,
                                  extent.checksum};
  for (const double value : row.statistics)
    words.push_back(std::isnan(value) ? -1 : std::bit_cast<std::int64_t>(value + 0.0));
  const std::string text = row.digest + row.error;
  return std::int64_t(XXH3_64bits_withSeed(words.data(), words.size() * sizeof(std::int64_t),
                                           XXH3_64bits(text.data(), text.size())));
}

ShardSizes read_indexed_sizes(const Database& database) {
  ShardSizes sizes;
  for (Statement result = database.prepare("SELECT name, bytes FROM shards"); result.step();)
    sizes[result.get_text(0)] = result.get_integer(1);
  return sizes;
}

IndexDatabase::IndexDatabase(fs::path library, const LibraryHeader& header,
                             LibraryIndex::UpdatePolicy policy,
                             std::set<std::string> excluded_shards)
    : library_(std::move(library)),
      index_path_(fs::absolute(library_) / index_filename),
      header_(header),
      policy_(policy),
      table_definition_(std::format("({}{})", format_column_definitions(header.get_columns()),
                                    format_internal_columns(" INTEGER"))),
      excluded_shards_(std::move(excluded_shards)) {
  if (is_verified() || !try_load_unverified()) reopen(0);
}

bool IndexDatabase::try_load_unverified() try {
  if (open_file(index_path_, Database::Access::read) != FileState::valid || is_stale())
    return false;
  insert_new_rows("temp.recent");
  return true;
} catch (const SqlError&) {
  return false;
}

bool IndexDatabase::reopen(int failure_count) {
  if (!is_verified()) policy_ = LibraryIndex::UpdatePolicy::replace_if_stale;
  for (; failure_count <= max_reopen_count; ++failure_count) {
    try {
      load();
      return true;
    } catch (const DatabaseFileError&) {
      // Ignored: on NFS, an open index becomes stale when another task replaces it.
    }
  }
  if (failure_count > max_reopen_count + 1) return false;
  create_empty(Database::in_memory);
  shard_sizes_ = list_row_shards(library_, excluded_shards_);
  insert_new_rows("temp.recent");
  return true;
}

void IndexDatabase::load() {
  const FileState state = open_file(index_path_, Database::Access::read);
  if (policy_ == LibraryIndex::UpdatePolicy::replace_if_stale && state != FileState::unreadable &&
      (state == FileState::invalid || is_stale())) {
    check_new_shards();
    try_replace_file(state);
    open_file(index_path_, Database::Access::read);
  }
  insert_new_rows("temp.recent");
}

bool IndexDatabase::is_stale() const {
  const auto row_bytes = std::int64_t(get_row_bytes(header_.statistic_count()));
  const std::int64_t indexed_bytes = sum_shard_sizes(loaded_sizes_);
  const std::int64_t max_lag_bytes =
      base_lag_row_count * row_bytes + indexed_bytes / indexed_rows_per_lag_row;
  return sum_shard_sizes(shard_sizes_) - indexed_bytes > max_lag_bytes;
}

IndexDatabase::FileState IndexDatabase::open_database(const fs::path& path,
                                                      Database::Access access) {
  IndexFileStatus status{IndexFileStatus::State::intact};
  try {
    if (is_verified()) status = check_index_file(path, header_.identity.settings_id);
  } catch (const FileError&) {
    return FileState::unreadable;  // the shards have the same rows
  }
  if (status.state == IndexFileStatus::State::missing) return FileState::missing;
  if (status.state != IndexFileStatus::State::intact) return FileState::invalid;
  database_ = Database(path, access);
  // A page cache that fits in the CPU cache makes copying pages faster. Exclusive mode, which
  // takes no lock here, saves each lookup from checking whether the file has changed.
  database_.execute("PRAGMA main.locking_mode = EXCLUSIVE; PRAGMA main.cache_size = 16");
  Statement checksum = prepare("PRAGMA main.user_version");
  if (is_verified() && (!checksum.step() || checksum.get_integer(0) != status.checksum))
    throw DatabaseFileError(path.string() + " was replaced after its checksum was verified");
  Statement schema = prepare("SELECT sql FROM sqlite_schema WHERE name = 'worlds'");
  if (!schema.step() || schema.get_value(0) != Value("CREATE TABLE worlds " + table_definition_))
    return FileState::invalid;
  loaded_sizes_ = read_indexed_sizes(database_);
  return FileState::valid;
}

IndexDatabase::FileState IndexDatabase::open_file(const fs::path& path, Database::Access access) {
  FileState state = open_database(path, access);
  // Listed after the index is opened, so that only a loss can make a shard smaller than indexed.
  shard_sizes_ = list_row_shards(library_, excluded_shards_);
  const auto is_on_disk = [&](const auto& entry) {
    const auto& [name, size] = entry;
    return size >= 0 && shard_sizes_.contains(name) && shard_sizes_.at(name) >= size;
  };
  if (state == FileState::valid && !std::ranges::all_of(loaded_sizes_, is_on_disk))
    state = FileState::invalid;
  if (state != FileState::valid)
    create_empty(access == Database::Access::write ? path.string() : Database::in_memory);
  return state;
}

void IndexDatabase::create_empty(const std::string& filename) {
  loaded_sizes_.clear();
  database_ = Database();  // closes the file before it is removed
  if (filename != Database::in_memory) fs::remove(filename);
  database_ = Database(filename);
  database_.execute(
      "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
      "CREATE TABLE shards (name TEXT PRIMARY KEY, bytes INTEGER); CREATE TABLE worlds " +
      table_definition_);
}

void IndexDatabase::check_new_shards() {
  std::set<std::string> filenames = list_shards(library_);
  std::erase_if(filenames, [&](const std::string& filename) {
    const bool is_loaded = loaded_sizes_.contains(filename) && loaded_sizes_.at(filename) > 0;
    return is_loaded || accepted_shards_.contains(filename) || excluded_shards_.contains(filename);
  });
  // The only shard of a library is taken for its own.
  ShardIdentifier(library_, header_, shard_sizes_.size() > 1 ? max_reader_regeneration_s : 0)
      .check_shards(filenames);
  accepted_shards_.merge(filenames);
}

void IndexDatabase::insert_new_rows(std::string_view table) {
  check_new_shards();
  // Every lookup reads temp.recent, so it must exist whichever table is filled.
  database_.execute("CREATE TABLE temp.recent " + table_definition_);
  Statement select_existing = prepare(format_lookup_sql("digest" + format_internal_columns("")));
  Statement insert = prepare(
      std::format("REPLACE INTO {} VALUES {}", table,
                  format_placeholders(header_.get_columns().size() + internal_column_count)));
  const RowVisitor insert_row = [&](const Row& row) {
    if (select_existing.bind(row.id).step()) {
      Row existing{.digest = select_existing.get_text(0)};
      read_internal_columns(select_existing, 1, existing);
      // Two worlds with one id show that a shard was accepted only for lack of time.
      if (!row.digest.empty() && !existing.digest.empty() && row.digest != existing.digest &&
          !std::exchange(has_checked_conflict_, true)) {
        ShardIdentifier(library_, header_)
            .check_shards(shard_sizes_ | std::views::keys | std::ranges::to<std::set>());
      }
      if (!supersedes(row, existing)) return;
    }
    std::vector<Value> values = header_.get_row_values(row);
    const Extent& extent = row.extent;
    values.insert(values.end(), {std::to_underlying(row.status), extent.shard_id, extent.offset,
                                 extent.world_bytes, extent.thumbnail_bytes, extent.checksum,
                                 row.revision, compute_row_checksum(row)});
    insert.bind(values).step();
  };
  database_.execute("BEGIN");
  for (const auto& [name, size] : shard_sizes_) {
    std::int64_t& loaded_size = loaded_sizes_[name];
    if (size > loaded_size)
      loaded_size = read_rows(library_, name, loaded_size, header_.statistic_count(), insert_row);
  }
  database_.execute("COMMIT");
}

void IndexDatabase::try_replace_file(FileState state) try {
  remove_old_temporary_files(library_);
  const auto update_copy = [&](const fs::path& temporary) {
    if (state == FileState::valid) {
      fs::copy_file(index_path_, temporary);
      fs::permissions(temporary, fs::perms::owner_write, fs::perm_options::add);
    }
    open_file(temporary, Database::Access::write);
    // No reader sees the copy until it is renamed, so it needs no journal.
    database_.execute("PRAGMA main.journal_mode = OFF; PRAGMA main.synchronous = OFF");
    insert_new_rows("main.worlds");
    Statement insert_size = prepare("REPLACE INTO shards VALUES (?, ?)");
    for (const auto& [name, size] : loaded_sizes_)
      insert_size.bind(std::array<Value, 2>{name, size}).step();
  };
  write_atomically(index_path_, [&](const fs::path& temporary) {
    update_copy(temporary);
    database_ = Database();  // closes the file
    write_index_checksum(temporary, header_.identity.settings_id);
  });
} catch (const UsageError&) {
  throw;
} catch (const std::runtime_error&) {
  // Ignored: a library that is read-only, or on a full disk, is queried directly from its shards.
  // If a shard is unreadable, that fails too.
}

}  // namespace worldfarm::catalog
