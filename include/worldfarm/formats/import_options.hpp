// The settings that control how a height file is read, parsed into typed values. Each `*_names`
// array holds a key's choices in the order of its enum.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "worldfarm/grid/box.hpp"

namespace worldfarm::formats {

/// How a PNG pixel encodes a height. The RGB encodings store one 24-bit integer per pixel.
enum class PngEncoding { gray, terrain_rgb, terrarium };
inline constexpr std::array<std::string_view, 3> png_encoding_names{"grey", "terrain-rgb",
                                                                    "terrarium"};

/// The sample type of a RAW file: little-endian, unless the name ends in `be`.
enum class RawSampleType { u8, u16, u16be, i16, i16be, f32 };
inline constexpr std::array<std::string_view, 6> raw_sample_type_names{"u8",  "u16",   "u16be",
                                                                       "i16", "i16be", "f32"};

/// The heights of the sample values 0 and `HeightFile::white_level`.
struct HeightRange {
  double black_m = 0, white_m = 0;
};

struct ImportOptions {
  std::optional<HeightRange> range{};
  std::optional<double> meters_per_unit{};
  double sea_level_m = 0;                ///< subtracted from every height
  std::optional<float> no_data_value{};  ///< overrides the file's own
  std::optional<float> fill_height_m{};  ///< for cells without data; unset, they are an error
  PngEncoding png_encoding = PngEncoding::gray;
  std::optional<RawSampleType> raw_type{};  ///< unset: inferred from the file extension
  std::optional<Size> raster_size{};        ///< of a RAW file, which has no header
  std::optional<Size> world_size{};         ///< tried for a RAW file of unknown size

  /// Whether these options override the file's height scale.
  bool has_explicit_scale() const { return range || meters_per_unit; }
};

}  // namespace worldfarm::formats
