// Compression and decompression of scenario files.
#include <fcntl.h>
#include <boost/iostreams/categories.hpp>
#include <boost/iostreams/copy.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <ios>
#include <string>

#include "scenario.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_descriptor.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::formats::freeciv {
namespace io = boost::iostreams;
namespace {

/// Unlike a stream, it throws a FileError, which is distinct from a decompressor's failure.
struct DescriptorSource {
  using char_type = char;
  using category = io::source_tag;

  std::streamsize read(char* bytes, std::streamsize max_count) const {
    const std::size_t count = file->read(bytes, max_count);
    return count > 0 ? std::streamsize(count) : -1;
  }

  const FileDescriptor* file;
};

}  // namespace

std::string compress_text(std::string text, FreecivCompression compression) {
  if (compression == FreecivCompression::none) return text;
  constexpr int xz_level = 2;  // higher levels need 100 MB
  std::string bytes;
  io::filtering_ostreambuf out;
  if (compression == FreecivCompression::gz) out.push(io::gzip_compressor());
  if (compression == FreecivCompression::xz) out.push(io::lzma_compressor(xz_level));
  out.push(io::back_inserter(bytes));
  io::copy(io::array_source(text.data(), text.size()), out);
  return bytes;
}

std::string read_decompressed(const std::filesystem::path& file, std::size_t max_bytes) try {
  const FileDescriptor descriptor(file, O_RDONLY);
  std::string magic(4, 0);
  descriptor.read_at(0, magic.data(), magic.size());
  io::filtering_istreambuf in;
  if (magic.starts_with("\x1f\x8b")) in.push(io::gzip_decompressor());
  if (magic.starts_with("\3757zX")) in.push(io::lzma_decompressor());
  if (magic.starts_with("BZh")) in.push(io::bzip2_decompressor());
  if (magic.starts_with("\x28\xb5\x2f\xfd")) in.push(io::zstd_decompressor());
  in.push(DescriptorSource{.file = &descriptor});
  std::string text;
  std::array<char, 4096> block{};
  try {
    while (const auto byte_count =
               in.sgetn(block.data(), std::min(block.size(), max_bytes - text.size()))) {
      text.append(block.data(), byte_count);
    }
  } catch (const std::ios::failure&) {
    throw UsageError(
        std::format("{}:{}: the compressed data is corrupt or truncated; copy the file again",
                    file.string(), std::ranges::count(text, '\n') + 1));
  }
  return text;
} catch (const FileError& error) {
  if (!is_missing_file(error.error_number)) throw;
  throw UsageError(error.what());
}

}  // namespace worldfarm::formats::freeciv
