#include "worldfarm/catalog/library.hpp"

#include <format>
#include <limits>
#include <set>
#include <stdexcept>

#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/saved_progress.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

LibraryIndex open_for_lookups(const fs::path& library) {
  return {library, LibraryHeader::read(library), LibraryIndex::UpdatePolicy::for_few_lookups};
}

/// `selector` has a seed, an id or both.
std::vector<Row> find_selected_rows(LibraryIndex& index, const WorldSelector& selector) {
  const LibraryHeader& header = index.header();
  std::vector<std::int64_t> ids;
  if (selector.id) {
    ids = {*selector.id};
  } else if (*selector.seed >= 0 &&
             *selector.seed < std::numeric_limits<std::int64_t>::max() / header.variant_count()) {
    for (std::int64_t variant = 0; variant < header.variant_count(); ++variant)
      ids.push_back(header.make_id(*selector.seed, variant));
  }
  std::vector<Row> rows;
  for (const std::int64_t id : ids) {
    const std::optional<Row> row = index.find_row(id);
    if (row && (!selector.seed || header.get_seed(id) == *selector.seed)) rows.push_back(*row);
  }
  return rows;
}

std::string describe_selector(const WorldSelector& selector) {
  if (!selector.seed) return std::format("id {}", *selector.id);
  if (!selector.id) return std::format("seed {}", *selector.seed);
  return std::format("seed {} and id {}", *selector.seed, *selector.id);
}

/// Throws a UsageError unless `selector` matches exactly one world, and that world did not fail.
Row select_row(const fs::path& library, LibraryIndex& index, const WorldSelector& selector) {
  if (!selector.id && !selector.seed) {
    throw UsageError(library.string() +
                     " is a seed library; select one of its worlds with --seed N, or list them "
                     "with worldfarm find");
  }
  const std::vector<Row> rows = find_selected_rows(index, selector);
  if (rows.empty()) {
    throw UsageError(std::format("{} has no world with {}; worldfarm find lists its worlds",
                                 library.string(), describe_selector(selector)));
  }
  if (rows.size() > 1) {
    throw UsageError(std::format(
        "{} has a world with {} for each combination of its sweep; select one with --id, from {} "
        "to {}",
        library.string(), describe_selector(selector), rows.front().id, rows.back().id));
  }
  if (rows.front().status == WorldStatus::failed) {
    throw UsageError(std::format("the world with {} failed ({}); run the farm again to retry it",
                                 describe_selector(selector), rows.front().error));
  }
  return rows.front();
}

/// The advice for a world that the library does not have.
std::string format_regeneration_advice(const LibraryHeader& header, std::int64_t id) {
  return std::format("regenerate the world, using model {}, with: {}", header.model,
                     header.get_settings(id).to_command_line(PathStyle::absolute));
}

[[noreturn]] void throw_damage_error(const fs::path& library, const LibraryHeader& header,
                                     std::int64_t id, const WorldDamage& damage) {
  throw std::runtime_error(std::format(
      "{} {}; {}\nOr, outside the library, {}", damage.path.string(), damage.description,
      format_repair_advice(library, header, id), format_regeneration_advice(header, id)));
}

/// Reads the record from its shard, or regenerates it if the library has only its statistics.
WorldRecord load_world_record(const fs::path& library, const LibraryHeader& header,
                              const Row& row) {
  if (row.status == WorldStatus::stored) {
    try {
      return read_world_record(library, header.identity.settings_id, row.extent);
    } catch (const DamagedWorldError& error) {
      throw_damage_error(library, header, row.id, {error.path, error.description});
    }
  }
  const Settings settings = header.get_settings(row.id);
  if (is_reproducible(settings) && !is_large_world(settings)) {
    InMemoryRun run(settings.resolved());
    run.execute();
    if (run.summary().digest == row.digest) return run.serialize();
  }
  throw UsageError(std::format("{} has only the statistics of id {}; {}", library.string(), row.id,
                               format_regeneration_advice(header, row.id)));
}

std::string format_caption(const LibraryHeader& header, std::int64_t id) {
  const std::string seed = std::format("seed {}", header.get_seed(id));
  return header.variant_count() == 1 ? seed : std::format("{}, id {}", seed, id);
}

}  // namespace

