#include "router.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <limits>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "library_search.hpp"
#include "run_progress.hpp"
#include "settings_form.hpp"
#include "world_label.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::embedded {
/// The contents of a file of src/web/page/ or of Leaflet; empty if there is no such file.
/// src/web/CMakeLists.txt generates the definition.
std::string_view find_page_file(std::string_view filename);
}  // namespace worldfarm::embedded

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t max_int64 = std::numeric_limits<std::int64_t>::max();
constexpr int history_page_size = 50;
constexpr int max_concurrent_renders = 8;
constexpr int max_concurrent_searches = 2;
constexpr int max_concurrent_exports = 2;
constexpr int max_waiting_exports = 20;
/// Indexed by JobState.
constexpr std::array<std::string_view, 6> job_state_names{"queued", "running",  "finishing",
                                                          "done",   "canceled", "failed"};

/// `route` is a method and a path in which `*` matches any one segment: "GET api/jobs/*/preview".
bool matches_route(const Request& request, std::string_view route) {
  const auto pop_token = [&] {
    const std::string_view token = route.substr(0, route.find_first_of(" /"));
    route.remove_prefix(std::min(route.size(), token.size() + 1));
    return token;
  };
  if (pop_token() != request.method) return false;
  for (const std::string& segment : request.path_segments) {
    const std::string_view expected = pop_token();
    if (expected != "*" && expected != segment) return false;
  }
  return route.empty();
}

std::int64_t parse_id(const std::string& segment) {
  return parse_bounded_integer("id", segment, 0, max_int64);
}

Response make_page_file_response(const std::string& filename) {
  static const std::map<std::string, std::string> content_types{
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  const std::string_view contents = embedded::find_page_file(filename);
  if (contents.empty()) {
    throw HttpError(HttpStatus::not_found, std::format("the page has no file {}", filename));
  }
  return {.content_type = content_types.at(fs::path(filename).extension()),
          .cache_policy = CachePolicy::cacheable,
          .body = std::string(contents)};
}

Json serialize(const Job& job) {
  const WorldLabel label(job.settings);
  return {{"id", job.id},
          {"state", job_state_names.at(std::size_t(job.state))},
          {"name", label.name},
          {"seed", label.format_seed()},
          {"round", job.round},
          {"round_count", job.round_count},
          {"fraction_done", job.fraction_done},
          {"remaining_seconds", job.remaining_seconds},
          {"preview_count", job.preview_count},
          {"map_id", job.map_id},
          {"error", job.error}};
}

Json serialize(const MapRecord& record) {
  return {{"id", record.id},
          {"creation_time_s", std::chrono::system_clock::to_time_t(record.creation_time)},
          {"name", record.name},
          {"seed", record.seed},
          {"size", record.size},
          {"digest", record.digest},
          {"is_kept", record.is_kept},
          {"manifest", record.manifest}};
}

template <class Item>
Response make_list_response(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(serialize(item));
  return make_json_response(list);
}

/// Validates the form as a job submission would, without starting a job.
Response validate_form(const Request& request) {
  const Settings form_settings = parse_form_settings(request.parse_form_fields());
  const Settings resolved = resolve_form_settings(form_settings);
  check_job_limits(resolved);
  return make_json_response(describe_effective_settings(form_settings, resolved));
}

}  // namespace

Router::Router(const ServerOptions& options)
    : served_path_(options.path),
      carousel_(fs::absolute(options.carousel_directory)),
      render_semaphore_(std::min(get_processor_count(), max_concurrent_renders)),
      thumbnail_semaphore_(std::min(get_processor_count(), max_concurrent_renders)),
      search_semaphore_(max_concurrent_searches),
      export_semaphore_(max_concurrent_exports, max_waiting_exports) {}

Response Router::handle_request(const Request& request) {
  std::optional<Response> response = route_page_request(request);
  if (!response) response = route_job_request(request);
  if (!response) response = route_carousel_request(request);
  if (!response) response = route_world_request(request);
  if (!response) response = route_served_path_request(request);
  if (response) return std::move(*response);
  throw HttpError(HttpStatus::not_found, std::format("no route matches {} {}", request.method,
                                                     text::join(request.path_segments, "/")));
}

std::optional<Response> Router::route_page_request(const Request& request) const {
  if (matches_route(request, "GET")) return make_page_file_response("index.html");
  if (matches_route(request, "GET *")) return make_page_file_response(request.path_segments[0]);
  if (matches_route(request, "GET api/config")) {
    return make_json_response({{"version", get_program_version()},
                               {"keys", describe_form_keys()},
                               {"presets", describe_presets()},
                               {"formats", describe_download_formats()},
                               {"themes", describe_themes()},
                               {"served_path", served_path_.describe()},
                               {"max_upload_bytes", max_upload_bytes},
                               {"carousel_capacity", carousel_capacity},
                               {"history_page_size", history_page_size}});
  }
  if (matches_route(request, "POST api/settings/validate")) return validate_form(request);
  if (matches_route(request, "POST api/settings/import")) {
    return make_json_response(import_settings(request.body));
  }
  return std::nullopt;
}

