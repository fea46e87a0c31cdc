// Reads heights from a TIFF or GeoTIFF with any layout and compression that libtiff supports.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include <boost/property_tree/xml_parser.hpp>

#include "byte_files.hpp"
#include "tiff.hpp"
#include "tiff_pixel_decoder.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace {

namespace fs = std::filesystem;

/// `m` disables memory mapping, which would add the file to this process's resident size.
constexpr const char* tiff_read_mode = "rm";
constexpr std::int64_t max_tile_row_cell_count = 1 << 26, max_tile_bytes = 1 << 28;
constexpr std::size_t max_metadata_bytes = 1 << 20;
constexpr double foot_m = 0.3048, survey_foot_m = 1200.0 / 3937;

void read_tiff_strips(const TiffFile& tiff, const TiffPixelDecoder& decoder, Box box,
                      const RowSink& sink) {
  std::vector<std::byte> row(TIFFScanlineSize(tiff.get()));
  std::vector<float> values(box.width);
  const auto rows_per_strip = std::max(1U, tiff.get_field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP));
  // A compressed strip can be decoded only from its first row.
  for (int y = int(box.y - box.y % rows_per_strip); y < box.bottom(); ++y) {
    tiff.check(TIFFReadScanline(tiff.get(), row.data(), y) == 1);
    if (y < box.y) continue;
    decoder.decode(&row[std::size_t(box.x) * decoder.bytes_per_pixel()], {box.x, y}, values);
    sink(y, values);
  }
}

void read_tiff_tiles(const TiffFile& tiff, const TiffPixelDecoder& decoder, Box box,
                     const RowSink& sink) {
  const std::int64_t tile_bytes = TIFFTileSize(tiff.get());
  const int width = int(tiff.get_field<std::uint32_t>(TIFFTAG_TILEWIDTH));
  const int height = int(tiff.get_field<std::uint32_t>(TIFFTAG_TILELENGTH));
  tiff.check(tile_bytes > 0);
  if (tile_bytes > max_tile_bytes ||
      std::int64_t{box.width} * std::min(height, box.height) > max_tile_row_cell_count) {
    throw_unsupported_tiff("has tiles above the size limit",
                           "rewrite it with gdal_translate -co TILED=NO");
  }
  std::vector<std::byte> tile(tile_bytes);
  for (int top = box.y - box.y % height; top < box.bottom(); top += height) {
    Field<float> tile_row(Box{box.x, top, box.width, height}.intersect(box));
    for (int left = box.x - box.x % width; left < box.right(); left += width) {
      tiff.check(TIFFReadTile(tiff.get(), tile.data(), left, top, 0, 0) == tile_bytes);
      const Box overlap = Box{left, top, width, height}.intersect(box);
      for (int y = overlap.y; y < overlap.bottom(); ++y) {
        decoder.decode(
            &tile[(std::size_t(y - top) * width + overlap.x - left) * decoder.bytes_per_pixel()],
            {overlap.x, y}, {&tile_row(overlap.x, y), std::size_t(overlap.width)});
      }
    }
    for (int y = tile_row.box().y; y < tile_row.box().bottom(); ++y) {
      sink(y, {tile_row.row(y), std::size_t(box.width)});
    }
  }
}

void check_blocks_present(const TiffFile& tiff, std::uint64_t file_bytes) {
  TIFF* handle = tiff.get();
  const auto block_count =
      TIFFIsTiled(handle) ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
  for (std::uint32_t block = 0; block < block_count; ++block) {
    const std::uint64_t offset = TIFFGetStrileOffset(handle, block);
    const std::uint64_t bytes = TIFFGetStrileByteCount(handle, block);
    if (offset > file_bytes || bytes > file_bytes - offset) {
      throw UsageError(truncated_file_message);
    }
    if (bytes == 0) {
      throw_unsupported_tiff("declares more pixels than it contains",
                             "if it is sparse, rewrite it with gdal_translate");
    }
  }
}

void check_north_up(const TiffFile& tiff) {
  const auto scale = tiff.get_array<double>(pixel_scale_tag, TIFF_DOUBLE);
  const auto matrix = tiff.get_array<double>(transformation_tag, TIFF_DOUBLE);
  if (tiff.get_field<std::uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT ||
      (!scale.empty() && scale[0] < 0) ||
      (matrix.size() == 16 && (matrix[0] < 0 || matrix[5] > 0 || matrix[1] != 0))) {
    throw_unsupported_tiff("is rotated or mirrored", "put north at the top with gdalwarp");
  }
}

/// Rejects a mask, and detects truncation in the overviews. Changes the current TIFF directory.
void check_overviews(const TiffFile& tiff, std::uint64_t file_bytes) {
  constexpr int max_overview_count = 32;
  for (int i = 0; i < max_overview_count && !TIFFLastDirectory(tiff.get()); ++i) {
    tiff.check(TIFFReadDirectory(tiff.get()) == 1);
    check_blocks_present(tiff, file_bytes);
    if (tiff.get_field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) {
      throw_unsupported_tiff("marks missing data with a mask",
                             "convert the mask to a no-data value with gdalwarp -dstnodata -32768");
    }
  }
}

