#include "worldfarm/settings/relief_import.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "worldfarm/formats/height_import.hpp"
#include "worldfarm/settings/relief_keys.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

/// The `relief.file` and what the settings say about it.
struct ReliefSource {
  std::filesystem::path path;
  formats::ImportOptions options;
  std::optional<std::string> expected_checksum;  ///< unset: any content is accepted

  formats::HeightFile open() const { return formats::open_height_file(path, options); }

  /// Returns the file's checksum, or throws if it differs from `expected_checksum`.
  std::string verify_checksum() const {
    std::string checksum = formats::compute_file_checksum(path);
    if (expected_checksum && *expected_checksum != checksum) {
      throw UsageError(std::format(
          "the file has checksum {}, but relief.checksum is {}, so it would give another world; "
          "restore the original file, or accept this one with --relief.checksum new",
          checksum, *expected_checksum));
    }
    return checksum;
  }
};

ReliefSource parse_relief_source(const Settings& settings) {
  std::optional<std::string> checksum;
  if (settings.has_value("relief.checksum")) checksum = settings.get_string("relief.checksum");
  if (checksum == "new") checksum.reset();
  return {settings.get_string("relief.file"), parse_import_options(settings), checksum};
}

/// Sets the grid keys that are not explicit. An embedded manifest supplies the topology and wrap.
/// Any other file has square cells, unless its size equals an explicit `size`.
void infer_grid_settings(const formats::HeightFile& file, const std::filesystem::path& path,
                         Settings& settings) {
  const auto set_default = [&](const char* key, const std::string& value) {
    if (!settings.is_explicit(key)) settings.set(key, value);
  };
  if (file.manifest) {
    const Settings embedded = Settings::from_manifest(*file.manifest, path.string());
    const Size original_size = embedded.get_size("size");
    const bool is_cropped = std::int64_t{original_size.width} * file.size.height !=
                            std::int64_t{original_size.height} * file.size.width;
    set_default("relief.topology", embedded.get_string("topology"));
    set_default("wrap", is_cropped ? "none" : embedded.get_string("wrap"));
  }
  const bool has_same_size = settings.is_explicit("size") && settings.get_size("size") == file.size;
  set_default("relief.topology", has_same_size ? settings.get_string("topology") : "square");
  set_default("topology", settings.get_string("relief.topology"));
  settings.set("relief.size", format_size(file.size));
  if (settings.is_explicit("size")) return;

  const Size size = formats::compute_equivalent_size(
      {file.size.width, file.size.height, settings.get_enum<Topology>("relief.topology")},
      settings.get_enum<Topology>("topology"));
  if (std::min(size.width, size.height) < find_key("size").min) {
    throw UsageError(std::format("{} cells are too few for a world; set size to upsample the file",
                                 format_size(file.size)));
  }
  settings.set("size", format_size(size));
}

}  // namespace

formats::HeightRange parse_height_range(std::string_view input) {
  const std::size_t dots = input.find("..");
  const std::size_t separator = dots != std::string_view::npos ? dots : input.find_first_of(",\n");
  if (separator != std::string_view::npos) {
    const double black_m = parse_real(input.substr(0, separator));
    const double white_m = parse_real(input.substr(separator + (separator == dots ? 2 : 1)));
    if (black_m != white_m) return {black_m, white_m};
  }
  throw UsageError("is not two different heights; give the metres at black and white, as 0,8000");
}

formats::ImportOptions parse_import_options(const Settings& settings) {
  formats::ImportOptions options;
  if (settings.has_value("relief.range")) {
    options.range = parse_height_range(settings.get_string("relief.range"));
  }
  if (settings.has_value("relief.scale")) {
    options.meters_per_unit = settings.get_real("relief.scale");
  }
  if (settings.has_value("relief.sea-level")) {
    options.sea_level_m = settings.get_real("relief.sea-level");
  }
  if (settings.has_value("relief.no-data")) {
    options.no_data_value = float(settings.get_real("relief.no-data"));
  }
  if (settings.has_value("relief.fill")) {
    options.fill_height_m = float(settings.get_real("relief.fill"));
  }
  if (settings.has_value("relief.colours")) {
    options.png_encoding = settings.get_enum<formats::PngEncoding>("relief.colours");
  }
  if (settings.has_value("relief.raw-type")) {
    options.raw_type = settings.get_enum<formats::RawSampleType>("relief.raw-type");
  }
  if (settings.has_value("relief.size")) options.raster_size = settings.get_size("relief.size");
  if (settings.is_explicit("size")) options.world_size = settings.get_size("size");
  return options;
}

void resolve_relief_file(Settings& settings) {
  if (!settings.has_value("relief.file")) {
    if (settings.get_string("relief.method") != "import") return;
    throw UsageError("relief.method = import requires a height file; set relief.file");
  }
  if (!settings.is_explicit("relief.method")) settings.set("relief.method", "import");
  if (settings.get_string("relief.method") != "import") {
    throw UsageError(std::format("relief.file is not used by relief.method = {}; use import",
                                 settings.get_string("relief.method")));
  }
  const ReliefSource source = parse_relief_source(settings);
  const bool is_resolved = source.expected_checksum && settings.is_explicit("size") &&
                           settings.is_explicit("relief.topology");
  if (is_resolved) return;
  formats::prefix_errors_with_path(source.path, [&] {
    const formats::HeightFile file = source.open();
    formats::validate_heights(file, source.options);
    const std::string checksum = source.verify_checksum();
    infer_grid_settings(file, source.path, settings);
    settings.set("relief.checksum", checksum);
  });
}

std::optional<std::string> check_relief_file(const Settings& settings) {
  if (!settings.has_value("relief.file")) return std::nullopt;
  const ReliefSource source = parse_relief_source(settings);
  const formats::HeightFile file = formats::prefix_errors_with_path(source.path, [&] {
    source.verify_checksum();
    return source.open();
  });
  if (file.scale != formats::gray8_scale || file.manifest || source.options.has_explicit_scale()) {
    return std::nullopt;
  }
  return std::format(
      "{} does not specify a height scale, so black is taken as {} m and white as {} m; "
      "set relief.range to change this",
      source.path.filename().string(), text::format_number(file.scale.offset_m),
      text::format_number(-file.scale.offset_m));
}

relief::Params make_relief_params(const Settings& settings) {
  relief::Params params = parse_relief_params(settings);
  if (!settings.has_value("relief.file")) return params;
  const Topology topology = settings.has_value("relief.topology")
                                ? settings.get_enum<Topology>("relief.topology")
                                : Topology::square;
  params.load_heights = [source = parse_relief_source(settings), topology](const Grid& grid,
                                                                           Box box) {
    return formats::prefix_errors_with_path(source.path, [&] {
      // Only one rank verifies the checksum, so that the others read just their own subdomain.
      if (box.contains({0, 0})) source.verify_checksum();
      const formats::HeightFile file = source.open();
      return formats::resample(file, {file.size.width, file.size.height, topology}, grid, box);
    });
  };
  return params;
}

}  // namespace worldfarm
