// The common interface to raster files of heights: header fields, and rows read on demand.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "worldfarm/formats/formats.hpp"
#include "worldfarm/grid/field.hpp"

namespace worldfarm::formats {

/// height in meters = offset_m + meters_per_unit * sample value
struct HeightScale {
  double meters_per_unit = 1, offset_m = 0;
  bool operator==(const HeightScale&) const = default;
};
/// The default scales of grayscale images. Sea level is mid-gray.
inline constexpr HeightScale gray16_scale{1, -32768}, gray8_scale{80, -80 * 127.5};

/// Marks a cell without data.
inline constexpr float missing_value = std::numeric_limits<float>::quiet_NaN();
/// The default no-data value of GIS programs.
inline constexpr float gis_no_data_value = -9999;

/// Receives row `y` of a box, and may modify the values.
using RowSink = std::function<void(int y, std::span<float> values)>;

struct HeightFile {
  Size size;
  /// Passes the rows of a box within the raster to the sink, from north to south. Each value is an
  /// unscaled sample or `missing_value`.
  std::function<void(Box, const RowSink&)> read{};
  HeightScale scale{};
  /// The sample value that `HeightRange::white_m` applies to: 255, 65535, or 1 for normalized
  /// floats. 0 if the file has no such value.
  double white_level = 1;
  std::optional<float> no_data_value{};
  std::optional<std::string> manifest{};  ///< present if worldfarm wrote the file
};

/// Converts the dimensions in a header. Throws a UsageError if they are out of range.
Size validate_raster_size(std::int64_t width, std::int64_t height);

/// The gray level of an RGB pixel. Throws a UsageError if its channels differ.
float get_gray_level(float red, float green, float blue, Cell pixel);

/// Adapts one layer of `world`, which must outlive the result.
HeightFile layer_as_file(const WorldView& world, Layer layer);

/// The size of a grid of `topology` with the cell count and physical aspect ratio of `source`.
Size compute_equivalent_size(const Grid& source, Topology topology);

/// Resamples `file`, whose grid is `source`, to the cells `box` of `target`; both grids cover the
/// same area. Reads only the source cells that it needs, and buffers one source row. A cell's value
/// is bitwise independent of `box`.
Field<float> resample(const HeightFile& file, const Grid& source, const Grid& target, Box box);

}  // namespace worldfarm::formats
