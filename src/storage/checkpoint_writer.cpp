#include "checkpoint_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

#include "checkpoint_file.hpp"
#include "worldfarm/execution/parallel_for.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

/// A field is written in blocks, each of which is then hashed while it is in the cache. The blocks
/// are aligned in the file, so that Linux holds each in one large page of its page cache.
constexpr std::int64_t write_block_bytes = 512 << 10;

hdf5::Handle create_checkpoint_access_properties() {
  using namespace hdf5;
  Handle properties = create_access_properties();
  // The 1.8 format has checksummed metadata. From the 1.10 format on, a file is also marked as open
  // for writing, and could not be read during the run or after a kill.
  check(H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Without a sieve buffer, H5Dwrite neither reads the file nor copies and delays the data.
  check(H5Pset_sieve_buf_size(properties, 0));
  check(H5Pset_alignment(properties, write_block_bytes, write_block_bytes));
  return properties;
}

/// Creates a contiguous dataset whose storage is allocated but not written.
hdf5::Handle allocate_checkpoint_dataset(hid_t parent, const std::string& name, hid_t type,
                                         hid_t space) {
  using namespace hdf5;
  const Handle properties = create_creation_properties(H5P_DATASET_CREATE);
  check(H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
  check(H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER));
  return Handle(
      H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
}

/// Selects the cells from `first` up to `end` of a dataset with `column_count` columns, in
/// row-major order.
hdf5::Handle select_cell_range(hid_t dataset, hsize_t column_count, hsize_t first, hsize_t end) {
  hdf5::Handle space(H5Dget_space(dataset));
  for (H5S_seloper_t operation = H5S_SELECT_SET; first < end; operation = H5S_SELECT_OR) {
    const std::array start{first / column_count, first % column_count};
    const hsize_t width = std::min(column_count - start[1], end - first);
    const std::array count{width == column_count ? (end - first) / column_count : 1, width};
    hdf5::check(
        H5Sselect_hyperslab(space, operation, start.data(), nullptr, count.data(), nullptr));
    first += count[0] * count[1];
  }
  return space;
}

void write_hash_attribute(hid_t object, const char* name, std::uint64_t hash) {
  hdf5::write_attribute(object, name, H5T_NATIVE_UINT64, hdf5::create_dataspace({}), &hash);
}

void write_checkpoint_attributes(hid_t file, std::uint64_t world_hash,
                                 const DomainDecomposition& domain) {
  const Box box = domain.box();
  for (const auto& [name, value] : {std::pair{"format_version", checkpoint_format_version},
                                    {"model_version", model_version},
                                    {"rank_count", domain.communicator().size()},
                                    {"map_width", domain.grid().width},
                                    {"map_height", domain.grid().height},
                                    {"x", box.x},
                                    {"y", box.y},
                                    {"width", box.width},
                                    {"height", box.height}}) {
    hdf5::write_integer(file, name, value);
  }
  write_hash_attribute(file, "world_hash", world_hash);
}

/// Splits the result of `serialize_global_state` into one dataset per part.
void write_global_state_parts(hid_t file, const GlobalState& state) {
  using namespace hdf5;
  const Handle group = create_group(file, "global_state");
  const auto write_part = [&](const char* name, std::span<const float> part) {
    const Handle dataset =
        allocate_checkpoint_dataset(group, name, H5T_NATIVE_FLOAT, create_dataspace({part.size()}));
    if (!part.empty())
      check(H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, part.data()));
    write_hash_attribute(dataset, "checksum", hash_values(part));
  };
  const std::vector<float> values = serialize_global_state(state);
  const auto relief_count = std::size_t(values[2]), threshold_count = std::size_t(values[3]);
  const std::span<const float> window_values = std::span(values).subspan(4);
  write_part("origin", std::span(values).first(2));
  write_part("coarse_relief", window_values.first(relief_count));
  write_part("thresholds", window_values.subspan(relief_count, threshold_count));
  write_part("river_crossings", window_values.subspan(relief_count + threshold_count));
}

}  // namespace