bool is_library(const fs::path& path) {
  return get_file_type(LibraryHeader::get_path(path)) == fs::file_type::regular;
}

driver::WorldSource make_world_source(const fs::path& path, const WorldSelector& selector) {
  if (!is_library(path)) return {path};
  return {path, [=] { return open_library_world(path, selector); }};
}

driver::StoredWorld open_library_world(const fs::path& library, const WorldSelector& selector) {
  LibraryIndex index = open_for_lookups(library);
  const Row row = select_row(library, index, selector);
  const Settings library_settings = index.header().get_settings(row.id);
  if (!has_run_directory(row)) {
    driver::StoredWorld world =
        driver::open_world_image(load_world_record(library, index.header(), row).world);
    world.summary.settings.resolve_paths_from(library_settings);
    return world;
  }
  if (const std::optional<WorldDamage> damage =
          StoredWorldChecker(library, index.header(), CheckDepth::sizes).find_run_damage(row.id)) {
    throw_damage_error(library, index.header(), row.id, *damage);
  }
  driver::StoredWorld world = driver::open_world(get_run_directory(library, row.id));
  // The farm cleared `formats` for this run, so that it wrote only world.h5.
  world.summary.settings.set("formats", library_settings.get_string("formats"));
  return world;
}

std::vector<std::string> get_numeric_columns(const fs::path& library) {
  std::vector<std::string> names;
  for (const Column& column : LibraryHeader::read(library).get_columns()) {
    if (column.name == "digest") break;
    if (!column.is_text) names.push_back(column.name);
  }
  return names;
}

std::int64_t count_worlds(const fs::path& library, const Query& query) {
  return LibraryIndex(library).count_matches(query);
}

QueryResult find_worlds(const fs::path& library, const Query& query) {
  LibraryIndex index(library);
  QueryResult result;
  for (const Column& column : index.header().get_columns())
    result.column_names.push_back(column.name);
  index.for_each_match(query, [&](std::int64_t id) {
    result.rows.push_back(index.header().get_row_values(index.get_row(id)));
  });
  return result;
}

std::string read_thumbnail(const fs::path& library, std::int64_t id) {
  LibraryIndex index = open_for_lookups(library);
  const Row row = select_row(library, index, {.id = id});
  return load_world_record(library, index.header(), row).thumbnail;
}

std::string get_progress_token(const fs::path& library) {
  const std::int64_t row_bytes = sum_shard_sizes(list_row_shards(library));
  std::string token = row_bytes == 0 ? "" : std::to_string(row_bytes);
  const fs::path runs_directory = library / runs_directory_name;
  if (!fs::exists(runs_directory)) return token;
  std::set<fs::path> unfinished_runs;
  for (const fs::directory_entry& run : fs::directory_iterator(runs_directory)) {
    if (fs::exists(driver::RunDirectory{run}.checkpoint_path())) unfinished_runs.insert(run);
  }
  for (const fs::path& run : unfinished_runs) {
    try {
      token += std::format(" {}", driver::get_saved_progress_token({run}));
    } catch (const std::runtime_error&) {
      // Ignored: another array task removed the directory after it was listed.
    }
  }
  return token;
}

std::string render_contact_sheet(const fs::path& library, const Query& query) {
  if (query.limit < 0 || query.limit > max_contact_sheet_worlds) {
    throw UsageError(std::format("--limit {} is out of range for a contact sheet; use 0 to {}",
                                 query.limit, max_contact_sheet_worlds));
  }
  LibraryIndex index(library);
  const LibraryHeader& header = index.header();
  std::vector<render::CaptionedImage> thumbnails;
  index.for_each_match(query, [&](std::int64_t id) {
    const Row row = index.get_row(id);
    if (row.status == WorldStatus::failed) return;
    thumbnails.push_back({render::decode_png(load_world_record(library, header, row).thumbnail),
                          format_caption(header, id)});
  });
  return thumbnails.empty() ? "" : render::encode_png(render::draw_contact_sheet(thumbnails));
}

}  // namespace worldfarm::catalog
