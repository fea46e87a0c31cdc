#include "carousel.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <format>
#include <optional>
#include <system_error>
#include <utility>

#include <nlohmann/json.hpp>

#include "http_message.hpp"
#include "world_label.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;
using std::chrono::system_clock;

constexpr const char* record_filename = "carousel.json";
constexpr const char* world_filename = "world.h5";
constexpr const char* manifest_filename = "manifest.toml";
constexpr const char* thumbnail_filename = "thumbnail.png";
constexpr const char* kept_marker_filename = "kept";
constexpr std::uintmax_t max_record_bytes = 1 << 20;
constexpr std::size_t max_map_id_length = 64;

/// Excludes other threads and other servers, so that no map is evicted while it is marked as kept.
class ExclusiveFileLock {
 public:
  explicit ExclusiveFileLock(const fs::path& path)
      : fd_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
    ::flock(fd_, LOCK_EX);  // errors are ignored, to support file systems without locks
  }
  ~ExclusiveFileLock() { ::close(fd_); }
  ExclusiveFileLock(const ExclusiveFileLock&) = delete;
  ExclusiveFileLock& operator=(const ExclusiveFileLock&) = delete;

 private:
  int fd_;
};

bool is_valid_map_id(const std::string& id) {
  return !id.empty() && id.size() <= max_map_id_length &&
         id.find_first_not_of("0123456789-") == std::string::npos;
}

void write_record(const fs::path& path, const MapRecord& record) {
  const auto creation_time_ms =
      duration_cast<milliseconds>(record.creation_time.time_since_epoch());
  const Json json{{"id", record.id},
                  {"made_ms", creation_time_ms.count()},
                  {"name", record.name},
                  {"seed", record.seed},
                  {"size", record.size},
                  {"digest", record.digest},
                  {"manifest", record.manifest}};
  write_atomically(path, json.dump(1));
}

