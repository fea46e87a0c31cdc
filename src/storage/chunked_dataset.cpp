#include "chunked_dataset.hpp"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <format>
#include <memory>
#include <new>
#include <stdexcept>
#include <utility>

#include "worldfarm/execution/parallel_for.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::storage {
namespace {

using hdf5::check;
using hdf5::Handle;

/// Recorded in the filter pipeline. It does not affect decoding.
constexpr int deflate_level = 1;
constexpr std::int64_t max_chunk_cell_count = 1 << 24;
constexpr int min_parallel_chunk_count = 16;

/// Calls `function` with a value of the unsigned type of `element_size` bytes.
template <class Function>
void dispatch_unsigned_type(int element_size, const Function& function) {
  if (element_size == 1) return function(std::uint8_t{});
  if (element_size == 2) return function(std::uint16_t{});
  function(std::uint32_t{});
}

/// HDF5's shuffle filter: the lowest byte of every cell, then the next byte of every cell, and so
/// on.
std::vector<std::uint8_t> shuffle_bytes(const UntypedField& field, Box region, Size chunk_size) {
  std::vector<std::uint8_t> planes(chunk_size.cell_count() * field.element_size());
  dispatch_unsigned_type(field.element_size(), [&]<class Bits>(Bits) {
    dispatch_simd([&, width = region.width] {
      for (int y = 0; y < region.height; ++y) {
        const auto* cells = reinterpret_cast<const Bits*>(field.bytes(region.x, region.y + y));
        for (unsigned plane = 0; plane < sizeof(Bits); ++plane) {
          std::uint8_t* bytes =
              &planes[plane * chunk_size.cell_count() + std::int64_t{y} * chunk_size.width];
#pragma omp simd
          for (int i = 0; i < width; ++i) bytes[i] = std::uint8_t(cells[i] >> (8 * plane));
        }
      }
    });
  });
  return planes;
}

ChunkCells unshuffle_bytes(ChunkCells planes, int element_size) {
  if (element_size == 1) return planes;
  ChunkCells packed(planes.size());
  dispatch_unsigned_type(element_size, [&]<class Bits>(Bits) {
    const std::size_t count = planes.size() / sizeof(Bits);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(planes.data());
    auto* cells = reinterpret_cast<Bits*>(packed.data());
    dispatch_simd([=] {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        std::uint32_t bits = bytes[i] | bytes[count + i] << 8;
        if constexpr (sizeof(Bits) == 4) {
          bits |= std::uint32_t(bytes[2 * count + i] | bytes[3 * count + i] << 8) << 16;
        }
        cells[i] = Bits(bits);
      }
    });
  });
  return packed;
}

/// Returns a zlib stream. The low bytes of most values are noise, on which ISA-L is about three
/// times as fast as libdeflate.
std::string deflate_bytes(std::vector<std::uint8_t> bytes) {
  // The level buffer limits a deflate block to 16,384 symbols. That is a byte plane of noise, so
  // such a plane does not share its Huffman code with the others.
  struct Compressor {
    isal_zstream stream;
    std::array<std::uint8_t, ISAL_DEF_LVL2_SMALL> level_buffer;
  };
  thread_local const auto compressor = std::make_unique<Compressor>();
  thread_local std::vector<std::uint8_t> output;
  // ISA-L expands its input by at most the zlib framing and 5 bytes per 64 KiB.
  output.resize(std::max(output.size(), bytes.size() + bytes.size() / 1024 + 64));

  isal_zstream& stream = compressor->stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 2;
  stream.level_buf = compressor->level_buffer.data();
  stream.level_buf_size = std::uint32_t(compressor->level_buffer.size());
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = bytes.data();
  stream.avail_in = std::uint32_t(bytes.size());
  stream.next_out = output.data();
  stream.avail_out = std::uint32_t(output.size());
  if (const int status = isal_deflate_stateless(&stream); status != COMP_OK) {
    throw std::runtime_error(std::format("isal_deflate_stateless failed with status {} on {} bytes",
                                         status, bytes.size()));
  }
  return {reinterpret_cast<const char*>(output.data()), stream.total_out};
}

bool has_expected_filters(hid_t properties) {
  const auto get_filter = [&](unsigned position) {
    return H5Pget_filter2(properties, position, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  };
  return H5Pget_nfilters(properties) == 2 && get_filter(0) == H5Z_FILTER_SHUFFLE &&
         get_filter(1) == H5Z_FILTER_DEFLATE;
}

std::array<hsize_t, 2> to_hdf5_order(int x, int y) { return {hsize_t(y), hsize_t(x)}; }

}  // namespace

std::vector<Box> split_box(Box box, Size step) {
  std::vector<Box> pieces;
  if (box.empty()) return pieces;
  for (int y = box.y - box.y % step.height; y < box.bottom(); y += step.height) {
    for (int x = box.x - box.x % step.width; x < box.right(); x += step.width) {
      pieces.push_back(box.intersect({x, y, step.width, step.height}));
    }
  }
  return pieces;
}

