#include "worldfarm/catalog/verify.hpp"

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "directory_queries.hpp"
#include "index_checksum.hpp"
#include "index_database.hpp"
#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/catalog/shard_identity.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/verify.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

storage::VerificationProblem make_io_problem(const fs::path& path, const FileError& error) {
  return {path, "cannot be read: " + std::generic_category().message(error.error_number),
          "check its permissions and its file system, then verify again", true};
}

class LibraryVerifier {
 public:
  LibraryVerifier(fs::path library, LibraryHeader header)
      : library_(std::move(library)),
        header_(std::move(header)),
        identifier_(library_, header_),
        checker_(library_, header_, CheckDepth::checksums) {}

  storage::VerificationReport verify_all() {
    const fs::path index_path = library_ / index_filename;
    for (const std::string& filename : list_shards(library_)) verify_shard(filename);
    report_io_error(index_path, [&] { verify_index(index_path); });
    LibraryIndex index(library_, header_, LibraryIndex::UpdatePolicy::read_only, excluded_shards_);
    verify_stored_worlds(index);
    verify_unfinished_runs(index);
    return report_;
  }

 private:
  /// The damaged records of one `.worlds` shard.
  struct ShardDamage {
    std::string first_description;
    std::int64_t first_id = 0, world_count = 0;
  };

  /// Returns false if `check` throws a FileError, which becomes a problem of `path`.
  bool report_io_error(const fs::path& path, const auto& check) try {
    check();
    return true;
  } catch (const FileError& error) {
    report_.problems.push_back(make_io_problem(path, error));
    return false;
  }

  void verify_shard(const std::string& filename) {
    const fs::path path = library_ / shards_directory_name / filename;
    ++report_.file_count;
    const bool is_readable = report_io_error(path, [&] {
      if (const auto problem = identifier_.find_problem(filename)) {
        report_.problems.push_back(*problem);
        excluded_shards_.insert(filename);
        return;
      }
      if (!is_row_shard(filename)) return;
      if (const std::int64_t count = count_corrupt_rows(library_, header_, filename); count > 0) {
        report_.problems.push_back(
            {path, std::format("is corrupt: checksum mismatch in {} of its rows", count),
             header_.can_be_extended()
                 ? std::format("to keep the others, and then the original farm command to replace "
                               "the lost ones, run: {}",
                               format_repair_command(library_))
                 : format_repair_advice(library_, header_)});
      }
    });
    if (!is_readable) excluded_shards_.insert(filename);
  }

  void verify_index(const fs::path& path) {
    using enum IndexFileStatus::State;
    const IndexFileStatus::State state = check_index_file(path, header_.identity.settings_id).state;
    if (state == missing) return;
    ++report_.file_count;
    // A library of format 1 may have the index of its own release, which is never read.
    if (state == other_format && !header_.identity.untagged_shards) return;
    if (state != intact) {
      report_.problems.push_back(
          {path, "is corrupt: checksum mismatch", "delete it; it is only a cache of the shards"});
      return;
    }
    const ShardSizes indexed_sizes = retry_io([&] {
      try {
        return read_indexed_sizes(Database(path, Database::Access::read));
      } catch (const DatabaseFileError&) {
        throw_file_error("read", path, EIO);  // its checksum has just matched
      }
    });
    for (const auto& [filename, indexed_bytes] : indexed_sizes) {
      if (excluded_shards_.contains(filename)) continue;
      const fs::path shard = library_ / shards_directory_name / filename;
      const bool is_missing = !path_exists(shard);
      if (!is_missing && get_shard_size(library_, filename) >= indexed_bytes) continue;
      report_.problems.push_back(
          {shard,
           std::format("is {}: the index has rows from its first {} bytes",
                       is_missing ? "missing" : "truncated", indexed_bytes),
           "restore it from a backup, or repeat the farm command that generated its seeds"});
    }
  }

