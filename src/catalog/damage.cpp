#include "worldfarm/catalog/damage.hpp"

#include <algorithm>
#include <cerrno>
#include <format>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/driver/verify.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

/// Renames `path` to PATH.damaged, or to PATH.damaged-N if that exists, and returns the new path.
fs::path set_aside(const fs::path& path) {
  fs::path target = path.string() + ".damaged";
  for (int number = 2; path_exists(target); ++number)
    target = std::format("{}.damaged-{}", path.string(), number);
  fs::rename(path, target);
  sync_path(path.parent_path());
  return target;
}

}  // namespace

StoredWorldChecker::StoredWorldChecker(fs::path library, const LibraryHeader& header,
                                       CheckDepth depth)
    : library_(std::move(library)), header_(header), depth_(depth) {}

std::optional<WorldDamage> StoredWorldChecker::find_damage(const Row& row) {
  if (std::optional<WorldDamage> damage = find_record_damage(row.extent)) return damage;
  return has_run_directory(row) ? find_run_damage(row.id) : std::nullopt;
}

std::optional<WorldDamage> StoredWorldChecker::find_record_damage(const Extent& extent) try {
  const std::string& settings_id = header_.identity.settings_id;
  if (depth_ == CheckDepth::checksums) {
    read_world_record(library_, settings_id, extent);
  } else if (std::int64_t& size = shard_sizes_[extent.shard_id]; !extent.fits_in(size)) {
    // The size is read again, because another task may have appended to the shard.
    size = check_world_extent(library_, settings_id, extent);
  }
  return std::nullopt;
} catch (const DamagedWorldError& error) {
  return WorldDamage{error.path, error.description};
}

std::optional<WorldDamage> StoredWorldChecker::find_run_damage(std::int64_t id) const {
  const driver::RunDirectory run{get_run_directory(library_, id)};
  const fs::path file = run.world_path();
  if (!path_exists(file)) return WorldDamage{file, "is missing"};
  const Settings expected = header_.get_settings(id);
  try {
    if (!driver::is_same_world(driver::open_world_file(file).summary.settings, expected))
      return WorldDamage{file, "is another world than the library's settings give"};
  } catch (const UsageError&) {
    return WorldDamage{file, "is corrupt or truncated"};
  }
  if (depth_ == CheckDepth::sizes) return std::nullopt;
  for (const storage::VerificationProblem& problem : driver::verify_run(run.path).problems) {
    if (problem.path.filename() != file.filename()) continue;
    if (problem.is_io_error) throw FileError(file.string() + " " + problem.description, EIO);
    return WorldDamage{file, problem.description};
  }
  return std::nullopt;
}

std::optional<fs::path> set_aside_damaged_run(const fs::path& library, const LibraryHeader& header,
                                              std::int64_t id) {
  const driver::RunDirectory run{get_run_directory(library, id)};
  if (!path_exists(run.world_path()) ||
      !StoredWorldChecker(library, header, CheckDepth::checksums).find_run_damage(id)) {
    return std::nullopt;
  }
  return set_aside(run.path);
}

std::int64_t count_corrupt_rows(const fs::path& library, const LibraryHeader& header,
                                const std::string& shard_filename) {
  // The size is read first, so that rows that a farm appends meanwhile cannot count as corrupt.
  const std::int64_t record_count = get_shard_size(library, shard_filename) /
                                    std::int64_t(get_row_bytes(header.statistic_count()));
  std::int64_t valid_count = 0;
  read_rows(library, shard_filename, 0, header.statistic_count(),
            [&](const Row&) { ++valid_count; });
  return std::max<std::int64_t>(0, record_count - valid_count);
}

void repair_row_shards(const fs::path& library, const LibraryHeader& header,
                       const std::function<void(const std::string&)>& log) {
  std::set<std::string> corrupt_shards;
  for (const std::string& filename : list_shards(library)) {
    if (is_row_shard(filename) && count_corrupt_rows(library, header, filename) > 0)
      corrupt_shards.insert(filename);
  }
  if (corrupt_shards.empty()) return;

  const std::size_t statistic_count = header.statistic_count();
  LibraryIndex index(library, header, LibraryIndex::UpdatePolicy::read_only);
  ShardWriter writer(library, header.identity.settings_id);
  const auto get_key = [](const Row& row) { return std::tuple(row.id, row.status, row.revision); };
  std::vector<std::tuple<std::int64_t, WorldStatus, std::int64_t>> valid_keys;
  for (const std::string& filename : list_row_shards(library) | std::views::keys) {
    read_rows(library, filename, 0, statistic_count, [&](const Row& row) {
      valid_keys.push_back(get_key(row));
      if (corrupt_shards.contains(filename)) writer.append_row(row, statistic_count);
    });
  }
  std::ranges::sort(valid_keys);
  std::int64_t restored_count = 0;
  index.for_each_match({.include_rejected = true}, [&](std::int64_t id) {
    const Row row = index.get_row(id);
    if (std::ranges::binary_search(valid_keys, get_key(row))) return;
    writer.append_row(row, statistic_count);
    ++restored_count;
  });
  writer.sync();
  for (const std::string& filename : corrupt_shards) {
    const fs::path target = set_aside(library / shards_directory_name / filename);
    log(std::format("copied the valid rows of a corrupt shard, and renamed it to {}",
                    target.string()));
  }
  log(std::format(
      "rows restored from the index: {}; the original farm command regenerates any others",
      restored_count));
}

std::string format_repair_command(const fs::path& library) {
  const std::string path = library.string();
  return "worldfarm farm --repair --out " +
         quote_for_shell(path.starts_with('-') ? "./" + path : path);
}

std::string format_repair_advice(const fs::path& library, const LibraryHeader& header,
                                 std::optional<std::int64_t> id) {
  if (!header.can_be_extended()) {
    return std::format("restore it from a backup: this program cannot generate worlds of model {}",
                       header.model);
  }
  return std::format("run: {}{}", format_repair_command(library),
                     id ? std::format(" --seeds {}", header.get_seed(*id)) : "");
}

}  // namespace worldfarm::catalog
