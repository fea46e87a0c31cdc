#include "worldfarm/formats/height_import.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <xxhash.h>

#include "byte_files.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace {

namespace fs = std::filesystem;

/// Without an explicit scale, a larger magnitude suggests that the assumed scale is wrong.
constexpr float max_plausible_height_m = 16'000;
constexpr float max_imported_height_m = 32'768;

std::string read_signature_bytes(const fs::path& path) { return InputFile(path).read_at(0, 1024); }

const Loader* find_loader(const fs::path& path, std::string_view prefix,
                          const ImportOptions& options) {
  for (const Format& format : get_format_table()) {
    if (format.load && format.load->matches(path, prefix, options)) return &*format.load;
  }
  return nullptr;
}

HeightScale resolve_height_scale(const HeightFile& file, const ImportOptions& options) {
  HeightScale scale = file.scale;
  if (const auto& range = options.range) {
    if (options.meters_per_unit || file.white_level == 0) {
      throw UsageError(
          "relief.range applies only to grey levels, and conflicts with relief.scale; use "
          "relief.scale alone");
    }
    scale = {(range->white_m - range->black_m) / file.white_level, range->black_m};
  } else if (options.meters_per_unit) {
    scale = {*options.meters_per_unit, 0};
  }
  scale.offset_m -= options.sea_level_m;
  return scale;
}

/// Formats `value` with the fewest digits that identify it as a float.
std::string format_sample(float value) {
  const std::string digits = std::format("{}", value);
  double widened = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), widened);
  return text::format_number(widened);
}

/// Converts a file's samples to meters above sea level.
struct SampleConverter {
  HeightScale scale;
  float no_data_value, fill_height_m, max_magnitude_m;

  float convert(float sample, Cell cell) const {
    if (sample == no_data_value || !std::isfinite(sample)) {
      if (!std::isnan(fill_height_m)) return fill_height_m;
      throw UsageError(std::format(
          "cell {},{} has no data; set the height of such cells with relief.fill (-100 for sea)",
          cell.x, cell.y));
    }
    const float height_m = float(scale.offset_m + scale.meters_per_unit * sample);
    if (std::abs(height_m) <= max_magnitude_m) return height_m;
    throw UsageError(std::format(
        "cell {},{} has the value {}, which gives a height of {:.0f} m; set the height scale "
        "with relief.range (metres at black and white, such as -8000,8000) or relief.scale "
        "(metres per unit), or set relief.no-data to this value",
        cell.x, cell.y, format_sample(sample), height_m));
  }
};

}  // namespace

HeightFile open_height_file(const fs::path& path, const ImportOptions& options) {
  const std::string prefix = read_signature_bytes(path);
  if (prefix.empty()) throw UsageError("the file is empty");
  const Loader* loader = find_loader(path, prefix, options);
  if (!loader) {
    throw UsageError(
        "unrecognised height file format; `worldfarm formats` lists the supported ones, and "
        "relief.raw-type reads a headerless file with any extension");
  }
  HeightFile file = loader->open(path, options);
  const SampleConverter converter{
      .scale = resolve_height_scale(file, options),
      .no_data_value = options.no_data_value.value_or(file.no_data_value.value_or(missing_value)),
      .fill_height_m = options.fill_height_m.value_or(missing_value),
      .max_magnitude_m =
          options.has_explicit_scale() ? max_imported_height_m : max_plausible_height_m};
  file.read = [read_samples = file.read, converter](Box box, const RowSink& sink) {
    read_samples(box, [&](int y, std::span<float> row) {
      for (int x = box.x; float& value : row) value = converter.convert(value, {x++, y});
      sink(y, row);
    });
  };
  return file;
}

void validate_heights(const HeightFile& file, const ImportOptions& options) {
  float min_m = max_imported_height_m, max_m = -max_imported_height_m;
  file.read({0, 0, file.size.width, file.size.height}, [&](int, std::span<float> row) {
    const auto [row_min_m, row_max_m] = std::ranges::minmax(row);
    min_m = std::min(min_m, row_min_m);
    max_m = std::max(max_m, row_max_m);
  });
  const bool is_normalized = file.white_level == 1 && min_m >= -1 && max_m <= 1 && min_m < max_m;
  if (is_normalized && !options.has_explicit_scale()) {
    throw UsageError(std::format(
        "all values are between {} and {}, so they are not metres; set the heights at 0 and 1 "
        "with relief.range, such as -8000,8000",
        format_sample(min_m), format_sample(max_m)));
  }
}

std::string compute_file_checksum(const fs::path& path) {
  constexpr std::int64_t block_bytes = 1 << 20;
  InputFile input(path);
  XXH64_hash_t hash = 0;
  for (std::int64_t offset = 0; offset < input.size(); offset += block_bytes) {
    const std::string block = input.read_at(offset, block_bytes);
    hash = XXH3_64bits_withSeed(block.data(), block.size(), hash);
  }
  return std::format("{:016x}", hash);
}

std::optional<std::string> read_embedded_manifest(const fs::path& path) {
  return prefix_errors_with_path(path, [&]() -> std::optional<std::string> {
    const Loader* loader = find_loader(path, read_signature_bytes(path), {});
    if (!loader && !is_scenario(path)) return std::nullopt;
    if (auto manifest = loader ? loader->open(path, {}).manifest : read_scenario_manifest(path)) {
      return manifest;
    }
    throw UsageError(
        std::format("the file has no embedded manifest: worldfarm did not write it, or an editor "
                    "removed the manifest. {}",
                    loader ? "To import its heights, give it as --relief.file"
                           : "To draw or convert its map, give it to worldfarm export"));
  });
}

}  // namespace worldfarm::formats
