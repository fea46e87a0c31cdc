// Reads checkpoint format 2, whose layout docs/checkpoints.md describes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checkpoint_file.hpp"
#include "hdf5.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

/// Throws an hdf5::Error without an errno value for invalid content. The caller holds the HDF5
/// lock.
class Format2File {
 public:
  explicit Format2File(const fs::path& path)
      : path_(path),
        file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::create_access_properties())) {}

  CheckpointHeader read_header() const {
    CheckpointHeader header{};
    header.format = hdf5::read_integer(file_, "format_version");
    if (header.format > checkpoint_format_version) return header;
    header.model = hdf5::read_integer(file_, "model_version");
    header.world_hash = read_hash(file_, "world_hash");
    header.round = read_progress().round;
    header.rank_count = hdf5::read_integer(file_, "rank_count");
    header.size = {hdf5::read_integer(file_, "map_width"), hdf5::read_integer(file_, "map_height")};
    header.box = read_tile();
    validate_checkpoint_header(path_, header);
    return header;
  }

  void verify_fields() const {
    using namespace hdf5;
    const Box tile = read_tile();
    const std::vector<std::uint64_t> checksums = read_progress().field_checksums;
    const std::vector<std::string> names = list_fields();
    if (names.size() != checksums.size())
      throw Error(std::format("it has {} fields but {} checksums", names.size(), checksums.size()));
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (hash_field(open_field(names[i], tile)) != checksums[i])
        throw Error(std::format("/fields/{} fails its checksum", names[i]));
    }
  }

  GlobalState read_global_state() const {
    const auto origin = read_global_part("origin"), relief = read_global_part("coarse_relief"),
               thresholds = read_global_part("thresholds"),
               crossings = read_global_part("river_crossings");
    if (origin.size() != 2) throw hdf5::Error("/global_state/origin does not have 2 values");
    std::vector<float> values{origin[0], origin[1], float(relief.size()), float(thresholds.size())};
    for (const auto* part : {&relief, &thresholds, &crossings}) values.append_range(*part);
    try {
      return deserialize_global_state(values);
    } catch (const std::runtime_error& error) {
      throw hdf5::Error(error.what());
    }
  }

  void read_field(std::string_view name, UntypedField& target) const {
    const Box tile = read_tile(), overlap = tile.intersect(target.box());
    if (!std::ranges::contains(list_fields(), name))
      throw hdf5::Error(std::format("it has no field {}", name));
    const StoredField field = open_field(std::string(name), tile);
    if (field.element_size != target.element_size()) {
      throw hdf5::Error(std::format("/fields/{} has {} bytes per cell; expected {}", name,
                                    field.element_size, target.element_size()));
    }
    read_region(field, {overlap.x - tile.x, overlap.y - tile.y, overlap.width, overlap.height},
                target.bytes(overlap.x, overlap.y), target.stride());
  }

 private:
  struct Progress {
    int round;
    std::vector<std::uint64_t> field_checksums;  ///< in the order of `list_fields`
  };
  struct StoredField {
    hdf5::Handle dataset, type;
    int element_size;
    Size padded_size;
  };

  static std::uint64_t read_hash(hid_t object, const char* name) {
    using namespace hdf5;
    const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1)
      throw Error(std::format("attribute {} is not a scalar", name));
    std::uint64_t value = 0;
    check(H5Aread(attribute, H5T_NATIVE_UINT64, &value));
    return value;
  }

  template <class T>
  static std::vector<T> read_values(hid_t dataset, hid_t type) {
    using namespace hdf5;
    std::vector<T> values(check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
    if (!values.empty())
      check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  /// `stride` is the distance between two rows of `cells`, in cells.
  static void read_region(const StoredField& field, Box region, void* cells, std::int64_t stride) {
    using namespace hdf5;
    const std::array<hsize_t, 2> origin{}, start{hsize_t(region.y), hsize_t(region.x)},
        count{hsize_t(region.height), hsize_t(region.width)};
    const Handle memory_space = create_dataspace({count[0], hsize_t(stride)});
    const Handle file_space(H5Dget_space(field.dataset));
    check(H5Sselect_hyperslab(memory_space, H5S_SELECT_SET, origin.data(), nullptr, count.data(),
                              nullptr));
    check(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start.data(), nullptr, count.data(),
                              nullptr));
    check(H5Dread(field.dataset, field.type, memory_space, file_space, H5P_DEFAULT, cells));
  }

  static std::uint64_t hash_field(const StoredField& field) {
    const auto [width, height] = field.padded_size;
    const std::int64_t row_bytes = std::int64_t{width} * field.element_size;
    std::vector<std::byte> band;
    const auto read_band = [&](std::int64_t top, std::int64_t row_count) {
      band.resize(row_count * row_bytes);
      read_region(field, {0, int(top), width, int(row_count)}, band.data(), width);
      return std::span(band);
    };
    return hash_blocks(height, get_band_height(row_bytes), read_band);
  }

  hdf5::Handle open_dataset(const std::string& name) const {
    return hdf5::Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  }

  Box read_tile() const {
    return {hdf5::read_integer(file_, "x"), hdf5::read_integer(file_, "y"),
            hdf5::read_integer(file_, "width"), hdf5::read_integer(file_, "height")};
  }

  Progress read_progress() const {
    const auto rounds = read_values<int>(open_dataset("round"), H5T_NATIVE_INT);
    auto checksums = read_values<std::uint64_t>(open_dataset("checksums"), H5T_NATIVE_UINT64);
    if (rounds.size() != 1 || checksums.empty())
      throw hdf5::Error("/round is not a scalar, or /checksums is empty");
    if (rounds[0] == incomplete_round)
      throw_incomplete_checkpoint(path_, "its save did not finish");
    const std::uint64_t expected = checksums.back();
    checksums.pop_back();
    if (compute_round_checksum(rounds[0], checksums) != expected)
      throw hdf5::Error("/round and /checksums fail their checksum");
    return {rounds[0], checksums};
  }

  /// Sorted by name.
  std::vector<std::string> list_fields() const {
    std::vector<std::string> names;
    const auto append_name = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    hdf5::check(H5Literate_by_name(file_, "fields", H5_INDEX_NAME, H5_ITER_INC, nullptr,
                                   append_name, &names, H5P_DEFAULT));
    return names;
  }

  StoredField open_field(const std::string& name, Box tile) const {
    using namespace hdf5;
    Handle dataset = open_dataset("fields/" + name);
    const Handle space(H5Dget_space(dataset));
    std::array<hsize_t, H5S_MAX_RANK> shape{};
    if (check(H5Sget_simple_extent_dims(space, shape.data(), nullptr)) != 2 ||
        shape[0] != hsize_t(tile.height) || shape[1] < hsize_t(tile.width)) {
      throw Error(std::format("/fields/{} does not cover the tile of {}x{} cells", name, tile.width,
                              tile.height));
    }
    Handle type(H5Tget_native_type(Handle(H5Dget_type(dataset)), H5T_DIR_ASCEND));
    const int element_size = int(H5Tget_size(type));
    return {std::move(dataset), std::move(type), element_size, {int(shape[1]), tile.height}};
  }

  std::vector<float> read_global_part(const std::string& name) const {
    const hdf5::Handle dataset = open_dataset("global_state/" + name);
    std::vector<float> values = read_values<float>(dataset, H5T_NATIVE_FLOAT);
    if (hash_values<float>(values) != read_hash(dataset, "checksum"))
      throw hdf5::Error(std::format("/global_state/{} fails its checksum", name));
    return values;
  }

  fs::path path_;
  hdf5::Handle file_;
};

/// Returns `read(file)`, and separates HDF5's errors into I/O errors and corruption.
template <class Read>
auto read_format_2_file(const fs::path& path, const Read& read) {
  return retry_io([&] {
    try {
      const auto lock = hdf5::lock_library();
      return read(Format2File(path));
    } catch (const hdf5::Error& error) {
      if (error.error_code != 0) throw_file_error("read", path, error.error_code);
      throw_corrupt_checkpoint(path, error.what());
    }
  });
}

}  // namespace

CheckpointReader get_format_2_reader() {
  return {.read_header =
              [](const fs::path& path) {
                return read_format_2_file(path, std::mem_fn(&Format2File::read_header));
              },
          .verify_fields =
              [](const fs::path& path) {
                read_format_2_file(path, std::mem_fn(&Format2File::verify_fields));
              },
          .read_global_state =
              [](const fs::path& path) {
                return read_format_2_file(path, std::mem_fn(&Format2File::read_global_state));
              },
          .read_field =
              [](const fs::path& path, std::string_view name, UntypedField& field) {
                read_format_2_file(path,
                                   [&](const Format2File& file) { file.read_field(name, field); });
              }};
}

}  // namespace worldfarm::storage
