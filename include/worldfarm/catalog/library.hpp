// Read access to a seed library. Every function may be called while a farm writes to the library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/catalog/value.hpp"
#include "worldfarm/driver/stored_world.hpp"

namespace worldfarm::catalog {

/// Selects one world of a library.
struct WorldSelector {
  std::optional<std::int64_t> seed{}, id{};
};

bool is_library(const std::filesystem::path& path);
/// The world at `path` or, if `path` is a library, the world that `selector` selects.
driver::WorldSource make_world_source(const std::filesystem::path& path,
                                      const WorldSelector& selector = {});
/// Regenerates a small world if the library has only its statistics.
driver::StoredWorld open_library_world(const std::filesystem::path& library,
                                       const WorldSelector& selector);

struct Query {
  std::vector<std::string> conditions{};  ///< SQL expressions over the columns; all must hold
  std::string sort_column{};              ///< a column name; empty sorts by id
  bool descending = false;
  std::int64_t limit = -1, offset = 0;  ///< a limit of -1 means none
  /// Includes rejected and failed worlds. A condition on `kept` or `error` implies it.
  bool include_rejected = false;
};

/// `id`, `seed`, the numeric swept keys and the statistics.
std::vector<std::string> get_numeric_columns(const std::filesystem::path& library);
/// Ignores the query's limit and offset.
std::int64_t count_worlds(const std::filesystem::path& library, const Query& query);

/// One row per matching world, with every column.
struct QueryResult {
  std::vector<std::string> column_names;
  std::vector<std::vector<Value>> rows;
};
QueryResult find_worlds(const std::filesystem::path& library, const Query& query);

/// Returns the bytes of a PNG file.
std::string read_thumbnail(const std::filesystem::path& library, std::int64_t id);

/// An opaque string that changes whenever a farm finishes a world or checkpoints a large one. It is
/// empty until then.
std::string get_progress_token(const std::filesystem::path& library);

enum class ListingFormat { table, json, csv };

/// Streams the listing to `write`, and returns the number of worlds in it. If `column_names` is
/// empty, a table has the default columns and those that the query uses; JSON and CSV have all.
std::int64_t list_worlds(const std::filesystem::path& library, const Query& query,
                         ListingFormat format, const std::vector<std::string>& column_names,
                         const std::function<void(std::string_view)>& write);

inline constexpr std::int64_t max_contact_sheet_worlds = 1000;
/// The bytes of a PNG file of captioned thumbnails; empty if no world matches.
std::string render_contact_sheet(const std::filesystem::path& library, const Query& query);

}  // namespace worldfarm::catalog
