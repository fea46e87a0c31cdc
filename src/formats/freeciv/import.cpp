// Detects and loads scenario files.
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "byte_files.hpp"
#include "scenario.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace freeciv {
namespace {

constexpr std::size_t max_scenario_bytes = 256 << 20;
/// Enough to detect a scenario and to hold its manifest.
constexpr std::size_t scenario_prefix_bytes = 1 << 16;

/// The start of the decompressed text. Empty if `file` is not a regular file or is corrupt.
std::string read_text_prefix(const std::filesystem::path& file) try {
  if (get_file_type(file) != std::filesystem::file_type::regular) return "";
  return read_decompressed(file, scenario_prefix_bytes);
} catch (const UsageError&) {
  return "";
}

/// The complete decompressed text, with its size, encoding and line endings checked.
std::string read_scenario_text(const std::filesystem::path& file) {
  const auto check_size = [&](std::uintmax_t byte_count) {
    if (byte_count <= max_scenario_bytes) return;
    throw UsageError(std::format("{} is too large: a scenario has at most {} MiB of text",
                                 file.string(), max_scenario_bytes >> 20));
  };
  if (std::filesystem::is_regular_file(file)) check_size(std::filesystem::file_size(file));
  std::string content = read_decompressed(file, max_scenario_bytes + 1);
  check_size(content.size());
  if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) {
    throw UsageError(file.string() + " is saved as UTF-16; save it as UTF-8");
  }
  if (content.empty()) throw UsageError(file.string() + " is empty; save or copy it again");
  if (!content.contains('\n') && content.contains('\r')) {
    throw UsageError(file.string() + " has CR line endings; save it with LF or CRLF");
  }
  return content;
}

}  // namespace
}  // namespace freeciv

bool is_scenario(const std::filesystem::path& file) {
  if (get_file_type(file) != std::filesystem::file_type::regular) return false;
  // The extension suffices, so that a corrupt scenario is reported as a corrupt scenario.
  if (file.extension() == ".sav" || file.stem().extension() == ".sav") return true;
  const std::string prefix = freeciv::read_text_prefix(file);
  return !prefix.contains('\0') && prefix.contains("\n[savefile]");
}

LoadedScenario load_scenario(const std::filesystem::path& file) {
  freeciv::Scenario scenario =
      freeciv::parse_scenario(freeciv::read_scenario_text(file), file.string());
  return {std::move(scenario.name), std::move(scenario.ruleset),
          freeciv::synthesize_world(scenario.map)};
}

std::optional<std::string> read_scenario_manifest(const std::filesystem::path& file) {
  using freeciv::manifest_line_prefix;
  const std::string prefix = freeciv::read_text_prefix(file);
  std::istringstream lines{std::string(text::strip_utf8_bom(prefix))};
  std::string manifest;
  for (std::string line; std::getline(lines, line) && line.starts_with(manifest_line_prefix);) {
    manifest.append(line.substr(manifest_line_prefix.size())) += '\n';
  }
  return manifest.empty() ? std::nullopt : std::optional(manifest);
}

}  // namespace worldfarm::formats
