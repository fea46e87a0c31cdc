// Checks every dataset of a world.h5, one block at a time.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <format>
#include <numeric>
#include <string>
#include <system_error>
#include <vector>

#include "chunked_dataset.hpp"
#include "hdf5.hpp"
#include "world_format.hpp"
#include "world_reader.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace {

/// At most 4 MiB, and a multiple of the chunk size of a map that is at least 16 cells wide.
constexpr Size verified_block_size{1024, 1024};

/// An axis has no checksum, but its values are known.
void verify_axis(hid_t file, const char* axis_name, int length) {
  std::vector<int> expected(length), actual(length);
  std::iota(expected.begin(), expected.end(), 0);
  const auto lock = hdf5::lock_library();
  const hdf5::Handle axis(H5Dopen2(file, axis_name, H5P_DEFAULT));
  hdf5::check(H5Dread(axis, H5T_NATIVE_INT, hdf5::create_dataspace({hsize_t(length)}), H5S_ALL,
                      H5P_DEFAULT, actual.data()));
  if (actual != expected)
    throw hdf5::Error(std::format("axis {} does not count from 0 to {}", axis_name, length - 1));
}

void verify_world_contents(const std::filesystem::path& path) {
  const std::string name = path.string();
  const OpenedWorld world = open_world_datasets(path);
  const Grid& grid = world.contents.view->grid();
  run_world_read(name, [&] {
    verify_axis(world.file, "x", grid.width);
    verify_axis(world.file, "y", grid.height);
  });
  std::uint64_t digest_sum = 0;
  for (const auto& [dataset_path, dataset] : *world.datasets) {
    const auto layer = std::ranges::find(
        get_layers(), dataset_path, [](const LayerInfo& info) { return get_layer_path(info, 0); });
    const Size size = dataset.size();
    for (const Box& box : split_box({0, 0, size.width, size.height}, verified_block_size)) {
      // Decoding a chunk tests its checksum.
      UntypedField block(box, dataset.element_size());
      run_world_read(name, [&] { dataset.read(block); });
      if (layer != get_layers().end()) digest_sum += hash_layer_cells(grid, *layer, block);
    }
  }
  if (const std::string actual = format_digest(digest_sum);
      actual != world.contents.metadata.digest) {
    throw DamagedWorldError(
        name, std::format("is damaged: its layers have the digest {}, but it records {}", actual,
                          world.contents.metadata.digest));
  }
}

}  // namespace

VerificationReport verify_world_file(const std::filesystem::path& file) {
  VerificationReport report{.file_count = 1};
  try {
    verify_world_contents(file);
  } catch (const FileError& error) {
    const bool is_missing = is_missing_file(error.error_number);
    report.problems.push_back(
        {.path = file,
         .description =
             is_missing ? "is missing"
                        : "cannot be read: " + std::generic_category().message(error.error_number),
         .is_io_error = !is_missing});
  } catch (const DamagedWorldError& error) {
    report.problems.push_back({.path = file, .description = error.description});
  } catch (const UsageError& error) {
    // A file of a newer format may be intact.
    report.problems.push_back({.path = file,
                               .description = std::format("cannot be checked: {}", error.what()),
                               .is_io_error = true});
  }
  return report;
}

}  // namespace worldfarm::storage
