// The names of the checkpoints in a run's checkpoint directory, and the files of one checkpoint.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint_file.hpp"

namespace worldfarm::storage {

enum class CheckpointKind : std::uint8_t { slot, synced, corrupt };

/// Numbers are unique, also across the jobs of one run. The name includes the format from format 2
/// on, because worldfarm 0.2.0 would delete a checkpoint whose name it recognizes but whose header
/// it cannot read.
struct CheckpointName {
  int number = 0;
  CheckpointKind kind = CheckpointKind::slot;
  int format = checkpoint_format_version;

  bool operator==(const CheckpointName&) const = default;
  CheckpointName with_kind(CheckpointKind new_kind) const { return {number, new_kind, format}; }
  std::string to_string() const;
};

std::optional<CheckpointName> parse_checkpoint_name(const std::filesystem::path& path);
/// Sorted by number. Empty if `directory` does not exist.
std::vector<CheckpointName> list_checkpoints(const std::filesystem::path& directory);
std::filesystem::path get_rank_file_path(const std::filesystem::path& directory,
                                         CheckpointName name, int rank);

/// Returns each rank's header, after checking that the files form one state. Throws an
/// InvalidCheckpointError, a FileError, or a UsageError for a newer format. `check_header` is
/// called first for each file.
std::vector<CheckpointHeader> read_checkpoint_headers(
    const std::filesystem::path& directory, CheckpointName name,
    const std::function<void(const std::filesystem::path&, const CheckpointHeader&)>& check_header);

/// Verifies all checksums of one rank's file, and returns its global state.
GlobalState verify_rank_file(const std::filesystem::path& directory, CheckpointName name, int rank);

}  // namespace worldfarm::storage