/// Returns nothing unless the file is a valid record of `id`. So a user's copy of a map directory
/// under another name is never listed or evicted.
std::optional<MapRecord> read_record(const fs::path& path, const std::string& id) {
  if (!is_valid_map_id(id)) return std::nullopt;
  try {
    const Json json = Json::parse(read_file(path, max_record_bytes));
    if (json.at("id") != id) return std::nullopt;
    return MapRecord{
        .id = id,
        .creation_time = TimePoint(milliseconds(json.at("made_ms").get<std::int64_t>())),
        .name = json.at("name"),
        .seed = json.at("seed"),
        .size = json.at("size"),
        .digest = json.at("digest"),
        .manifest = json.at("manifest")};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::optional<MapRecord> read_map_record(const fs::path& maps_directory, const std::string& id) {
  const fs::path directory = maps_directory / id;
  auto record = read_record(directory / record_filename, id);
  if (!record || fs::is_symlink(directory)) return std::nullopt;
  record->is_kept = fs::exists(directory / kept_marker_filename);
  return record;
}

}  // namespace

Carousel::Carousel(const fs::path& directory)
    : maps_directory_(directory / "maps"),
      history_directory_(directory / "history"),
      lock_path_(directory / "carousel.lock") {
  for (const fs::path& subdirectory : {maps_directory_, history_directory_}) {
    std::error_code error;
    if (fs::create_directories(subdirectory, error)) {
      fs::permissions(subdirectory, fs::perms::owner_all, error);
    }
    if (!error && ::access(subdirectory.c_str(), W_OK) != 0) {
      error.assign(errno, std::system_category());
    }
    if (error) {
      throw UsageError(
          std::format("cannot store maps in {}: {}; choose another directory with --maps",
                      directory.string(), error.message()));
    }
  }
  evict_and_list_maps();
}

std::string Carousel::add_map(const driver::WorldSummary& summary, const std::string& thumbnail_png,
                              const std::function<void(const fs::path&)>& write_world) const {
  const TimePoint now = system_clock::now();
  const WorldLabel label(summary.settings);
  const MapRecord record{
      .id = create_map_directory(format_timestamp(now) + "-" + label.format_seed()),
      .creation_time = now,
      .name = label.name,
      .seed = label.format_seed(),
      .size = label.size,
      .digest = summary.digest,
      .manifest = summary.settings.to_manifest()};
  // The record is written first and world.h5 last. So an incomplete map is never listed, but it is
  // recognized as the carousel's, and expires after `map_lifetime`.
  const fs::path directory = maps_directory_ / record.id;
  write_record(directory / record_filename, record);
  write_file(directory / manifest_filename, record.manifest);
  write_file(directory / thumbnail_filename, thumbnail_png);
  write_atomically(directory / world_filename, write_world);
  evict_and_list_maps();
  return record.id;
}

std::vector<MapRecord> Carousel::evict_and_list_maps() const {
  const ExclusiveFileLock lock(lock_path_);
  std::vector<MapRecord> records;
  for (const auto& entry : fs::directory_iterator(maps_directory_)) {
    if (auto record = read_map_record(maps_directory_, entry.path().filename())) {
      records.push_back(std::move(*record));
    }
  }
  std::ranges::sort(records, std::greater{}, &MapRecord::creation_time);

  const TimePoint expiry_cutoff = system_clock::now() - map_lifetime;
  std::size_t evictable_count = 0;
  std::vector<MapRecord> remaining;
  for (MapRecord& record : records) {
    const bool is_complete = fs::exists(maps_directory_ / record.id / world_filename);
    if (is_complete && !record.is_kept) ++evictable_count;
    const bool is_expired = record.creation_time < expiry_cutoff;
    const bool is_over_capacity = is_complete && evictable_count > carousel_capacity;
    if (!record.is_kept && (is_expired || is_over_capacity)) {
      evict_map(record.id);
    } else if (is_complete) {
      remaining.push_back(std::move(record));
    }
  }
  return remaining;
}

std::vector<MapRecord> Carousel::list_history(std::size_t offset, std::size_t max_count) const {
  std::vector<std::string> ids;
  for (const auto& entry : fs::directory_iterator(history_directory_)) {
    if (is_valid_map_id(entry.path().stem())) ids.push_back(entry.path().stem());
  }
  std::ranges::sort(ids, std::greater{});
  std::vector<MapRecord> records;
  for (std::size_t i = offset; i < ids.size() && records.size() < max_count; ++i) {
    if (auto record = read_record(get_history_path(ids[i]), ids[i])) {
      records.push_back(std::move(*record));
    }
  }
  return records;
}

void Carousel::set_kept(const std::string& id, bool is_kept) const {
  const ExclusiveFileLock lock(lock_path_);
  const fs::path marker = maps_directory_ / get_record(id).id / kept_marker_filename;
  if (is_kept) {
    write_atomically(marker, "While this file is here, the carousel keeps this map.\n");
  } else {
    fs::remove(marker);
  }
}

WorldLocator Carousel::locate_world(const std::string& id) const {
  const MapRecord record = get_record(id);
  return {.path = maps_directory_ / record.id / world_filename,
          .creation_time = record.creation_time};
}

fs::path Carousel::get_thumbnail_path(const std::string& id) const {
  return maps_directory_ / get_record(id).id / thumbnail_filename;
}

MapRecord Carousel::get_record(const std::string& id) const {
  if (auto record = read_map_record(maps_directory_, id)) return std::move(*record);
  throw HttpError(
      HttpStatus::not_found,
      std::format("map {} is not in the carousel; if it expired, regenerate it from History", id));
}

std::string Carousel::create_map_directory(const std::string& base_id) const {
  std::string id = base_id;
  for (int suffix = 2;
       fs::exists(get_history_path(id)) || !fs::create_directory(maps_directory_ / id); ++suffix) {
    id = std::format("{}-{}", base_id, suffix);
  }
  return id;
}

fs::path Carousel::get_history_path(const std::string& id) const {
  return history_directory_ / (id + ".json");
}

void Carousel::evict_map(const std::string& id) const {
  const fs::path directory = maps_directory_ / id;
  for (const char* filename : {world_filename, manifest_filename, thumbnail_filename}) {
    fs::remove(directory / filename);
  }
  fs::rename(directory / record_filename, get_history_path(id));
  std::error_code ignored;  // the directory remains if the user has put files in it
  fs::remove(directory, ignored);
}

}  // namespace worldfarm::web
