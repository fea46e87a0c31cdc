// Writes checkpoint format 2, whose layout docs/checkpoints.md describes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hdf5.hpp"
#include "worldfarm/simulation/snapshot.hpp"

namespace worldfarm::storage {

/// One rank's file, which stays open and is overwritten round after round. Only the constructor
/// writes HDF5 metadata, so a kill during `write` leaves a file that opens.
class CheckpointWriter {
 public:
  CheckpointWriter(std::filesystem::path path, std::uint64_t world_hash,
                   const StateSnapshot& snapshot);

  /// Whether `snapshot` has the tiling, fields and global state of this file. The same on every
  /// rank.
  bool is_compatible_with(const StateSnapshot& snapshot) const;
  void write(const StateSnapshot& snapshot);
  /// Syncs the file to disk. It cannot be written afterwards.
  void sync_and_close();

 private:
  struct FieldDataset {
    std::string name;
    std::size_t checksum_index;
    hdf5::Handle dataset;
  };

  void create_datasets(const StateSnapshot& snapshot);
  /// Returns the field's checksum.
  std::uint64_t write_field(const StateField& field, hid_t dataset) const;
  void write_round(int round) const;

  std::filesystem::path path_;
  Tiling tiling_;
  Box box_;
  std::string global_state_bytes_;
  std::optional<int> saved_round_;  ///< of the last `write`, if it succeeded
  std::vector<std::uint64_t> checksums_;
  hdf5::Handle file_, round_dataset_, checksums_dataset_;
  std::vector<FieldDataset> fields_;  ///< in the order of StateSnapshot::fields
};

}  // namespace worldfarm::storage
