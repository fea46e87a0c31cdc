// The steps of opening world.h5, and their errors.
#pragma once

#include <filesystem>
#include <format>
#include <map>
#include <string>
#include <string_view>

#include "chunked_dataset.hpp"
#include "hdf5.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {

/// Invalid content, as opposed to an I/O error. `description` continues the file's name.
struct DamagedWorldError : UsageError {
  DamagedWorldError(std::string_view name, const std::string& problem)
      : UsageError(
            std::format("{} {}; restore it, or regenerate it from its manifest", name, problem)),
        description(problem) {}
  std::string description;
};

/// Runs `function` as by `retry_io`, and rethrows an hdf5::Error as a FileError or a
/// DamagedWorldError with the file's `name`. Do not hold the HDF5 lock: a retry sleeps.
template <class Function>
auto run_world_read(const std::string& name, const Function& function) {
  int error_number = 0;
  return retry_io([&] {
    try {
      return function();
    } catch (const hdf5::Error& error) {
      // After a failed read HDF5's cache may be incomplete, so no later error is evidence of
      // damage.
      if (error.error_code != 0) error_number = error.error_code;
      if (error_number != 0) throw_file_error("read", name, error_number);
      throw DamagedWorldError(
          name, std::format("is damaged, or is not a worldfarm world file ({})", error.what()));
    }
  });
}

/// The layers, their overviews and the state's fields, by path.
using DatasetMap = std::map<std::string, ChunkedDataset>;

/// `file` and `datasets` are owned by `contents.view`.
struct OpenedWorld {
  WorldFile contents;
  hid_t file = H5I_INVALID_HID;
  const DatasetMap* datasets = nullptr;
};

/// As `open_world_file`, except that a missing file is a FileError. A file of a newer format is a
/// UsageError, but not a DamagedWorldError.
OpenedWorld open_world_datasets(const std::filesystem::path& file);

}  // namespace worldfarm::storage
