#include "served_path.hpp"

#include <array>
#include <cstddef>
#include <format>
#include <string_view>

#include <nlohmann/json.hpp>

#include "worldfarm/catalog/library.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

std::string_view get_kind_name(ServedPath::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"none", "world", "run", "library"};
  return names.at(std::size_t(kind));
}

}  // namespace

ServedPath::ServedPath(const fs::path& path) {
  if (path.empty()) return;
  if (!fs::exists(path)) {
    throw UsageError(std::format("{} does not exist; give a run directory, a world or a library",
                                 path.string()));
  }
  path_ = fs::canonical(path);
  if (detect_kind() == Kind::world) driver::open_world(path_);  // to fail at startup
}

Json ServedPath::describe() const {
  const Kind kind = detect_kind();
  const bool has_world =
      kind == Kind::world || (kind == Kind::run && fs::exists(path_ / "world.h5"));
  return {
      {"kind", get_kind_name(kind)}, {"name", path_.filename().string()}, {"has_world", has_world}};
}

const fs::path& ServedPath::get_path(Kind expected_kind) const {
  if (detect_kind() != expected_kind) {
    throw HttpError(
        HttpStatus::not_found,
        std::format("no {0} is being served; start `worldfarm serve` with the {0}'s path",
                    get_kind_name(expected_kind)));
  }
  return path_;
}

WorldLocator ServedPath::locate_world() const {
  const fs::path file = detect_kind() == Kind::run ? path_ / "world.h5" : get_path(Kind::world);
  if (!fs::exists(file)) {
    throw HttpError(HttpStatus::not_found, "the run has not written world.h5 yet");
  }
  return {.path = path_,
          .creation_time = std::chrono::file_clock::to_sys(fs::last_write_time(file))};
}

WorldLocator ServedPath::locate_library_world(std::int64_t id) const {
  // A library stores no time per world, and its directory's mtime changes while a farm runs.
  return {
      .path = get_path(Kind::library), .library_world_id = id, .creation_time = server_start_time_};
}

ServedPath::Kind ServedPath::detect_kind() const {
  if (path_.empty()) return Kind::none;
  if (!fs::is_directory(path_)) return Kind::world;
  return catalog::is_library(path_) ? Kind::library : Kind::run;
}

}  // namespace worldfarm::web