CheckpointWriter::CheckpointWriter(fs::path path, std::uint64_t world_hash,
                                   const StateSnapshot& snapshot)
    : path_(std::move(path)),
      tiling_(snapshot.domain.tiling()),
      box_(snapshot.domain.box()),
      global_state_bytes_(to_bytes(serialize_global_state(snapshot.global_state))),
      checksums_(snapshot.fields.size() + 1) {
  // The file gets its name once its metadata is complete, so invalid metadata implies corruption.
  const fs::path temporary = fs::path(path_) += ".partial";
  std::error_code error;
  fs::remove(temporary, error);  // left by a failed attempt; H5Fcreate reports it if it remains
  hdf5::run_write(path_, [&] {
    using namespace hdf5;
    const auto lock = lock_library();
    file_ = Handle(H5Fcreate(temporary.c_str(), H5F_ACC_EXCL,
                             create_creation_properties(H5P_FILE_CREATE),
                             create_checkpoint_access_properties()));
    write_checkpoint_attributes(file_, world_hash, snapshot.domain);
    write_global_state_parts(file_, snapshot.global_state);
    create_datasets(snapshot);
    write_round(incomplete_round);
    check(H5Fflush(file_, H5F_SCOPE_LOCAL));
  });
  fs::rename(temporary, path_, error);
  if (error) throw_file_error("write", path_, error.value());
}

void CheckpointWriter::create_datasets(const StateSnapshot& snapshot) {
  using namespace hdf5;
  round_dataset_ =
      allocate_checkpoint_dataset(file_, "round", H5T_NATIVE_INT, create_dataspace({}));
  checksums_dataset_ = allocate_checkpoint_dataset(file_, "checksums", H5T_NATIVE_UINT64,
                                                   create_dataspace({checksums_.size()}));
  const Handle group = create_group(file_, "fields");
  for (const StateField& field : snapshot.fields) {
    const std::string name(field.name);
    // The rows keep their padding, so that a block is written by one system call, with no copy.
    const Handle space = create_dataspace({hsize_t(box_.height), hsize_t(field.field->stride())});
    const auto index_by_name = std::ranges::count_if(
        snapshot.fields, [&](const StateField& other) { return other.name < field.name; });
    fields_.push_back(
        {name, std::size_t(index_by_name),
         allocate_checkpoint_dataset(group, name, get_native_type(field.type), space)});
  }
}

bool CheckpointWriter::is_compatible_with(const StateSnapshot& snapshot) const {
  return snapshot.domain.tiling() == tiling_ &&
         to_bytes(serialize_global_state(snapshot.global_state)) == global_state_bytes_ &&
         std::ranges::equal(snapshot.fields, fields_, {}, &StateField::name, &FieldDataset::name);
}

std::uint64_t CheckpointWriter::write_field(const StateField& field, hid_t dataset) const {
  const UntypedField& cells = *field.field;
  const int element_size = cells.element_size();
  const auto write_block = [&](std::int64_t first, std::int64_t cell_count) {
    using namespace hdf5;
    const std::span block(cells.bytes(box_.x, box_.y) + first * element_size,
                          cell_count * element_size);
    const auto lock = lock_library();
    check(H5Dwrite(dataset, get_native_type(field.type), create_dataspace({hsize_t(cell_count)}),
                   select_cell_range(dataset, cells.stride(), first, first + cell_count),
                   H5P_DEFAULT, block.data()));
    return block;
  };
  return hash_blocks(box_.height * cells.stride(), write_block_bytes / element_size, write_block);
}

void CheckpointWriter::write_round(int round) const {
  const auto lock = hdf5::lock_library();
  hdf5::check(H5Dwrite(round_dataset_, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, &round));
}

void CheckpointWriter::write(const StateSnapshot& snapshot) {
  const std::optional<int> previous_round = std::exchange(saved_round_, std::nullopt);
  const auto write_changes = [&] {
    write_round(incomplete_round);
    const auto write_if_modified = [&](std::int64_t i) {
      const StateField& field = snapshot.fields[i];
      if (previous_round && field.last_modified_round <= *previous_round) return;
      checksums_[fields_[i].checksum_index] = write_field(field, fields_[i].dataset);
    };
    // One thread at a time is in HDF5, while the others hash.
    parallel_for(std::ssize(fields_), write_if_modified,
                 box_.cell_count() >= min_parallel_cell_count);
    checksums_.back() =
        compute_round_checksum(snapshot.round, std::span(checksums_).first(fields_.size()));
    const auto lock = hdf5::lock_library();
    hdf5::check(H5Dwrite(checksums_dataset_, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         checksums_.data()));
    write_round(snapshot.round);
    hdf5::check(H5Fflush(file_, H5F_SCOPE_LOCAL));
  };
  retry_io([&] { hdf5::run_write(path_, write_changes); });
  saved_round_ = snapshot.round;
}

void CheckpointWriter::sync_and_close() {
  hdf5::run_write(path_, [&] {
    fields_.clear();
    round_dataset_.close();
    checksums_dataset_.close();
    file_.close();
  });
  sync_path(path_);
}

}  // namespace worldfarm::storage
