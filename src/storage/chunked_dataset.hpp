// Datasets of compressed chunks. The shuffle and deflate filters are applied here, outside the HDF5
// lock, so that all threads of all ranks can compress. Any HDF5 reader can decode the result.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hdf5.hpp"

namespace worldfarm::storage {

/// Splits `box` at the multiples of `step`. The pieces are in row-major order.
std::vector<Box> split_box(Box box, Size step);

/// Encodes `region` of `field` as a chunk of `chunk_size` whose origin is that of `region`.
std::string compress_chunk(const UntypedField& field, Box region, Size chunk_size);

/// A chunk's decoded cells, in row-major order.
using ChunkCells = std::vector<std::byte>;

/// Thread-safe.
class ChunkedDataset {
 public:
  /// Creates a dataset.
  ChunkedDataset(hid_t group, const std::string& name, hid_t type, Size size, Size chunk_size);
  /// Opens a dataset. Throws hdf5::Error unless it has this `size` and, if given, `element_size`.
  ChunkedDataset(hid_t file, const std::string& path, Size size, std::optional<int> element_size);

  hid_t id() const { return dataset_; }
  Size size() const { return size_; }
  int element_size() const { return element_size_; }

  void write_chunk(Cell corner, std::string_view compressed) const;
  ChunkCells read_chunk(Cell corner) const;

  /// Fills the box of `field`. Chunks come from `loader` if it is set, and else from `read_chunk`.
  using ChunkLoader = std::function<std::shared_ptr<const ChunkCells>(Cell corner)>;
  void read(UntypedField& field, const ChunkLoader& loader = {}) const;

 private:
  hdf5::Handle dataset_;
  std::string name_;
  Size size_, chunk_size_;
  int element_size_;
};

}  // namespace worldfarm::storage
