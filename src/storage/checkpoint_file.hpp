// One rank's file of a checkpoint: what all formats share, and the reader of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "worldfarm/simulation/snapshot.hpp"

namespace worldfarm::storage {

/// Incremented when an older program could no longer read the file.
inline constexpr int checkpoint_format_version = 2;
/// The value of `/round` while a file is being overwritten.
inline constexpr int incomplete_round = -1;

struct CheckpointHeader {
  int format = 0, model = 0;
  std::uint64_t world_hash = 0;  ///< of CheckpointIdentity::text
  int round = 0, rank_count = 0;
  Size size;
  Box box;  ///< the rank's tile
};

/// Invalid content, as opposed to a FileError.
struct InvalidCheckpointError : std::runtime_error {
  enum class Cause : std::uint8_t {
    incomplete,  ///< what a kill during a save leaves
    corrupt
  };
  /// `predicate` continues the path, such as "is missing".
  InvalidCheckpointError(const std::filesystem::path& invalid_path, const std::string& predicate,
                         Cause error_cause)
      : std::runtime_error(invalid_path.string() + " " + predicate),
        path(invalid_path),
        description(predicate),
        cause(error_cause) {}

  std::filesystem::path path;
  std::string description;
  Cause cause;
};

[[noreturn]] void throw_corrupt_checkpoint(const std::filesystem::path& path,
                                           std::string_view reason);
[[noreturn]] void throw_incomplete_checkpoint(const std::filesystem::path& path,
                                              std::string_view reason);
/// A valid checksum does not imply valid contents, so the values are range-checked.
void validate_checkpoint_header(const std::filesystem::path& file, const CheckpointHeader& header);

std::uint64_t hash_bytes(std::string_view bytes);
template <class T>
std::uint64_t hash_values(std::span<const T> values) {
  return hash_bytes({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}
/// The last element of `/checksums`, which covers `/round` and the elements before it.
std::uint64_t compute_round_checksum(int round, std::span<const std::uint64_t> field_checksums);
/// Returns `hash_bytes` of `count` items. `get_block(first, size)` returns the bytes of each block
/// of up to `block_size` items, in order.
std::uint64_t hash_blocks(
    std::int64_t count, std::int64_t block_size,
    const std::function<std::span<const std::byte>(std::int64_t, std::int64_t)>& get_block);
/// The number of rows that are read at once, chosen so that they stay in the cache.
int get_band_height(std::int64_t row_bytes);

/// Each function throws an InvalidCheckpointError, or a FileError once its retries have failed.
struct CheckpointReader {
  using Path = std::filesystem::path;
  /// Only `format` is valid if it exceeds `checkpoint_format_version`.
  CheckpointHeader (*read_header)(const Path& file);
  void (*verify_fields)(const Path& file);
  /// Also verifies its checksums.
  GlobalState (*read_global_state)(const Path& file);
  /// Fills the cells of `field` that lie in the file's tile. There must be at least one.
  void (*read_field)(const Path& file, std::string_view name, UntypedField& field);
};

CheckpointReader get_format_1_reader();
CheckpointReader get_format_2_reader();
inline CheckpointReader get_checkpoint_reader(int format) {
  return format == 1 ? get_format_1_reader() : get_format_2_reader();
}

}  // namespace worldfarm::storage
