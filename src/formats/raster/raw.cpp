// Heights as headerless binary samples, north row first: the RAW or R16 format of game engines.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/endian/conversion.hpp>

#include "byte_files.hpp"
#include "quantization.hpp"
#include "table.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace {

namespace fs = std::filesystem;
using boost::endian::order;

template <class T, order Order>
void decode_raw(const unsigned char* bytes, std::span<float> values) {
  for (float& value : values) {
    value = float(boost::endian::endian_load<T, sizeof(T), Order>(bytes));
    bytes += sizeof(T);
  }
}

struct RawLayout {
  RawSampleType type;
  std::array<std::string_view, 2> extensions;
  int sample_bytes;
  void (*decode)(const unsigned char*, std::span<float>);
  HeightScale scale;
  double white_level;
  std::optional<float> no_data_value{};

  std::string_view name() const { return raw_sample_type_names[std::to_underlying(type)]; }
};

constexpr auto raw_layouts = [] {
  using enum RawSampleType;
  return std::array<RawLayout, 6>{{
      {u8, {".r8"}, 1, decode_raw<std::uint8_t, order::little>, gray8_scale, 255},
      {u16, {".r16", ".raw"}, 2, decode_raw<std::uint16_t, order::little>, gray16_scale, 65535},
      {u16be, {}, 2, decode_raw<std::uint16_t, order::big>, gray16_scale, 65535},
      {i16, {}, 2, decode_raw<std::int16_t, order::little>, {}, 0, -32768},
      {i16be, {".hgt"}, 2, decode_raw<std::int16_t, order::big>, {}, 0, -32768},
      {f32, {".r32", ".f32"}, 4, decode_raw<float, order::little>, {}, 1, gis_no_data_value},
  }};
}();

/// Selects by `options.raw_type`, else by the file extension. Returns null if neither matches.
const RawLayout* find_raw_layout(const fs::path& path, const ImportOptions& options) {
  const std::string extension = text::to_lower(path.extension().string());
  for (const RawLayout& layout : raw_layouts) {
    if (options.raw_type
            ? layout.type == *options.raw_type
            : !extension.empty() && std::ranges::contains(layout.extensions, extension)) {
      return &layout;
    }
  }
  return nullptr;
}

/// Returns the last WxH in the file's stem.
std::optional<Size> parse_size_from_filename(const fs::path& path) {
  const std::string stem = text::to_lower(path.stem().string());
  const auto is_digit = [&](std::size_t i) { return stem[i] >= '0' && stem[i] <= '9'; };
  std::optional<Size> last_match;
  for (std::size_t i = 0; i < stem.size(); ++i) {
    Size size;
    if (is_digit(i) && (i == 0 || !is_digit(i - 1)) &&
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): 7 digits fit an int
        std::sscanf(&stem[i], "%7dx%7d", &size.width, &size.height) == 2 &&
        std::min(size.width, size.height) > 1) {
      last_match = size;
    }
  }
  return last_match;
}

/// A RAW file has no header. Its size is `options.raster_size`, else the size in its name, else
/// `options.world_size` or a square if that matches the file length.
Size infer_raw_size(const fs::path& path, const RawLayout& layout, const ImportOptions& options) {
  const std::int64_t file_bytes = InputFile(path).size();
  const auto matches_length = [&](Size size) {
    return size.cell_count() * layout.sample_bytes == file_bytes;
  };
  if (const auto size =
          options.raster_size ? options.raster_size : parse_size_from_filename(path)) {
    if (matches_length(validate_raster_size(size->width, size->height))) return *size;
    throw UsageError(std::format(
        "the file has {} bytes, but {}x{} samples of type {} need {}; it is truncated, or needs "
        "another relief.size or relief.raw-type",
        file_bytes, size->width, size->height, layout.name(),
        size->cell_count() * layout.sample_bytes));
  }
  if (options.world_size && matches_length(*options.world_size)) return *options.world_size;
  const int side = int(std::lround(std::sqrt(double(file_bytes) / layout.sample_bytes)));
  if (matches_length({side, side})) return validate_raster_size(side, side);
  throw UsageError(std::format(
      "{} bytes are not a square of {} samples, and a RAW file does not store its size; set "
      "relief.size to WxH, unless the file is truncated",
      file_bytes, layout.name()));
}

HeightFile open_raw(const fs::path& path, const ImportOptions& options) {
  const RawLayout& layout = *find_raw_layout(path, options);
  const Size size = infer_raw_size(path, layout, options);
  const auto read_rows = [path, size, &layout](Box box, const RowSink& sink) {
    InputFile input(path);
    std::vector<unsigned char> bytes(std::size_t(box.width) * layout.sample_bytes);
    std::vector<float> values(box.width);
    for (int y = box.y; y < box.bottom(); ++y) {
      input.seek((std::int64_t{y} * size.width + box.x) * layout.sample_bytes);
      input.read(bytes.data(), bytes.size());
      layout.decode(bytes.data(), values);
      sink(y, values);
    }
  };
  return {.size = size,
          .read = read_rows,
          .scale = layout.scale,
          .white_level = layout.white_level,
          .no_data_value = layout.no_data_value};
}

void save_raw(const Job& job) {
  OutputFile file(job.path);
  for_each_quantized_strip(job, gray16_scale, gray16_white_level,
                           [&](const auto& samples) { file.write_items(std::span(samples)); });
  file.finish();
}

std::string get_raw_filename(const ExportOptions& options) {
  const std::optional<Box>& window = options.region.window;
  const Size size = window ? Size{window->width, window->height} : options.region.world_size;
  return std::format("elevation-{}x{}.r16", size.width, size.height);
}

bool is_raw(const fs::path& path, std::string_view /*prefix*/, const ImportOptions& options) {
  return find_raw_layout(path, options) != nullptr;
}

}  // namespace

Format make_raw_format() {
  return {.name = "raw",
          .help = "Heights as headerless little-endian 16-bit integers (R16): metres + 32768",
          .get_filename = get_raw_filename,
          .save = save_raw,
          .load = Loader{is_raw, open_raw}};
}

}  // namespace worldfarm::formats
