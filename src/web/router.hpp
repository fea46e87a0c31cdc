// Owns the server's state, and maps each URL to the code that handles it.
#pragma once

#include <optional>
#include <string>

#include "carousel.hpp"
#include "download_store.hpp"
#include "http_message.hpp"
#include "job_queue.hpp"
#include "semaphore.hpp"
#include "served_path.hpp"
#include "viewer_cache.hpp"
#include "world_locator.hpp"
#include "worldfarm/web/server.hpp"

namespace worldfarm::web {

class Router {
 public:
  explicit Router(const ServerOptions& options);

  /// Thread-safe. Throws an HttpError (404) if no route matches.
  Response handle_request(const Request& request);

 private:
  /// Each returns nothing if none of its routes matches.
  std::optional<Response> route_page_request(const Request& request) const;
  std::optional<Response> route_job_request(const Request& request);
  std::optional<Response> route_carousel_request(const Request& request);
  std::optional<Response> route_world_request(const Request& request);
  std::optional<Response> route_served_path_request(const Request& request);

  /// `source` is map, library or served.
  WorldLocator locate_world(const std::string& source, const std::string& id) const;

  ServedPath served_path_;
  Carousel carousel_;
  JobQueue job_queue_{carousel_};
  ViewerCache viewer_cache_;
  DownloadStore download_store_;
  Semaphore render_semaphore_;
  /// A library that stores only statistics regenerates a world for its thumbnail. With a separate
  /// semaphore, map tiles never wait for that.
  Semaphore thumbnail_semaphore_;
  Semaphore search_semaphore_;
  Semaphore export_semaphore_;
};

}  // namespace worldfarm::web