  void verify_stored_worlds(LibraryIndex& index) {
    std::map<fs::path, ShardDamage> damaged_shards;
    std::set<std::int64_t> unreadable_shard_ids;
    index.for_each_match({.conditions = {"stored"}}, [&](std::int64_t id) {
      const Row row = index.get_row(id);
      if (has_run_directory(row)) verify_stored_run(id);
      if (unreadable_shard_ids.contains(row.extent.shard_id)) return;
      try {
        const std::optional<WorldDamage> damage = checker_.find_record_damage(row.extent);
        if (!damage) return;
        ++damaged_shards.try_emplace(damage->path, damage->description, id)
              .first->second.world_count;
      } catch (const FileError& error) {
        unreadable_shard_ids.insert(row.extent.shard_id);
        report_.problems.push_back(make_io_problem(
            find_world_shard(library_, header_.identity.settings_id, row.extent.shard_id), error));
      }
    });
    for (const auto& [path, damage] : damaged_shards) {
      const bool is_single = damage.world_count == 1;
      report_.problems.push_back(
          {path,
           std::format("{} (id {}{})", damage.first_description, damage.first_id,
                       is_single ? "" : std::format(" and {} more", damage.world_count - 1)),
           format_repair_advice(library_, header_,
                                is_single ? std::optional(damage.first_id) : std::nullopt)});
    }
  }

  void verify_stored_run(std::int64_t id) {
    const driver::RunDirectory run{get_run_directory(library_, id)};
    const std::string advice = format_repair_advice(library_, header_, id);
    report_io_error(run.world_path(), [&] {
      if (const std::optional<WorldDamage> damage =
              StoredWorldChecker(library_, header_, CheckDepth::sizes).find_run_damage(id)) {
        report_.merge({1, {{damage->path, damage->description, advice}}});
        return;
      }
      storage::VerificationReport run_report = driver::verify_run(run.path);
      for (storage::VerificationProblem& problem : run_report.problems) {
        if (!problem.is_io_error && problem.path.filename() == run.world_path().filename())
          problem.remedy = advice;
      }
      report_.merge(run_report);
    });
  }

  /// The run directories of large worlds that have no statistics yet.
  void verify_unfinished_runs(LibraryIndex& index) {
    for (const std::string& name : list_filenames(library_ / runs_directory_name)) {
      std::int64_t id = 0;
      std::from_chars(name.data(), name.data() + name.size(), id);
      const driver::RunDirectory run{get_run_directory(library_, id)};
      if (run.path.filename() != name) continue;
      const std::optional<Row> row = index.find_row(id);
      if (row && row->status != WorldStatus::failed) continue;
      report_io_error(run.path, [&] {
        if (path_exists(run.checkpoint_path()) || path_exists(run.world_path()))
          report_.merge(driver::verify_run(run.path));
      });
    }
  }

  fs::path library_;
  LibraryHeader header_;
  ShardIdentifier identifier_;
  StoredWorldChecker checker_;
  std::set<std::string> excluded_shards_;                ///< refused or unreadable
  storage::VerificationReport report_{.file_count = 1};  ///< starts with the header
};

}  // namespace

storage::VerificationReport verify_path(const fs::path& path) {
  const fs::path header_path = LibraryHeader::get_path(path);
  const std::string header_remedy =
      "restore it from a backup, or copy it from a new library with the same settings";
  if (!is_library(path)) {
    if (list_shards(path).empty()) return driver::verify_run(path);
    return {1, {{header_path, "is missing", header_remedy}}};
  }
  LibraryHeader header;
  try {
    header = LibraryHeader::read(path);
  } catch (const CorruptHeaderError&) {
    return {1, {{header_path, "is corrupt, or is not a seed library header", header_remedy}}};
  } catch (const FileError& error) {
    return {1, {make_io_problem(header_path, error)}};
  }
  return LibraryVerifier(path, std::move(header)).verify_all();
}

}  // namespace worldfarm::catalog
