#include "checkpoint_format_1.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "checkpoint_file.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

class Format1File {
 public:
  explicit Format1File(const fs::path& path) : file_(path, O_RDONLY) {
    constexpr std::array<char, 16> magic{"worldfarm state"};
    file_.read_at(0, reinterpret_cast<char*>(&header_), sizeof header_);
    if (header_.magic == decltype(magic){})
      throw_incomplete_checkpoint(path, "its magic number is missing");
    if (header_.magic != magic || header_.checksum != header_.compute_checksum())
      throw_corrupt_checkpoint(path, "its header fails its checksum");
    if (header_.format > checkpoint_format_version) return;
    validate_checkpoint_header(path, get_header());
    if (std::size_t(header_.field_count) > header_.fields.size()) {
      throw_corrupt_checkpoint(path, std::format("field count {} is not in 0 to {}",
                                                 header_.field_count, header_.fields.size()));
    }
    const std::int64_t file_size = file_.size();
    validate_dataset(header_.global_state, 1, file_size);
    for (const Dataset& field : header_.get_used_fields())
      validate_dataset(field, header_.box.height, file_size);
  }

  CheckpointHeader get_header() const {
    return {header_.format,     header_.model, header_.world_hash, header_.round,
            header_.rank_count, header_.size,  header_.box};
  }

  void verify_fields() const {
    for (const Dataset& field : header_.get_used_fields())
      verify_dataset(field, header_.box.height);
  }

  GlobalState read_global_state() const {
    verify_dataset(header_.global_state, 1);
    std::vector<float> values;
    read_rows(header_.global_state, 0, 1, [&](int, std::string_view row) {
      append_from_bytes(values,
                        std::string(row.substr(0, row.size() - row.size() % sizeof(float))));
    });
    try {
      return deserialize_global_state(values);
    } catch (const std::runtime_error& error) {
      throw_corrupt_checkpoint(file_.path(), error.what());
    }
  }

  void read_field(std::string_view name, UntypedField& field) const {
    const Box tile = header_.box, overlap = tile.intersect(field.box());
    const std::span datasets = header_.get_used_fields();
    const auto dataset = std::ranges::find_if(datasets, [&](const Dataset& candidate) {
      return candidate.name.data() == name &&
             candidate.row_bytes == std::int64_t{tile.width} * field.element_size();
    });
    if (dataset == datasets.end())
      throw_corrupt_checkpoint(file_.path(), std::format("it has no field {}", name));
    read_rows(*dataset, overlap.y - tile.y, overlap.height, [&](int y, std::string_view row) {
      field.unpack({overlap.x, tile.y + y, overlap.width, 1},
                   row.data() + (overlap.x - tile.x) * field.element_size());
    });
  }

 private:
  using Dataset = Format1Header::Dataset;

  void validate_dataset(const Dataset& dataset, int row_count, std::int64_t file_size) const {
    if (dataset.name.back() != 0)
      throw_corrupt_checkpoint(file_.path(), "a dataset name is not null-terminated");
    if (dataset.offset < 0 || dataset.row_bytes < 0 || row_count > file_size ||
        dataset.offset > file_size ||
        dataset.row_bytes > (file_size - dataset.offset) / row_count) {
      throw_corrupt_checkpoint(file_.path(), std::format("/{} extends beyond the file's {} bytes",
                                                         dataset.name.data(), file_size));
    }
  }

  void verify_dataset(const Dataset& dataset, int row_count) const {
    std::uint64_t sum = 0;
    read_rows(dataset, 0, row_count,
              [&](int y, std::string_view row) { sum += mix_bits(hash_bytes(row) + y); });
    if (sum == dataset.checksum) return;
    throw_corrupt_checkpoint(file_.path(),
                             std::format("/{} fails its checksum", dataset.name.data()));
  }

  /// Calls `visit(y, bytes)` for `count` rows of `dataset`, starting at `first_row`.
  template <class Visit>
  void read_rows(const Dataset& dataset, int first_row, int count, const Visit& visit) const {
    const int band_height = get_band_height(dataset.row_bytes);
    std::string bytes;
    for (int top = first_row; top < first_row + count; top += band_height) {
      const int row_count = std::min(band_height, first_row + count - top);
      bytes.resize(row_count * dataset.row_bytes);
      if (file_.read_at(dataset.offset + top * dataset.row_bytes, bytes.data(), bytes.size()) <
          bytes.size()) {
        throw_corrupt_checkpoint(file_.path(),
                                 std::format("/{} is truncated", dataset.name.data()));
      }
      for (int i = 0; i < row_count; ++i)
        visit(top + i, std::string_view(bytes).substr(i * dataset.row_bytes, dataset.row_bytes));
    }
  }

  FileDescriptor file_;
  Format1Header header_{};
};

}  // namespace

std::uint64_t Format1Header::compute_checksum() const {
  const std::string_view bytes(reinterpret_cast<const char*>(this), sizeof *this);
  return hash_bytes(bytes.substr(offsetof(Format1Header, format)));
}

CheckpointReader get_format_1_reader() {
  return {.read_header = [](const fs::path& file) { return Format1File(file).get_header(); },
          .verify_fields = [](const fs::path& file) { Format1File(file).verify_fields(); },
          .read_global_state =
              [](const fs::path& file) { return Format1File(file).read_global_state(); },
          .read_field = [](const fs::path& file, std::string_view name,
                           UntypedField& field) { Format1File(file).read_field(name, field); }};
}

}  // namespace worldfarm::storage
