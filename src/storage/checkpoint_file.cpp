#include "checkpoint_file.hpp"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // selects the widest instruction set for XXH3 at run time
#endif

#include <algorithm>
#include <format>
#include <memory>
#include <new>

#include "worldfarm/grid/random.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;

void throw_corrupt_checkpoint(const fs::path& path, std::string_view reason) {
  throw InvalidCheckpointError(path, std::format("is damaged: {}", reason),
                               InvalidCheckpointError::Cause::corrupt);
}

void throw_incomplete_checkpoint(const fs::path& path, std::string_view reason) {
  throw InvalidCheckpointError(path, std::format("is incomplete: {}", reason),
                               InvalidCheckpointError::Cause::incomplete);
}

void validate_checkpoint_header(const fs::path& file, const CheckpointHeader& header) {
  const Box box = header.box;
  if (std::min(box.x, box.y) < 0 || box.empty() ||
      std::int64_t{box.x} + box.width > header.size.width ||
      std::int64_t{box.y} + box.height > header.size.height) {
    throw_corrupt_checkpoint(
        file, std::format("tile {},{},{},{} is not inside the {}x{} map", box.x, box.y, box.width,
                          box.height, header.size.width, header.size.height));
  }
  if (header.round < 0)
    throw_corrupt_checkpoint(file, std::format("round {} is negative", header.round));
  if (header.rank_count < 1)
    throw_corrupt_checkpoint(file, std::format("rank count {} is less than 1", header.rank_count));
}

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::uint64_t compute_round_checksum(int round, std::span<const std::uint64_t> field_checksums) {
  return mix_bits(hash_values(field_checksums) + round);
}

std::uint64_t hash_blocks(
    std::int64_t count, std::int64_t block_size,
    const std::function<std::span<const std::byte>(std::int64_t, std::int64_t)>& get_block) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  for (std::int64_t first = 0; first < count; first += block_size) {
    const std::span block = get_block(first, std::min(block_size, count - first));
    XXH3_64bits_update(state.get(), block.data(), block.size());
  }
  return XXH3_64bits_digest(state.get());
}

int get_band_height(std::int64_t row_bytes) {
  constexpr std::int64_t band_bytes = 1 << 18;
  return int(std::max<std::int64_t>(1, band_bytes / std::max<std::int64_t>(1, row_bytes)));
}

}  // namespace worldfarm::storage