std::optional<Response> Router::route_job_request(const Request& request) {
  const std::vector<std::string>& segments = request.path_segments;
  if (matches_route(request, "GET api/jobs")) return make_list_response(job_queue_.list_jobs());
  if (matches_route(request, "POST api/jobs")) {
    const Settings resolved =
        resolve_form_settings(parse_form_settings(request.parse_form_fields()));
    return make_json_response(serialize(job_queue_.submit_job(resolved)));
  }
  if (matches_route(request, "POST api/jobs/*/cancel")) {
    return make_json_response(serialize(job_queue_.cancel_job(parse_id(segments[2]))));
  }
  if (matches_route(request, "GET api/jobs/*/preview")) {
    const Job job = job_queue_.get_job(parse_id(segments[2]));
    if (!job.preview_png) {
      throw HttpError(HttpStatus::not_found, std::format("job {} has no preview yet", job.id));
    }
    return make_png_response(*job.preview_png, CachePolicy::no_store);
  }
  return std::nullopt;
}

std::optional<Response> Router::route_carousel_request(const Request& request) {
  const std::vector<std::string>& segments = request.path_segments;
  if (matches_route(request, "GET api/maps")) {
    viewer_cache_.close_deleted_worlds();
    return make_list_response(carousel_.evict_and_list_maps());
  }
  if (matches_route(request, "POST api/maps/*/keep") ||
      matches_route(request, "POST api/maps/*/release")) {
    carousel_.set_kept(segments[2], segments[3] == "keep");
    return make_list_response(carousel_.evict_and_list_maps());
  }
  if (matches_route(request, "GET api/maps/*/thumbnail")) {
    return Response{.content_type = "image/png",
                    .cache_policy = CachePolicy::cacheable,
                    .body_file = carousel_.get_thumbnail_path(segments[2])};
  }
  if (matches_route(request, "GET api/history")) {
    const std::int64_t offset = request.get_integer_parameter("offset", 0, max_int64);
    return make_list_response(carousel_.list_history(offset, history_page_size));
  }
  return std::nullopt;
}

std::optional<Response> Router::route_world_request(const Request& request) {
  const std::vector<std::string>& segments = request.path_segments;
  const auto get_viewer = [&] {
    return viewer_cache_.get_or_open(locate_world(segments[2], segments[3]));
  };
  if (matches_route(request, "GET api/worlds/*/*")) return get_viewer()->get_metadata();
  if (matches_route(request, "GET api/worlds/*/*/cell")) return get_viewer()->sample_cell(request);
  if (matches_route(request, "GET api/worlds/*/*/places")) return get_viewer()->get_places();
  if (matches_route(request, "GET api/worlds/*/*/starts")) {
    return get_viewer()->get_start_positions();
  }
  // A world is opened before a permit is acquired, so that a slow open blocks no other world.
  if (matches_route(request, "GET api/worlds/*/*/image")) {
    const auto viewer = get_viewer();
    return render_semaphore_.run_with_permit([&] { return viewer->render_image(request); });
  }
  if (matches_route(request, "POST api/worlds/*/*/downloads")) {
    const auto viewer = get_viewer();
    return export_semaphore_.run_with_permit(
        [&] { return download_store_.create_download(*viewer, request.parse_form_fields()); });
  }
  if (matches_route(request, "GET api/downloads/*")) {
    return download_store_.get_download(parse_id(segments[2]));
  }
  return std::nullopt;
}

std::optional<Response> Router::route_served_path_request(const Request& request) {
  const auto get_library = [&] { return served_path_.get_path(ServedPath::Kind::library); };
  const auto get_run_directory = [&] { return served_path_.get_path(ServedPath::Kind::run); };
  if (matches_route(request, "GET api/library/columns")) {
    return make_json_response(catalog::get_numeric_columns(get_library()));
  }
  if (matches_route(request, "GET api/library/worlds")) {
    return search_semaphore_.run_with_permit(
        [&] { return make_json_response(search_library(get_library(), request)); });
  }
  if (matches_route(request, "GET api/library/worlds/*/thumbnail")) {
    const std::int64_t id = parse_id(request.path_segments[3]);
    return thumbnail_semaphore_.run_with_permit([&] {
      return make_png_response(catalog::read_thumbnail(get_library(), id), CachePolicy::cacheable);
    });
  }
  if (matches_route(request, "GET api/run")) {
    return make_json_response(read_run_progress(get_run_directory()));
  }
  if (matches_route(request, "GET api/run/preview")) {
    return make_png_response(read_run_preview(get_run_directory()), CachePolicy::no_store);
  }
  return std::nullopt;
}

WorldLocator Router::locate_world(const std::string& source, const std::string& id) const {
  if (source == "map") return carousel_.locate_world(id);
  if (source == "library") return served_path_.locate_library_world(parse_id(id));
  if (source == "served") return served_path_.locate_world();
  throw HttpError(HttpStatus::not_found,
                  std::format("world source {} is unknown; use map, library or served", source));
}

}  // namespace worldfarm::web
