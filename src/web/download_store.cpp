#include "download_store.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include "settings_form.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/freeciv_options.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"
#include "zip_archive.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_retained_download_count = 8;
/// Only its cell count is limiting, not its width or height.
constexpr Size max_export_size{8192, 4096};

Settings override_output_settings(Settings settings, const FormFields& overrides) {
  for (const auto& [name, value] : overrides) {
    if (find_key(name).scope != Scope::output) {
      throw UsageError(
          std::format("{} is not an output setting; generate another world to change it", name));
    }
  }
  settings.merge(parse_form_settings(overrides));
  return settings;
}

/// `world.sav` becomes STEM.sav, and `map.png` becomes STEM-map.png.
std::string make_download_filename(const std::string& stem, const std::string& output_filename) {
  constexpr std::string_view default_prefix = "world.";
  return output_filename.starts_with(default_prefix)
             ? stem + "." + output_filename.substr(default_prefix.size())
             : stem + "-" + output_filename;
}

Download export_world_file(const WorldViewer& viewer) {
  Download download;
  download.filename = viewer.make_filename_stem() + ".h5";
  if (const auto& file_image = viewer.world().file_image) {
    download.path = download.directory->path() / "world.h5";
    write_file(download.path, *file_image);
  } else {
    download.path = viewer.get_world_file_path();
    if (download.path.empty())
      throw UsageError("this world has no world.h5; choose another format");
  }
  return download;
}

Download export_manifest(const WorldViewer& viewer, const Settings& settings) {
  Download download;
  download.filename = viewer.make_filename_stem() + ".toml";
  download.path = download.directory->path() / "manifest.toml";
  write_file(download.path, settings.to_manifest());
  return download;
}

/// A format that writes a directory is delivered as a ZIP archive.
Download export_format(const WorldViewer& viewer, const Settings& settings,
                       const formats::Format& format) {
  const WorldView& view = *viewer.world().view;
  if (view.grid().cell_count() > max_export_size.cell_count()) {
    throw UsageError(std::format(
        "size = {} exceeds the server's export limit of {} cells; use `worldfarm export`",
        format_size({view.grid().width, view.grid().height}), format_size(max_export_size)));
  }
  check_freeciv_settings(settings);

  Download download;
  const std::string output_filename = format.get_filename(settings);
  download.filename = make_download_filename(viewer.make_filename_stem(), output_filename);
  download.path = download.directory->path() / output_filename;
  format.save({view, settings, download.path,
               [&](const std::string& note) { download.notes.push_back(note); }});
  if (!fs::exists(download.path)) {
    throw UsageError(download.notes.empty()
                         ? std::format("format {} has no output for this world", format.name)
                         : download.notes.back());
  }
  if (fs::is_directory(download.path)) {
    const fs::path output_directory =
        std::exchange(download.path, download.directory->path() / "archive.zip");
    write_zip_archive(download.path, output_directory, download.filename);
    fs::remove_all(output_directory);
    download.filename += ".zip";
  }
  return download;
}

Download export_download(const WorldViewer& viewer, const Settings& settings,
                         const std::string& format_name) {
  if (format_name == "world") return export_world_file(viewer);
  if (format_name == "manifest") return export_manifest(viewer, settings);
  return export_format(viewer, settings, formats::format_named(format_name));
}

}  // namespace

Response DownloadStore::create_download(const WorldViewer& viewer, FormFields fields) {
  const std::string format_name = fields["format"];
  fields.erase("format");
  const Settings settings = override_output_settings(viewer.world().summary.settings, fields);
  Download download = export_download(viewer, settings, format_name);

  const std::scoped_lock lock(mutex_);
  download.id = ++last_id_;
  if (downloads_.size() == max_retained_download_count) downloads_.pop_front();
  const Download& stored = downloads_.emplace_back(std::move(download));
  return make_json_response(
      {{"id", stored.id}, {"filename", stored.filename}, {"notes", stored.notes}});
}

Response DownloadStore::get_download(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto download = std::ranges::find(downloads_, id, &Download::id);
  if (download == downloads_.end()) {
    throw HttpError(HttpStatus::not_found,
                    std::format("download {} does not exist or has expired; request it again", id));
  }
  return {.content_type = "application/octet-stream",
          .body_file = download->path,
          .download_filename = download->filename};
}

Json describe_download_formats() {
  Json json = Json::array();
  for (const formats::Format& format : formats::get_writable_formats()) {
    json.push_back({{"name", format.name}, {"help", format.help}});
  }
  json.push_back({{"name", "manifest"}, {"help", "The settings that reproduce this world"}});
  json.push_back(
      {{"name", "world"}, {"help", "world.h5: every layer, for h5py, xarray or worldfarm"}});
  return json;
}

}  // namespace worldfarm::web