std::string compress_chunk(const UntypedField& field, Box region, Size chunk_size) {
  return deflate_bytes(shuffle_bytes(field, region, chunk_size));
}

ChunkedDataset::ChunkedDataset(hid_t group, const std::string& name, hid_t type, Size size,
                               Size chunk_size)
    : name_(name), size_(size), chunk_size_(chunk_size) {
  const auto lock = hdf5::lock_library();
  element_size_ = int(H5Tget_size(type));
  const Handle properties = hdf5::create_creation_properties(H5P_DATASET_CREATE);
  check(H5Pset_chunk(properties, 2, to_hdf5_order(chunk_size.width, chunk_size.height).data()));
  check(H5Pset_shuffle(properties));
  check(H5Pset_deflate(properties, deflate_level));
  const Handle space = hdf5::create_dataspace({hsize_t(size.height), hsize_t(size.width)});
  dataset_ =
      Handle(H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
}

ChunkedDataset::ChunkedDataset(hid_t file, const std::string& path, Size size,
                               std::optional<int> element_size)
    : name_(path), size_(size) {
  const auto lock = hdf5::lock_library();
  dataset_ = Handle(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
  const Handle space(H5Dget_space(dataset_)), type(H5Dget_type(dataset_));
  const Handle properties(H5Dget_create_plist(dataset_));
  element_size_ = element_size.value_or(int(H5Tget_size(type)));
  std::array<hsize_t, 2> shape{}, chunk_size{};
  const bool is_expected =
      H5Sget_simple_extent_ndims(space) == 2 &&
      H5Sget_simple_extent_dims(space, shape.data(), nullptr) == 2 &&
      shape == to_hdf5_order(size.width, size.height) && int(H5Tget_size(type)) == element_size_ &&
      (element_size_ == 1 || element_size_ == 2 || element_size_ == 4) &&
      has_expected_filters(properties) && H5Pget_chunk(properties, 2, chunk_size.data()) == 2 &&
      chunk_size[0] * chunk_size[1] > 0 && chunk_size[0] * chunk_size[1] <= max_chunk_cell_count;
  if (!is_expected)
    throw hdf5::Error(std::format(
        "dataset {} is not {}x{} cells of {} bytes with the shuffle and deflate filters", path,
        size.width, size.height, element_size_));
  chunk_size_ = {int(chunk_size[1]), int(chunk_size[0])};
}

void ChunkedDataset::write_chunk(Cell corner, std::string_view compressed) const {
  const auto lock = hdf5::lock_library();
  check(H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, to_hdf5_order(corner.x, corner.y).data(),
                       compressed.size(), compressed.data()));
}

ChunkCells ChunkedDataset::read_chunk(Cell corner) const {
  const auto make_corruption_error = [&] {
    return hdf5::Error(std::format("the chunk of {} at column {}, row {} fails its checksum", name_,
                                   corner.x, corner.y));
  };
  ChunkCells planes(chunk_size_.cell_count() * element_size_), compressed;
  {
    const auto lock = hdf5::lock_library();
    const std::array offset = to_hdf5_order(corner.x, corner.y);
    hsize_t bytes = 0;
    check(H5Dget_chunk_storage_size(dataset_, offset.data(), &bytes));
    if (bytes == 0 || bytes > libdeflate_zlib_compress_bound(nullptr, 2 * planes.size())) {
      throw make_corruption_error();
    }
    compressed.resize(bytes);
    std::uint32_t filter_mask = 0;
#if H5_VERSION_GE(2, 0, 0)
    std::size_t buffer_size = compressed.size();
    check(H5Dread_chunk2(dataset_, H5P_DEFAULT, offset.data(), &filter_mask, compressed.data(),
                         &buffer_size));
#else
    check(H5Dread_chunk(dataset_, H5P_DEFAULT, offset.data(), &filter_mask, compressed.data()));
#endif
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(decompressor.get(), compressed.data(), compressed.size(),
                                 planes.data(), planes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    throw make_corruption_error();
  }
  return unshuffle_bytes(std::move(planes), element_size_);
}

void ChunkedDataset::read(UntypedField& field, const ChunkLoader& loader) const {
  const std::vector<Box> regions = split_box(field.box(), chunk_size_);
  const auto read_region = [&](std::int64_t i) {
    const Box& region = regions[i];
    const Cell corner{region.x - region.x % chunk_size_.width,
                      region.y - region.y % chunk_size_.height};
    const auto cells = loader ? loader(corner) : std::make_shared<ChunkCells>(read_chunk(corner));
    for (int y = region.y; y < region.bottom(); ++y) {
      const std::size_t first =
          std::size_t(y - corner.y) * chunk_size_.width + (region.x - corner.x);
      std::memcpy(field.bytes(region.x, y), &(*cells)[first * element_size_],
                  std::size_t(region.width) * element_size_);
    }
  };
  parallel_for(std::ssize(regions), read_region, regions.size() >= min_parallel_chunk_count,
               TaskSchedule::contiguous);
}

}  // namespace worldfarm::storage
