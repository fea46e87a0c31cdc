#include "index_checksum.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <future>
#include <string>
#include <vector>

#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t user_version_offset = 60, application_id_offset = 68;
constexpr std::int32_t index_application_id = 0x57464932;  // "WFI2"

/// Header fields are big-endian.
std::int32_t read_header_field(const FileDescriptor& file, std::int64_t offset) {
  std::int32_t value = 0;
  file.read_at(offset, reinterpret_cast<char*>(&value), sizeof value);
  return std::byteswap(value);
}

void write_header_field(const FileDescriptor& file, std::int64_t offset, std::int32_t value) {
  value = std::byteswap(value);
  file.write_at(offset, std::string_view(reinterpret_cast<const char*>(&value), sizeof value));
}

XXH64_hash_t hash_file_range(const FileDescriptor& file, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t block_bytes = 1 << 17;  // fits in the CPU cache
  std::string block(block_bytes, '\0');
  XXH64_hash_t hash = 0;
  for (; begin < end; begin += block_bytes) {
    const std::size_t byte_count =
        file.read_at(begin, block.data(), std::min(block_bytes, end - begin));
    hash = XXH3_64bits_withSeed(block.data(), byte_count, hash);
  }
  return hash;
}

/// Hashes `settings_id` and every byte of the file but those of `user_version`. A large file is
/// split into segments, each with its own thread.
std::int32_t compute_index_checksum(const FileDescriptor& file, std::string_view settings_id) {
  constexpr std::int64_t min_segment_bytes = 1 << 24, max_segment_count = 8;
  const std::int64_t file_bytes = file.size();
  const std::int64_t segment_bytes = std::max(min_segment_bytes, file_bytes / max_segment_count);
  const std::launch policy =
      file_bytes > segment_bytes ? std::launch::async : std::launch::deferred;
  std::vector<std::future<XXH64_hash_t>> segments;
  for (std::int64_t begin = user_version_offset + sizeof(std::int32_t); begin < file_bytes;
       begin += segment_bytes) {
    segments.push_back(std::async(policy, [&, begin] {
      return hash_file_range(file, begin, std::min(file_bytes, begin + segment_bytes));
    }));
  }
  std::vector<XXH64_hash_t> hashes{XXH3_64bits(settings_id.data(), settings_id.size()),
                                   hash_file_range(file, 0, user_version_offset)};
  for (std::future<XXH64_hash_t>& segment : segments) hashes.push_back(segment.get());
  return std::int32_t(XXH3_64bits(hashes.data(), hashes.size() * sizeof(XXH64_hash_t)));
}

}  // namespace

IndexFileStatus check_index_file(const fs::path& file, std::string_view settings_id) try {
  using enum IndexFileStatus::State;
  // Each attempt opens the file again: on NFS, a descriptor stays stale once its file is replaced.
  return retry_io([&]() -> IndexFileStatus {
    const FileDescriptor index(file, O_RDONLY);
    if (read_header_field(index, application_id_offset) != index_application_id)
      return {other_format};
    const std::int32_t checksum = compute_index_checksum(index, settings_id);
    return {checksum == read_header_field(index, user_version_offset) ? intact : corrupt, checksum};
  });
} catch (const FileError& error) {
  if (!is_missing_file(error.error_number)) throw;
  return {};
}

void write_index_checksum(const fs::path& file, std::string_view settings_id) {
  FileDescriptor index(file, O_RDWR);
  write_header_field(index, application_id_offset, index_application_id);
  write_header_field(index, user_version_offset, compute_index_checksum(index, settings_id));
  index.close();
}

}  // namespace worldfarm::catalog
