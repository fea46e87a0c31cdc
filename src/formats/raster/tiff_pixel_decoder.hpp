// Converts the pixels of a TIFF image to floats, for each supported sample type and color model.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <format>
#include <span>
#include <string_view>

#include "tiff.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {

[[noreturn]] inline void throw_unsupported_tiff(std::string_view feature, std::string_view remedy) {
  throw UsageError(std::format("this TIFF file {}, which is not supported; {}", feature, remedy));
}

template <class T>
float load_tiff_sample(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return float(value);
}

/// Decodes the pixels of one TIFF image to sample values.
class TiffPixelDecoder {
 public:
  explicit TiffPixelDecoder(const TiffFile& tiff)
      : bits_per_sample_(tiff.get_field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        sample_format_(tiff.get_field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)),
        samples_per_pixel_(tiff.get_field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        photometric_(tiff.get_field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
    select_sample_loader();
    std::uint16_t extra_count = 0, *extra_types = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extra_types);
    has_alpha_ = extra_count == 1 && extra_types[0] != EXTRASAMPLE_UNSPECIFIED;
    if (photometric_ > PHOTOMETRIC_PALETTE) {
      throw_unsupported_tiff("is a colour image", "use a grey height map");
    }
    if (samples_per_pixel_ != (photometric_ == PHOTOMETRIC_RGB ? 3 : 1) + int(has_alpha_) ||
        (samples_per_pixel_ > 1 &&
         tiff.get_field<std::uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG)) {
      throw_unsupported_tiff(std::format("has {} bands", samples_per_pixel_),
                             "select the height band with gdal_translate -b");
    }
    if (photometric_ == PHOTOMETRIC_PALETTE) {
      tiff.check(is_gray_level() &&
                 TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red_, &green_, &blue_) == 1);
    }
  }

  int bytes_per_pixel() const { return samples_per_pixel_ * bits_per_sample_ / 8; }
  bool is_float() const { return sample_format_ == SAMPLEFORMAT_IEEEFP; }
  bool is_gray_level() const {
    return sample_format_ == SAMPLEFORMAT_UINT && bits_per_sample_ <= 16;
  }
  float white_level() const {
    return is_gray_level() ? float((1 << bits_per_sample_) - 1) : is_float() ? 1 : 0;
  }

  /// Decodes consecutive pixels of one row, starting at the cell `first`.
  void decode(const std::byte* bytes, Cell first, std::span<float> values) const {
    for (float& value : values) {
      value = decode_pixel(bytes, first);
      bytes += bytes_per_pixel();
      ++first.x;
    }
  }

 private:
  void select_sample_loader() {
    const auto select_if_matching = [&]<class T>(T, int format) {
      if (sample_format_ == format && bits_per_sample_ == 8 * sizeof(T)) {
        load_sample_ = load_tiff_sample<T>;
      }
    };
    select_if_matching(std::uint8_t{}, SAMPLEFORMAT_UINT);
    select_if_matching(std::uint16_t{}, SAMPLEFORMAT_UINT);
    select_if_matching(std::uint32_t{}, SAMPLEFORMAT_UINT);
    select_if_matching(std::int8_t{}, SAMPLEFORMAT_INT);
    select_if_matching(std::int16_t{}, SAMPLEFORMAT_INT);
    select_if_matching(std::int32_t{}, SAMPLEFORMAT_INT);
    select_if_matching(float{}, SAMPLEFORMAT_IEEEFP);
    select_if_matching(double{}, SAMPLEFORMAT_IEEEFP);
    if (!load_sample_) {
      throw_unsupported_tiff(
          std::format("has {}-bit samples of format {}", bits_per_sample_, sample_format_),
          "convert it with gdal_translate -ot Float32");
    }
  }

  float decode_pixel(const std::byte* bytes, Cell cell) const {
    const auto get_sample = [&](int i) { return load_sample_(bytes + i * bits_per_sample_ / 8); };
    if (has_alpha_ && get_sample(samples_per_pixel_ - 1) == 0) return missing_value;
    const float first = get_sample(0);
    if (photometric_ == PHOTOMETRIC_MINISBLACK) return first;
    if (photometric_ == PHOTOMETRIC_MINISWHITE) {
      return is_gray_level() ? white_level() - first : first;
    }
    if (photometric_ == PHOTOMETRIC_RGB) {
      return get_gray_level(first, get_sample(1), get_sample(2), cell);
    }
    const int i = int(first);
    return std::round(get_gray_level(red_[i], green_[i], blue_[i], cell) * white_level() / 65535);
  }

  std::uint16_t bits_per_sample_, sample_format_, samples_per_pixel_, photometric_;
  bool has_alpha_ = false;
  float (*load_sample_)(const std::byte*) = nullptr;
  std::uint16_t *red_ = nullptr, *green_ = nullptr, *blue_ = nullptr;  ///< owned by the TiffFile
};

}  // namespace worldfarm::formats
