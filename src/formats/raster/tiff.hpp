// An owning wrapper for a libtiff handle, and the tags that GeoTIFF and GDAL define.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <tiffio.h>

#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::formats {

inline constexpr ttag_t pixel_scale_tag = 33550, tie_point_tag = 33922, transformation_tag = 34264,
                        geo_keys_tag = 34735, gdal_metadata_tag = 42112, gdal_no_data_tag = 42113;
/// An ImageDescription with this prefix is a manifest.
inline constexpr std::string_view tiff_manifest_prefix = "# worldfarm manifest\n";

class TiffFile {
 public:
  /// `mode` is as for TIFFOpen. In read mode, invalid content is a UsageError, and an I/O error a
  /// FileError.
  TiffFile(const std::filesystem::path& path, const char* mode);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return handle_.get(); }
  /// Throws any I/O error of a read, and otherwise libtiff's first message unless `succeeded`.
  void check(bool succeeded) const;

  template <class... Values>
  void set_field(ttag_t tag, Values... values) {
    check(TIFFSetField(get(), tag, values...) == 1);
  }
  /// A scalar tag's value, else its TIFF default, else `fallback`.
  template <class T>
  T get_field(ttag_t tag, T fallback = 0) const {
    T value = fallback;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }
  /// An array tag, which need not be registered with libtiff. Empty if it is absent or has another
  /// type.
  template <class T>
  std::span<const T> get_array(ttag_t tag, TIFFDataType type) const {
    const auto [data, count] = get_untyped_array(tag, type);
    return {static_cast<const T*>(data), count};
  }
  std::string get_text(ttag_t tag) const;

 private:
  /// libtiff takes a failed read for invalid content, and may skip the tag, so it reads through
  /// these callbacks, which keep the error for `check`.
  struct Source {
    explicit Source(const std::filesystem::path& path);
    static tmsize_t read(thandle_t handle, void* bytes, tmsize_t count);
    static toff_t seek(thandle_t handle, toff_t offset, int origin);

    FileDescriptor file;
    std::int64_t size, offset = 0;
    std::exception_ptr io_error;
  };

  std::pair<const void*, std::size_t> get_untyped_array(ttag_t tag, TIFFDataType type) const;

  std::filesystem::path path_;
  std::optional<Source> source_;  ///< set in read mode
  std::string first_error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

/// The `Loader::open` function of the GeoTIFF format.
HeightFile open_tiff(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace worldfarm::formats
