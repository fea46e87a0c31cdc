// The append-only files of a library. A process writes only the shards that it created, so no file
// has two writers, and a kill can at worst truncate a last record, which readers skip.
//   shards/ID-TAG.rows    fixed-size records: the status and statistics of each world
//   shards/ID-TAG.worlds  the world.h5 and thumbnail of each stored world, concatenated
// ID is random, and TAG is the library's settings id. Format 1 had no -TAG.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::catalog {

/// The entries of a library's directory other than its header.
inline constexpr const char* shards_directory_name = "shards";
inline constexpr const char* runs_directory_name = "worlds";
inline constexpr const char* index_filename = "index.sqlite";

/// The values are stored.
enum class WorldStatus : std::int64_t { failed, rejected, kept, stored };

/// The location of a WorldRecord in a `.worlds` shard.
struct Extent {
  std::int64_t shard_id = 0, offset = 0;
  std::int64_t world_bytes = 0;  ///< 0 for a large world, which has a run directory instead
  std::int64_t thumbnail_bytes = 0, checksum = 0;

  /// Whether the record lies within a shard of this size.
  bool fits_in(std::int64_t shard_bytes) const;
};

struct Row {
  std::int64_t id = 0;
  WorldStatus status = WorldStatus::failed;
  std::string digest{};
  std::vector<double> statistics{};  ///< in the header's order; empty if the world failed
  std::string error{};
  Extent extent{};
  std::int64_t revision = 0;  ///< how often the stored world was lost and generated again
};

/// If a world has several rows, the one with the highest status, and then revision, applies. The
/// extent breaks ties, so that the order in which shards are read does not matter.
bool supersedes(const Row& row, const Row& other);
inline bool has_run_directory(const Row& row) {
  return row.status == WorldStatus::stored && row.extent.world_bytes <= 0;
}

using RowVisitor = std::function<void(const Row&)>;

std::size_t get_row_bytes(std::size_t statistic_count);
std::string encode_row(const Row& row, std::size_t statistic_count);
/// Calls `visit` for each valid record. Returns the end offset of the last valid one, or 0.
std::size_t decode_rows(std::string_view records, std::size_t statistic_count,
                        const RowVisitor& visit);

/// The filenames of the shards of both kinds.
std::set<std::string> list_shards(const std::filesystem::path& library);
bool is_row_shard(std::string_view filename);
/// The settings id in a shard's filename, if it has one.
std::optional<std::string> get_shard_tag(const std::string& filename);
std::int64_t get_shard_size(const std::filesystem::path& library, const std::string& filename);

/// A byte count for each `.rows` shard, by filename.
using ShardSizes = std::map<std::string, std::int64_t>;
ShardSizes list_row_shards(const std::filesystem::path& library,
                           const std::set<std::string>& excluded_filenames = {});
std::int64_t sum_shard_sizes(const ShardSizes& sizes);
/// Decodes a shard from byte `offset` on. Returns the end offset of the last valid record, or
/// `offset` if there is none.
std::int64_t read_rows(const std::filesystem::path& library, const std::string& shard_filename,
                       std::int64_t offset, std::size_t statistic_count, const RowVisitor& visit);

/// The bytes of a world's world.h5 and of its PNG thumbnail.
struct WorldRecord {
  std::string world, thumbnail;
};

/// A stored world is missing, truncated or fails its checksum, as opposed to being unreadable.
struct DamagedWorldError : std::runtime_error {
  DamagedWorldError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + " " + cause), path(file), description(cause) {}
  std::filesystem::path path;
  std::string description;
};

/// The path of a `.worlds` shard, which need not exist.
std::filesystem::path find_world_shard(const std::filesystem::path& library,
                                       std::string_view settings_id, std::int64_t shard_id);
/// Returns the size of the extent's shard. Throws a DamagedWorldError if the extent exceeds it.
std::int64_t check_world_extent(const std::filesystem::path& library, std::string_view settings_id,
                                const Extent& extent);
/// Throws a DamagedWorldError if `extent` is out of bounds or its checksum does not match.
WorldRecord read_world_record(const std::filesystem::path& library, std::string_view settings_id,
                              const Extent& extent);

/// The run directory of a large world.
std::filesystem::path get_run_directory(const std::filesystem::path& library, std::int64_t id);

/// Appends to one `.rows` and one `.worlds` shard, each created on its first write. It must not
/// be used after it has thrown, because a failed sync leaves the content of a file undefined.
class ShardWriter {
 public:
  ShardWriter(std::filesystem::path library, std::string settings_id);

  Extent append_world(const WorldRecord& record);
  void append_row(const Row& row, std::size_t statistic_count);
  /// Must be called between `append_world` and publishing the extent, so that a power failure
  /// cannot leave a row that refers to unwritten data.
  void sync();

 private:
  struct Shard {
    std::optional<FileDescriptor> file;
    std::int64_t written_bytes = 0, synced_bytes = 0;
  };
  void append_bytes(Shard& shard, std::string_view extension, std::string_view bytes);

  std::filesystem::path library_;
  std::string settings_id_;
  std::int64_t shard_id_;
  Shard worlds_, rows_;
};

}  // namespace worldfarm::catalog
