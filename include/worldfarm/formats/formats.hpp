// The registry of file formats for exporting worlds and importing heights. Each format is one
// source file under src/formats/ and one line in table.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/formats/import_options.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::formats {

/// The expensive part of an output, as independent pieces that any thread of any rank can generate.
struct Pieces {
  std::int64_t count = 0;
  std::function<std::string(std::int64_t index)> generate;
};

/// Receives the pieces in index order, one call at a time, on any thread.
using PieceSink = std::function<void(std::int64_t index, std::string_view bytes)>;

/// One output, written by one process. The same job always produces the same bytes.
struct Job {
  const WorldView& world;
  ExportOptions options;  ///< implicitly constructible from resolved settings
  /// The file or directory to create. The caller renames it afterwards, so its name is arbitrary.
  std::filesystem::path path;
  /// Reports a note about this output to the user. May be empty.
  std::function<void(const std::string&)> log;
  /// Generates the pieces across ranks. If it is empty, this rank's threads generate them all.
  std::function<void(const Pieces&, const PieceSink&)> distribute{};

  /// Generates all of `pieces` and passes them to `sink`.
  void for_pieces(const Pieces& pieces, const PieceSink& sink) const;
};

/// Generates the pieces [first, first + count) on this rank's threads.
void generate_pieces(const Pieces& pieces, std::int64_t first, std::int64_t count,
                     const PieceSink& sink);

struct HeightFile;  // see height_file.hpp

/// Imports heights from one format.
struct Loader {
  /// Whether `path`, whose first bytes are `prefix`, appears to have this format.
  std::function<bool(const std::filesystem::path& path, std::string_view prefix,
                     const ImportOptions&)>
      matches;
  /// Reads only the header. The caller adds `path` to the message of a UsageError.
  std::function<HeightFile(const std::filesystem::path& path, const ImportOptions&)> open;
};

struct Format {
  std::string name;  ///< its value in the `formats` setting
  std::string help;
  /// The name of the output file or directory within a run directory.
  std::function<std::string(const ExportOptions&)> get_filename;
  std::function<void(const Job&)> save;
  std::optional<Loader> load{};
  /// For an output directory: extended glob patterns that match its files. Either each file embeds
  /// the manifest, or the directory has an `index.json` with the fields `tiles` and `wrap`.
  std::vector<std::string> parts{};
  /// Returns the pieces that `save` passes to `Job::for_pieces`. Other ranks call it with an empty
  /// `Job::path`.
  std::function<Pieces(const Job&)> pieces{};
};

/// Every format, including those without `save`.
const std::vector<Format>& get_format_table();
/// The formats that have `save`.
const std::vector<Format>& get_writable_formats();
/// Finds a writable format. Throws a UsageError that lists the valid names if there is none.
const Format& format_named(std::string_view name);

/// The manifest embedded in an image, scenario or world file, or nullopt for any other file type.
/// Throws a UsageError if the file has one of those types but no manifest.
std::optional<std::string> read_embedded_manifest(const std::filesystem::path& path);

}  // namespace worldfarm::formats
