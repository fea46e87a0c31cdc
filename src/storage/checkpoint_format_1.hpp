// The header of checkpoint format 1, which is no longer written. It occupies the HDF5 user block,
// and locates each contiguous dataset by its offset in the file.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "worldfarm/grid/box.hpp"

namespace worldfarm::storage {

struct Format1Header {
  struct Dataset {
    std::array<char, 32> name;
    std::int64_t offset, row_bytes;
    std::uint64_t checksum;
  };
  std::array<char, 16> magic;  ///< zero while the file is being overwritten
  std::uint64_t checksum;      ///< of the rest of the header
  std::int32_t format, model;
  std::uint64_t world_hash;
  std::int32_t round, rank_count;
  Size size;
  Box box;
  std::int64_t field_count;
  Dataset global_state;
  std::array<Dataset, 34> fields;
  std::array<char, 8> unused;

  std::span<const Dataset> get_used_fields() const { return std::span(fields).first(field_count); }
  std::uint64_t compute_checksum() const;
};
static_assert(sizeof(Format1Header) == 2048);

}  // namespace worldfarm::storage
