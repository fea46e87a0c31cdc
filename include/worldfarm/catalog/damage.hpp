// Finds stored worlds that are lost or corrupt, and replaces `.rows` shards that are corrupt. An
// unreadable file is neither lost nor corrupt: it throws a FileError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::catalog {

enum class CheckDepth {
  sizes,     ///< reads no world, and of a large world only the attributes
  checksums  ///< reads every byte
};

struct WorldDamage {
  std::filesystem::path path;
  std::string description;  ///< continues the path, such as "is missing"
};

class StoredWorldChecker {
 public:
  /// `header` must outlive this object.
  StoredWorldChecker(std::filesystem::path library, const LibraryHeader& header, CheckDepth depth);

  /// Checks the world and the thumbnail of a row whose status is `stored`.
  std::optional<WorldDamage> find_damage(const Row& row);
  /// Checks the part that is in a `.worlds` shard.
  std::optional<WorldDamage> find_record_damage(const Extent& extent);
  /// Checks the world.h5 in the run directory of `id`.
  std::optional<WorldDamage> find_run_damage(std::int64_t id) const;

 private:
  std::filesystem::path library_;
  const LibraryHeader& header_;
  CheckDepth depth_;
  std::map<std::int64_t, std::int64_t> shard_sizes_;  ///< lower bounds, by shard id
};

/// If the run directory of `id` has a world.h5 that is corrupt or is another world, renames the
/// directory, so that the world can be generated again. Returns the new path.
std::optional<std::filesystem::path> set_aside_damaged_run(const std::filesystem::path& library,
                                                           const LibraryHeader& header,
                                                           std::int64_t id);

/// The complete records that fail their checksum. A partial last record is normal after a kill.
std::int64_t count_corrupt_rows(const std::filesystem::path& library, const LibraryHeader& header,
                                const std::string& shard_filename);

/// Copies the valid rows of each corrupt `.rows` shard to a new shard, together with any row that
/// only the index still has, and then renames the corrupt shard to NAME.damaged.
void repair_row_shards(const std::filesystem::path& library, const LibraryHeader& header,
                       const std::function<void(const std::string& line)>& log);

/// The step that regenerates the damaged world of `id` or, without one, all damaged worlds.
std::string format_repair_advice(const std::filesystem::path& library, const LibraryHeader& header,
                                 std::optional<std::int64_t> id = std::nullopt);
/// `worldfarm farm --repair --out LIBRARY`, quoted for a shell.
std::string format_repair_command(const std::filesystem::path& library);

}  // namespace worldfarm::catalog
