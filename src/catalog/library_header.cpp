#include "worldfarm/catalog/library_header.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <string_view>

#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_variant_count = 10'000;
constexpr std::uintmax_t max_header_bytes = 64 << 20;

bool is_numeric(const Key& key) {
  return key.type == ValueType::integer || key.type == ValueType::real ||
         key.type == ValueType::percent;
}

Value parse_swept_value(const Key& key, const std::string& normalized) {
  if (key.type == ValueType::flag) return parse_bool(normalized) ? 1.0 : 0.0;
  if (is_numeric(key)) return parse_real(normalized);
  return normalized;
}

Column make_swept_column(const Key& key, const std::vector<std::string>& statistic_names) {
  std::string name = key.name;
  std::ranges::replace_if(name, [](char c) { return c == '.' || c == '-'; }, '_');
  if (std::ranges::contains(statistic_names, name)) name += "_setting";
  return {name, !is_numeric(key) && key.type != ValueType::flag};
}

std::size_t count_variants(const Settings& settings) {
  std::size_t count = 1;
  for (const auto& [name, values] : settings.sweep) {
    count *= values.size();
    if (count == 0 || count > max_variant_count) {
      throw UsageError(std::format(
          "sweeping {} gives {} combinations, but 1 to {} are allowed; use fewer values", name,
          count, max_variant_count));
    }
  }
  return count;
}

/// Variants are numbered in row-major order over the swept keys: the last key varies fastest.
Variant make_variant(const Settings& base, std::size_t index, std::size_t variant_count,
                     int model) {
  Variant variant;
  Settings settings = base;
  settings.sweep.clear();
  std::size_t stride = variant_count;
  for (const auto& [name, values] : base.sweep) {
    stride /= values.size();
    settings.set(name, values[index / stride % values.size()]);
    variant.swept_values.push_back(parse_swept_value(find_key(name), settings.get_string(name)));
  }
  settings = settings.resolved();
  settings.set("model", std::to_string(model));
  settings.unset("seed");
  variant.manifest = settings.to_manifest(PathStyle::absolute);
  return variant;
}

/// Creates `directory` and its missing ancestors, and syncs their entries.
void create_directories_durably(const fs::path& directory) {
  if (path_exists(directory)) return;
  create_directories_durably(directory.parent_path());
  fs::create_directory(directory);
  sync_path(directory.parent_path());
}

/// Returns false if the file system has no hard links. An existing `target` is left as it is.
bool try_link(const fs::path& source, const fs::path& target) {
  return retry_io([&] {
    if (link(source.c_str(), target.c_str()) == 0 || errno == EEXIST) return true;
    if (errno != EPERM && errno != ENOTSUP && errno != ENOSYS)
      throw_file_error("write", target, errno);
    return false;
  });
}

}  // namespace

const Key* find_differing_key(const Settings& first, const Settings& second) {
  for (const Key& key : get_all_keys()) {
    if (key.type != ValueType::path && first.get_string(key.name) != second.get_string(key.name))
      return &key;
  }
  return nullptr;
}

LibraryHeader LibraryHeader::from_settings(const Settings& settings, int model) {
  LibraryHeader header;
  header.model = model;
  header.statistic_names = driver::get_summary_statistic_names();
  for (const auto& [name, values] : settings.sweep)
    header.swept_columns.push_back(make_swept_column(find_key(name), header.statistic_names));
  const std::size_t count = count_variants(settings);
  for (std::size_t index = 0; index < count; ++index)
    header.variants.push_back(make_variant(settings, index, count, model));
  header.identity = {header.compute_settings_id(), std::set<std::string>{}};
  return header;
}

fs::path LibraryHeader::get_path(const fs::path& library) { return library / "library.json"; }

LibraryHeader LibraryHeader::read(const fs::path& library) {
  const fs::path path = get_path(library);
  if (!path_exists(path)) {
    throw UsageError(library.string() +
                     " is not a seed library; give the output directory of worldfarm farm");
  }
  // Each attempt opens the file again, in case another task has just replaced it.
  return from_json(retry_io([&] { return read_file(path, max_header_bytes); }), path);
}