/// Returns 0 for an unknown unit.
double get_meters_per_unit(const std::string& unit) {
  const auto is_one_of = [name = text::to_lower(unit)](auto... names) {
    return ((name == names) || ...);
  };
  if (is_one_of("", "m", "metre", "metres", "meter", "meters")) return 1;
  if (is_one_of("us survey foot", "us-ft", "ftus")) return survey_foot_m;
  if (is_one_of("ft", "foot", "feet")) return foot_m;
  return is_one_of("km") ? 1000 : is_one_of("dm") ? 0.1 : is_one_of("cm") ? 0.01 : 0;
}

/// The vertical unit in the GeoTIFF keys, or an empty string.
std::string read_vertical_unit(const TiffFile& tiff) {
  // A file specifies either the unit or a vertical coordinate system, as an EPSG code.
  constexpr int system_key = 4096, unit_key = 4099;
  constexpr std::array foot_codes{9002, 5754, 6130, 6131, 6132, 8050, 8228};
  constexpr std::array survey_foot_codes{9003, 5702, 6360, 8052};
  const auto keys = tiff.get_array<std::uint16_t>(geo_keys_tag, TIFF_SHORT);
  for (std::size_t i = 4; i + 3 < keys.size(); i += 4) {
    if (keys[i] != system_key && keys[i] != unit_key) continue;
    if (std::ranges::contains(foot_codes, keys[i + 3])) return "ft";
    if (std::ranges::contains(survey_foot_codes, keys[i + 3])) return "us-ft";
  }
  return "";
}

/// Combines the scale, offset and unit that the file declares, if any.
std::optional<HeightScale> read_declared_scale(const TiffFile& tiff, const ImportOptions& options) {
  namespace tree = boost::property_tree;
  std::optional<double> scale, offset;
  std::string unit = read_vertical_unit(tiff);
  if (const std::string xml = tiff.get_text(gdal_metadata_tag); !xml.empty()) {
    // The parser recurses for each open element.
    if (xml.size() > max_metadata_bytes || std::ranges::count(xml, '<') > 10'000) {
      throw_unsupported_tiff("has too much GDAL metadata", "remove it with gdal_edit.py -unsetmd");
    }
    try {
      std::istringstream stream(xml);
      tree::ptree document;
      tree::read_xml(stream, document);
      for (const auto& [name, item] : document.get_child("GDALMetadata")) {
        const std::string role = item.get("<xmlattr>.role", "");
        if (role == "scale") scale = item.get_value<double>();
        if (role == "offset") offset = item.get_value<double>();
        if (role == "unittype") unit = item.data();
      }
    } catch (const tree::ptree_error& error) {
      throw UsageError(std::format("the GDAL metadata is corrupt ({})", error.what()));
    }
  }
  if (!scale && !offset && unit.empty()) return std::nullopt;
  const double unit_m = get_meters_per_unit(unit);
  if (unit_m == 0 && !options.has_explicit_scale()) {
    throw UsageError(std::format(
        "unknown height unit '{:.40}'; set the metres per unit with relief.scale", unit));
  }
  return HeightScale{scale.value_or(1) * unit_m, offset.value_or(0) * unit_m};
}

/// Unsigned 16-bit samples are either meters or gray levels. The plausible ranges of the two are
/// disjoint, so the first valid sample decides.
HeightScale infer_uint16_scale(const HeightFile& file, const ImportOptions& options) {
  const float no_data_value =
      options.no_data_value.value_or(file.no_data_value.value_or(missing_value));
  std::optional<float> first;
  for (int y = 0, row_count = 1; y < file.size.height && !first; y += row_count, row_count *= 2) {
    file.read({0, y, file.size.width, std::min(row_count, file.size.height - y)},
              [&](int, std::span<float> row) {
                for (const float value : row) {
                  if (!first && value != no_data_value && !std::isnan(value)) first = value;
                }
              });
  }
  return first.value_or(0) > -gray16_scale.offset_m / 2 ? gray16_scale : HeightScale{};
}

}  // namespace

HeightFile open_tiff(const fs::path& path, const ImportOptions& options) {
  const TiffFile tiff(path, tiff_read_mode);
  HeightFile file{validate_raster_size(tiff.get_field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                       tiff.get_field<std::uint32_t>(TIFFTAG_IMAGELENGTH))};
  file.read = [path](Box box, const RowSink& sink) {
    const TiffFile reopened(path, tiff_read_mode);
    (TIFFIsTiled(reopened.get()) ? read_tiff_tiles : read_tiff_strips)(
        reopened, TiffPixelDecoder(reopened), box, sink);
  };
  check_blocks_present(tiff, fs::file_size(path));
  check_north_up(tiff);
  if (const std::string description = tiff.get_text(TIFFTAG_IMAGEDESCRIPTION);
      description.starts_with(tiff_manifest_prefix)) {
    file.manifest = description;
  }

  const TiffPixelDecoder decoder(tiff);
  file.white_level = decoder.white_level();
  if (const std::string digits = tiff.get_text(gdal_no_data_tag); !digits.empty()) {
    double no_data_value = missing_value;
    std::from_chars(digits.data(), digits.data() + digits.size(), no_data_value);
    file.no_data_value = float(no_data_value);
  } else if (decoder.is_float()) {
    file.no_data_value = gis_no_data_value;
  }
  if (const auto declared = read_declared_scale(tiff, options)) {
    file.scale = *declared;
  } else if (decoder.is_gray_level()) {
    file.scale = file.white_level == 255 ? gray8_scale : infer_uint16_scale(file, options);
  }
  check_overviews(tiff, fs::file_size(path));
  return file;
}

}  // namespace worldfarm::formats
