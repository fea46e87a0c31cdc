#include "tiff.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::formats {
namespace {

constexpr tmsize_t max_tiff_allocation_bytes = 1 << 30;

int record_first_tiff_error(TIFF* /*tiff*/, void* first_error, const char* /*module*/,
                            const char* format, va_list values) {
  std::array<char, 300> buffer{};
  std::vsnprintf(buffer.data(), buffer.size(), format, values);
  if (auto& message = *static_cast<std::string*>(first_error); message.empty()) {
    message = buffer.data();
  }
  return 1;
}

}  // namespace

TiffFile::Source::Source(const std::filesystem::path& path)
    : file(path, O_RDONLY), size(retry_io([&] { return file.size(); })) {}

tmsize_t TiffFile::Source::read(thandle_t handle, void* bytes, tmsize_t count) {
  Source& source = *static_cast<Source*>(handle);
  if (source.offset < 0 || source.offset >= source.size) return 0;
  try {
    const auto byte_count =
        tmsize_t(source.file.read_at(source.offset, static_cast<char*>(bytes), count));
    source.offset += byte_count;
    return byte_count;
  } catch (const FileError&) {
    source.io_error = std::current_exception();
    return -1;
  }
}

toff_t TiffFile::Source::seek(thandle_t handle, toff_t offset, int origin) {
  Source& source = *static_cast<Source*>(handle);
  if (origin == SEEK_CUR) offset += source.offset;
  if (origin == SEEK_END) offset += source.size;
  source.offset = std::int64_t(offset);
  return offset;
}

TiffFile::TiffFile(const std::filesystem::path& path, const char* mode) : path_(path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_tiff_allocation_bytes);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), record_first_tiff_error, &first_error_);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  if (mode[0] == 'r') {
    const auto reject_write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
    const auto skip_close = [](thandle_t) { return 0; };
    const auto get_size = [](thandle_t source) {
      return toff_t(static_cast<Source*>(source)->size);
    };
    handle_.reset(TIFFClientOpenExt(path.c_str(), mode, &source_.emplace(path), Source::read,
                                    reject_write, Source::seek, skip_close, get_size, nullptr,
                                    nullptr, options.get()));
  } else {
    handle_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
  }
  check(handle_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
  if (source_ && source_->io_error) std::rethrow_exception(source_->io_error);
  if (succeeded) return;
  if (source_) {
    throw UsageError(
        std::format("the TIFF file is corrupt or truncated ({}); save it again", first_error_));
  }
  throw std::system_error(errno, std::generic_category(),
                          std::format("cannot write {} ({})", path_.string(), first_error_));
}

std::pair<const void*, std::size_t> TiffFile::get_untyped_array(ttag_t tag,
                                                                TIFFDataType type) const {
  const TIFFField* field_info = TIFFFindField(get(), tag, type);
  if (!field_info) return {};
  // TIFFGetField's signature depends on whether this version of libtiff defines the tag.
  const char* data = nullptr;
  const auto get_with_count = [&](auto count) {
    return TIFFGetField(get(), tag, &count, &data) == 1 ? std::size_t(count) : 0;
  };
  std::size_t count = 0;
  if (TIFFFieldPassCount(field_info)) {
    const bool has_32_bit_count = TIFFFieldReadCount(field_info) == TIFF_VARIABLE2;
    count = has_32_bit_count ? get_with_count(std::uint32_t{}) : get_with_count(std::uint16_t{});
  } else if (type == TIFF_ASCII && TIFFGetField(get(), tag, &data) == 1) {
    count = std::string_view(data).size();
  }
  return {data, data ? count : 0};
}

std::string TiffFile::get_text(ttag_t tag) const {
  const auto characters = get_array<char>(tag, TIFF_ASCII);
  return {characters.begin(), std::ranges::find(characters, '\0')};
}

}  // namespace worldfarm::formats