void LibraryHeader::initialize_library(const fs::path& library) const {
  const fs::path path = get_path(library);
  driver::check_directory_writable(library);
  if (!path_exists(path)) {
    create_directories_durably(fs::absolute(library));
    write_atomically(path, [&](const fs::path& temporary) {
      write_file(temporary, to_json());
      sync_path(temporary);
      // Unlike rename(), link() never replaces the header of a concurrently started farm. On a
      // file system without hard links, the rename in write_atomically is the fallback.
      if (try_link(temporary, path)) fs::remove(temporary);
    });
  }
  // No shard may reach the disk before the header, which a killed farm may not have synced.
  sync_path(library);
  check_compatible(read(library), library);
}

bool LibraryHeader::can_be_extended() const {
  for (std::int64_t id = 0; id < variant_count(); ++id) {
    if (model < get_oldest_equivalent_model(get_settings(id))) return false;
  }
  return model <= model_version;
}

void LibraryHeader::check_same_release(const LibraryHeader& stored, const fs::path& library) const {
  if (stored.model != model || stored.statistic_names != statistic_names) {
    throw UsageError(
        std::format("{} was created by another release (model {}; this is model {}), whose worlds "
                    "or statistics differ; choose another --out",
                    library.string(), stored.model, model));
  }
}

void LibraryHeader::check_compatible(const LibraryHeader& stored, const fs::path& library) const {
  check_same_release(stored, library);
  constexpr std::string_view hint =
      "omit the settings to use the library's own, or choose another --out";
  if (!std::ranges::equal(swept_columns, stored.swept_columns, {}, &Column::name, &Column::name) ||
      !std::ranges::equal(variants, stored.variants, {}, &Variant::swept_values,
                          &Variant::swept_values)) {
    throw UsageError(std::format("{} was created with another sweep; {}", library.string(), hint));
  }
  for (std::int64_t id = 0; id < variant_count(); ++id) {
    if (variants[id].manifest == stored.variants[id].manifest) continue;
    const Settings requested = get_settings(id), existing = stored.get_settings(id);
    if (const Key* key = find_differing_key(requested, existing)) {
      throw UsageError(std::format("{} was created with {} = {}, not {}; {}", library.string(),
                                   key->name, existing.get_string(key->name),
                                   requested.get_string(key->name), hint));
    }
  }
}

Settings LibraryHeader::get_settings(std::int64_t id) const {
  Settings settings =
      Settings::from_manifest(variants[get_variant_index(id)].manifest, "the library's settings");
  settings.set("seed", std::to_string(get_seed(id)));
  return settings;
}

std::vector<Column> LibraryHeader::get_columns() const {
  std::vector<Column> columns{{"id"}, {"seed"}};
  columns.append_range(swept_columns);
  for (const std::string& name : statistic_names) columns.push_back({name});
  columns.insert(columns.end(), {{"digest", true}, {"kept"}, {"stored"}, {"error", true}});
  return columns;
}

std::vector<Value> LibraryHeader::get_row_values(const Row& row) const {
  const bool is_failed = row.status == WorldStatus::failed;
  std::vector<Value> values{row.id, get_seed(row.id)};
  values.append_range(variants[get_variant_index(row.id)].swept_values);
  for (std::size_t index = 0; index < statistic_count(); ++index)
    values.push_back(is_failed ? Value() : Value(row.statistics[index]));
  values.push_back(is_failed ? Value() : Value(row.digest));
  values.emplace_back(row.status >= WorldStatus::kept ? 1.0 : 0.0);
  values.emplace_back(row.status == WorldStatus::stored ? 1.0 : 0.0);
  values.push_back(is_failed ? Value(row.error) : Value());
  return values;
}

}  // namespace worldfarm::catalog
