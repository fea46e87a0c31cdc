#include "worldfarm/catalog/shards.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>
#include <functional>
#include <random>
#include <ranges>
#include <tuple>
#include <utility>

#include "directory_queries.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

static_assert(std::endian::native == std::endian::little, "shards are little-endian");

constexpr std::string_view rows_extension = ".rows", worlds_extension = ".worlds";

/// The stored layout of the start of a row. The payload follows: the statistics or, for a failed
/// world, the error message, truncated or zero-padded to the same size.
struct RowPrefix {
  std::int64_t checksum;  ///< of the rest of the record
  std::int64_t id;
  std::uint32_t status;
  std::uint32_t revision;  ///< always 0 in format 1
  std::uint64_t digest;
  Extent extent;
};

std::int64_t compute_checksum(std::string_view bytes, std::int64_t seed = 0) {
  return std::int64_t(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

std::int64_t compute_checksum(const WorldRecord& record) {
  return compute_checksum(record.thumbnail, compute_checksum(record.world));
}

/// An empty `settings_id` gives an untagged filename.
fs::path get_shard_path(const fs::path& library, std::string_view settings_id,
                        std::int64_t shard_id, std::string_view extension) {
  return library / shards_directory_name /
         std::format("{:016x}{}{}{}", std::uint64_t(shard_id), settings_id.empty() ? "" : "-",
                     settings_id, extension);
}

/// A `.worlds` shard that is open for reading, and known to contain an extent.
class WorldShardReader {
 public:
  WorldShardReader(const fs::path& library, std::string_view settings_id, const Extent& extent) {
    const fs::path path = find_world_shard(library, settings_id, extent.shard_id);
    try {
      size_ = file_.emplace(path, O_RDONLY).size();
    } catch (const FileError& error) {
      if (!is_missing_file(error.error_number)) throw;
      throw DamagedWorldError(path, "is missing");
    }
    if (extent.fits_in(size_)) return;
    throw DamagedWorldError(
        path, std::format("is corrupt or truncated: the record at offset {} exceeds its {} bytes",
                          extent.offset, size_));
  }

  const fs::path& path() const { return file_->path(); }
  std::int64_t size() const { return size_; }
  std::string read_bytes(std::int64_t offset, std::int64_t byte_count) const {
    std::string bytes(byte_count, '\0');
    file_->read_at(offset, bytes.data(), bytes.size());
    return bytes;
  }

 private:
  std::optional<FileDescriptor> file_;
  std::int64_t size_ = 0;
};

}  // namespace

bool Extent::fits_in(std::int64_t shard_bytes) const {
  for (const std::int64_t byte_count : {offset, world_bytes, thumbnail_bytes}) {
    if (byte_count < 0 || byte_count > shard_bytes) return false;
    shard_bytes -= byte_count;
  }
  return true;
}

bool supersedes(const Row& row, const Row& other) {
  const auto get_rank = [](const Row& ranked) {
    return std::tie(ranked.status, ranked.revision, ranked.extent.shard_id, ranked.extent.offset);
  };
  return get_rank(row) > get_rank(other);
}

std::size_t get_row_bytes(std::size_t statistic_count) {
  return sizeof(RowPrefix) + statistic_count * sizeof(double);
}

std::string encode_row(const Row& row, std::size_t statistic_count) {
  const bool is_failed = row.status == WorldStatus::failed;
  const RowPrefix prefix{0,
                         row.id,
                         std::uint32_t(row.status),
                         std::uint32_t(row.revision),
                         is_failed ? 0 : std::stoull(row.digest, nullptr, 16),
                         row.extent};
  std::string record(reinterpret_cast<const char*>(&prefix), sizeof prefix);
  if (is_failed) {
    record += row.error;
  } else {
    record.append(reinterpret_cast<const char*>(row.statistics.data()),
                  row.statistics.size() * sizeof(double));
  }
  record.resize(get_row_bytes(statistic_count));
  const std::int64_t checksum = compute_checksum(std::string_view(record).substr(sizeof checksum));
  std::memcpy(record.data(), &checksum, sizeof checksum);
  return record;
}

std::size_t decode_rows(std::string_view records, std::size_t statistic_count,
                        const RowVisitor& visit) {
  const std::size_t row_bytes = get_row_bytes(statistic_count);
  std::size_t valid_end = 0;
  for (std::size_t offset = 0; offset + row_bytes <= records.size(); offset += row_bytes) {
    const std::string_view record = records.substr(offset, row_bytes);
    const std::string_view payload = record.substr(sizeof(RowPrefix));
    RowPrefix prefix{};
    std::memcpy(&prefix, record.data(), sizeof prefix);
    if (prefix.checksum != compute_checksum(record.substr(sizeof prefix.checksum))) continue;
    Row row{.id = prefix.id,
            .status = WorldStatus(prefix.status),
            .extent = prefix.extent,
            .revision = prefix.revision};
    if (row.id < 0 || row.status > WorldStatus::stored) continue;
    if (row.status == WorldStatus::failed) {
      row.error = payload.substr(0, payload.find('\0'));
    } else {
      row.digest = std::format("{:016x}", prefix.digest);
      row.statistics.resize(statistic_count);
      std::memcpy(row.statistics.data(), payload.data(), payload.size());
    }
    visit(row);
    valid_end = offset + row_bytes;
  }
  return valid_end;
}

std::set<std::string> list_shards(const fs::path& library) {
  std::set<std::string> filenames = list_filenames(library / shards_directory_name);
  std::erase_if(filenames, [](const std::string& filename) {
    return !is_row_shard(filename) && !filename.ends_with(worlds_extension);
  });
  return filenames;
}

bool is_row_shard(std::string_view filename) { return filename.ends_with(rows_extension); }

std::optional<std::string> get_shard_tag(const std::string& filename) {
  constexpr std::size_t digit_count = 16;  // of both ID and TAG
  const std::string stem = fs::path(filename).stem();
  const std::size_t hyphen = stem.find_last_not_of("0123456789abcdef");
  if (hyphen == std::string::npos || hyphen < digit_count || stem[hyphen] != '-' ||
      stem.size() - hyphen - 1 != digit_count) {
    return std::nullopt;
  }
  return stem.substr(hyphen + 1);
}

std::int64_t get_shard_size(const fs::path& library, const std::string& filename) {
  // The file is opened because a network file system may answer stat() with a cached size.
  return retry_io(
      [&] { return FileDescriptor(library / shards_directory_name / filename, O_RDONLY).size(); });
}

ShardSizes list_row_shards(const fs::path& library,
                           const std::set<std::string>& excluded_filenames) {
  ShardSizes sizes;
  for (const std::string& filename : list_shards(library)) {
    if (is_row_shard(filename) && !excluded_filenames.contains(filename))
      sizes[filename] = get_shard_size(library, filename);
  }
  return sizes;
}

std::int64_t sum_shard_sizes(const ShardSizes& sizes) {
  return std::ranges::fold_left(sizes | std::views::values, std::int64_t{0}, std::plus{});
}

std::int64_t read_rows(const fs::path& library, const std::string& shard_filename,
                       std::int64_t offset, std::size_t statistic_count, const RowVisitor& visit) {
  constexpr std::size_t rows_per_read = 512;
  const FileDescriptor file(library / shards_directory_name / shard_filename, O_RDONLY);
  std::string buffer(rows_per_read * get_row_bytes(statistic_count), '\0');
  for (std::int64_t valid_end = offset;; offset += std::ssize(buffer)) {
    const std::size_t read_bytes = file.read_at(offset, buffer.data(), buffer.size());
    const std::size_t valid_bytes =
        decode_rows({buffer.data(), read_bytes}, statistic_count, visit);
    if (valid_bytes > 0) valid_end = offset + std::int64_t(valid_bytes);
    if (read_bytes < buffer.size()) return valid_end;
  }
}

fs::path find_world_shard(const fs::path& library, std::string_view settings_id,
                          std::int64_t shard_id) {
  const fs::path untagged = get_shard_path(library, "", shard_id, worlds_extension);
  return path_exists(untagged) ? untagged
                               : get_shard_path(library, settings_id, shard_id, worlds_extension);
}

std::int64_t check_world_extent(const fs::path& library, std::string_view settings_id,
                                const Extent& extent) {
  return WorldShardReader(library, settings_id, extent).size();
}

WorldRecord read_world_record(const fs::path& library, std::string_view settings_id,
                              const Extent& extent) {
  const WorldShardReader shard(library, settings_id, extent);
  WorldRecord record{shard.read_bytes(extent.offset, extent.world_bytes),
                     shard.read_bytes(extent.offset + extent.world_bytes, extent.thumbnail_bytes)};
  if (compute_checksum(record) != extent.checksum) {
    throw DamagedWorldError(
        shard.path(),
        std::format("is corrupt: checksum mismatch in the record at offset {}", extent.offset));
  }
  return record;
}

fs::path get_run_directory(const fs::path& library, std::int64_t id) {
  return library / runs_directory_name / std::to_string(id);
}

ShardWriter::ShardWriter(fs::path library, std::string settings_id)
    : library_(std::move(library)), settings_id_(std::move(settings_id)) {
  std::random_device entropy;
  shard_id_ = std::int64_t(std::uint64_t{entropy()} << 32 | entropy());
}

void ShardWriter::append_bytes(Shard& shard, std::string_view extension, std::string_view bytes) {
  if (!shard.file) {
    fs::create_directories(library_ / shards_directory_name);
    shard.file.emplace(get_shard_path(library_, settings_id_, shard_id_, extension),
                       O_WRONLY | O_CREAT | O_EXCL);
    sync_path(library_ / shards_directory_name);
    sync_path(library_);
  }
  shard.file->write(bytes);
  shard.written_bytes += std::ssize(bytes);
}

Extent ShardWriter::append_world(const WorldRecord& record) {
  const Extent extent{shard_id_, worlds_.written_bytes, std::ssize(record.world),
                      std::ssize(record.thumbnail), compute_checksum(record)};
  append_bytes(worlds_, worlds_extension, record.world);
  append_bytes(worlds_, worlds_extension, record.thumbnail);
  return extent;
}

void ShardWriter::append_row(const Row& row, std::size_t statistic_count) {
  append_bytes(rows_, rows_extension, encode_row(row, statistic_count));
}

void ShardWriter::sync() {
  for (Shard* shard : {&worlds_, &rows_}) {
    if (shard->synced_bytes != shard->written_bytes) shard->file->sync();
    shard->synced_bytes = shard->written_bytes;
  }
}

}  // namespace worldfarm::catalog
