// Writes heights as a GeoTIFF: 32-bit floats in compressed tiles, with overviews.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include <libdeflate.h>

#include "georeference.hpp"
#include "strips.hpp"
#include "table.hpp"
#include "tiff.hpp"

namespace worldfarm::formats {
namespace {

constexpr int tiff_tile_side = 256;
/// Above this cell count, the image and its overviews may exceed the 4 GiB limit of classic TIFF.
constexpr std::int64_t max_classic_tiff_cell_count = 700'000'000;

/// libtiff compresses on one thread, so tiles are compressed here. Applies the floating-point
/// predictor of TIFF Technical Note 3: each row is split into byte planes, most significant first,
/// and then delta-encoded.
std::string compress_tiff_tile(const Field<float>& heights) {
  constexpr int row_bytes = tiff_tile_side * sizeof(float);
  std::vector<std::uint8_t> bytes(std::size_t{row_bytes} * tiff_tile_side);
  std::array<std::uint8_t, 1 + row_bytes> byte_planes{};
  const Box box = heights.box();
  for (int y = 0; y < box.height; ++y) {
    const float* row = heights.row(box.y + y);
    for (int x = 0; x < box.width; ++x) {
      const auto bits = std::bit_cast<std::uint32_t>(row[x]);
      for (int k = 0; k < 4; ++k) {
        byte_planes[1 + k * tiff_tile_side + x] = std::uint8_t(bits >> (24 - 8 * k));
      }
    }
    std::uint8_t* differences = &bytes[std::size_t{row_bytes} * y];
#pragma omp simd
    for (int i = 0; i < row_bytes; ++i) differences[i] = byte_planes[i + 1] - byte_planes[i];
  }
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string compressed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  compressed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                             compressed.data(), compressed.size()));
  return compressed;
}

void write_georeference_tags(TiffFile& tiff, const Job& job) {
  const Grid& grid = job.world.grid();
  // libtiff retains this pointer, and never writes through it.
  char* name = const_cast<char*>("GeoTIFF");
  const auto describe_array_tag = [&](ttag_t tag, TIFFDataType type) {
    return TIFFFieldInfo{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, 1, name};
  };
  const std::array fields{describe_array_tag(pixel_scale_tag, TIFF_DOUBLE),
                          describe_array_tag(tie_point_tag, TIFF_DOUBLE),
                          describe_array_tag(geo_keys_tag, TIFF_SHORT)};
  tiff.check(TIFFMergeFieldInfo(tiff.get(), fields.data(), fields.size()) == 0);
  const GeographicBounds bounds = compute_geographic_bounds(grid, job.options.region);
  const std::array<double, 3> scale{bounds.width / grid.width, bounds.height / grid.height, 0};
  const std::array<double, 6> tie_point{0, 0, 0, bounds.west, bounds.north, 0};
  // clang-format off
  const std::array<std::uint16_t, 16> keys{
      1,    1, 0, 3,      // version 1.0, three keys
      1024, 0, 1, 2,      // longitude and latitude
      1025, 0, 1, 1,      // a pixel is an area
      2048, 0, 1, 4326};  // WGS 84, which GeoJSON also requires
  // clang-format on
  tiff.set_field(pixel_scale_tag, int(scale.size()), scale.data());
  tiff.set_field(tie_point_tag, int(tie_point.size()), tie_point.data());
  tiff.set_field(geo_keys_tag, int(keys.size()), keys.data());
}

void write_tiff_level(TiffFile& tiff, const WorldView& world, int level) {
  const Size size = world.get_level_size(level);
  tiff.set_field(TIFFTAG_SUBFILETYPE, level > 0 ? FILETYPE_REDUCEDIMAGE : 0);
  tiff.set_field(TIFFTAG_IMAGEWIDTH, size.width);
  tiff.set_field(TIFFTAG_IMAGELENGTH, size.height);
  tiff.set_field(TIFFTAG_TILEWIDTH, tiff_tile_side);
  tiff.set_field(TIFFTAG_TILELENGTH, tiff_tile_side);
  tiff.set_field(TIFFTAG_SAMPLESPERPIXEL, 1);
  tiff.set_field(TIFFTAG_BITSPERSAMPLE, 32);
  tiff.set_field(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  tiff.set_field(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  tiff.set_field(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set_field(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  tiff.set_field(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);

  const std::vector<Box> tiles = partition_into_tiles(size, tiff_tile_side);
  run_ordered_pipeline(
      std::ssize(tiles),
      [&](std::int64_t i) {
        return compress_tiff_tile(world.read(Layer::elevation, tiles[i], level));
      },
      [&](std::int64_t i, std::string& bytes) {
        const tmsize_t count = std::ssize(bytes);
        tiff.check(TIFFWriteRawTile(tiff.get(), std::uint32_t(i), bytes.data(), count) == count);
      });
  tiff.check(TIFFWriteDirectory(tiff.get()) == 1);
}

void save_geotiff(const Job& job) {
  TiffFile tiff(job.path, job.world.grid().cell_count() > max_classic_tiff_cell_count ? "w8" : "w");
  write_georeference_tags(tiff, job);
  const std::string description = std::string(tiff_manifest_prefix) + job.options.manifest;
  tiff.set_field(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
  for (int level = 0;; ++level) {
    write_tiff_level(tiff, job.world, level);
    const Size size = job.world.get_level_size(level);
    if (std::max(size.width, size.height) <= tiff_tile_side) return;
  }
}

bool is_tiff(const std::filesystem::path& /*path*/, std::string_view prefix,
             const ImportOptions& /*options*/) {
  using namespace std::string_view_literals;
  constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::contains(signatures, prefix.substr(0, 4));
}

}  // namespace

Format make_geotiff_format() {
  return {.name = "geotiff",
          .help = "Heights in metres as a tiled, compressed GeoTIFF with overviews",
          .get_filename = always("elevation.tif"),
          .save = save_geotiff,
          .load = Loader{is_tiff, open_tiff}};
}

}  // namespace worldfarm::formats
