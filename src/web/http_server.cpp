#include "http_server.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <format>
#include <fstream>
#include <future>
#include <random>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include <httplib.h>

#include "worldfarm/execution/threads.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/web/server.hpp"

namespace worldfarm::web {
namespace {

constexpr const char* loopback_address = "127.0.0.1";
/// Each open connection occupies a thread, and a browser opens six connections.
constexpr int connection_thread_count = 128;
constexpr int max_requests_per_connection = 1000;
constexpr int keep_alive_timeout_s = 2;
constexpr int write_timeout_s = 60;
constexpr std::size_t file_chunk_bytes = std::size_t{256} << 10;

/// 128 random bits in hexadecimal. The token is the first segment of every URL path. It is not a
/// cookie, because a browser sends cookies to every port of a host, including other users' servers.
std::string generate_token() {
  std::random_device entropy("/dev/urandom");
  return std::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

bool is_equal_in_constant_time(std::string_view candidate, std::string_view secret) {
  if (candidate.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= candidate[i] ^ secret[i];
  return difference == 0;
}

/// Ignores the port in the Host header, because an SSH tunnel may change it.
bool is_loopback_host(std::string_view host) {
  const std::size_t last_non_digit = host.find_last_not_of("0123456789");
  if (last_non_digit != std::string_view::npos && host[last_non_digit] == ':') {
    host = host.substr(0, last_non_digit);
  }
  return host == loopback_address || host == "localhost" || host == "[::1]";
}

/// A top-level navigation, such as a link from another site, does not count.
bool is_cross_origin(const httplib::Request& request) {
  if (request.has_header("Origin") &&
      request.get_header_value("Origin") != "http://" + request.get_header_value("Host")) {
    return true;
  }
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  const bool is_navigation =
      request.method == "GET" && request.get_header_value("Sec-Fetch-Dest") == "document";
  return (site == "cross-site" || site == "same-site") && !is_navigation;
}

/// The non-empty segments of a URL path.
std::vector<std::string> split_url_path(const std::string& path) {
  std::vector<std::string> segments;
  for (const auto segment : std::views::split(path, '/')) {
    if (!segment.empty()) segments.emplace_back(segment.begin(), segment.end());
  }
  return segments;
}

/// The message for a request that fails an access check.
std::optional<std::string> find_access_error(const httplib::Request& request,
                                             const std::string& token) {
  if (!is_loopback_host(request.get_header_value("Host"))) {
    return "the Host header must be localhost, 127.0.0.1 or [::1]; from another machine, use an "
           "SSH tunnel";
  }
  if (is_cross_origin(request)) return "cross-origin requests are forbidden";
  const std::vector<std::string> segments = split_url_path(request.path);
  if (segments.empty() || !is_equal_in_constant_time(segments.front(), token)) {
    return "the token is missing or invalid; open the full URL that `worldfarm serve` printed";
  }
  return std::nullopt;
}

/// Enforces the size limit while reading: a chunked or compressed body does not declare its size.
std::string read_body(const httplib::Request& request, const httplib::ContentReader& reader) {
  if (request.is_multipart_form_data()) {
    throw UsageError("multipart/form-data is not supported; send the file as the request body");
  }
  std::string body;
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
    return body;
  }
  bool is_within_limit = true;
  const bool is_complete = reader([&](const char* bytes, std::size_t byte_count) {
    is_within_limit = body.size() + byte_count <= max_upload_bytes;
    if (is_within_limit) body.append(bytes, byte_count);
    return is_within_limit;
  });
  if (!is_within_limit) {
    throw HttpError(HttpStatus::content_too_large,
                    std::format("the upload exceeds the limit of {} MiB", max_upload_bytes >> 20));
  }
  if (!is_complete) throw UsageError("the request body is truncated");
  return body;
}

void stream_body_file(const Response& response, httplib::Response& output) {
  const auto file =
      std::make_shared<std::ifstream>(response.body_file, std::ios::binary | std::ios::ate);
  if (!*file) throw HttpError(HttpStatus::not_found, "the file no longer exists; request it again");
  output.set_content_provider(
      std::size_t(file->tellg()), response.content_type,
      [file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        std::string chunk(std::min(length, file_chunk_bytes), '\0');
        return file->seekg(std::streamoff(offset)).read(chunk.data(), std::ssize(chunk)) &&
               sink.write(chunk.data(), chunk.size());
      });
}

void write_response(const Response& response, httplib::Response& output) {
  if (response.body_file.empty()) {
    output.set_content(response.body, response.content_type);
  } else {
    stream_body_file(response, output);
  }
  output.status = std::to_underlying(response.status);
  const bool is_cacheable = response.cache_policy == CachePolicy::cacheable;
  output.set_header("Cache-Control", is_cacheable ? "private, max-age=86400" : "no-store");
  if (!response.download_filename.empty()) {
    output.set_header("Content-Disposition",
                      std::format("attachment; filename=\"{}\"", response.download_filename));
  }
}

/// Closes the connection, which cannot be reused if the request body is unread.
void write_error(HttpStatus status, const std::string& message, httplib::Response& output) {
  write_response(make_error_response(status, message), output);
  output.set_header("Connection", "close");
}

/// cpp-httplib would use Brotli's slowest level, and serve an unlimited number of byte ranges.
void disable_compression_and_ranges(const httplib::Request& request) {
  auto& mutable_request = const_cast<httplib::Request&>(request);
  mutable_request.headers.erase("Accept-Encoding");
  mutable_request.ranges.clear();
}

}  // namespace

struct HttpServer::Impl {
  explicit Impl(Handler request_handler) : handler(std::move(request_handler)) {
    configure_connections();
    install_handlers();
  }

  void configure_connections();
  void install_handlers();
  /// `requested_port` 0 selects any free port.
  bool try_bind(int requested_port);
  /// `body_reader` is null for GET and HEAD.
  void dispatch_request(const httplib::Request& input, const httplib::ContentReader* body_reader,
                        httplib::Response& output) const;

  Handler handler;
  std::string token = generate_token();
  httplib::Server server;
  int socket_fd = -1;
  int port = -1;
  std::future<bool> accept_loop;
};

void HttpServer::Impl::configure_connections() {
  server.new_task_queue = [] {
    return std::make_unique<httplib::ThreadPool>(connection_thread_count).release();
  };
  // cpp-httplib's default, SO_REUSEPORT, would let two servers bind the same port.
  server.set_socket_options([this](int new_socket_fd) {
    const int enabled = 1;
    setsockopt(new_socket_fd, SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
    socket_fd = new_socket_fd;
  });
  server.set_tcp_nodelay(true);
  server.set_keep_alive_timeout(keep_alive_timeout_s);
  server.set_keep_alive_max_count(max_requests_per_connection);
  server.set_write_timeout(write_timeout_s);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"}});
}

void HttpServer::Impl::install_handlers() {
  using HandlerResponse = httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([this](const httplib::Request& input, httplib::Response& output) {
    disable_compression_and_ranges(input);
    if (const auto error = find_access_error(input, token)) {
      write_error(HttpStatus::forbidden, *error, output);
    } else if (input.method == "POST") {
      return HandlerResponse::Unhandled;  // only a route handler receives a ContentReader
    } else if (input.method == "GET" || input.method == "HEAD") {
      dispatch_request(input, nullptr, output);
    } else {
      write_error(HttpStatus::bad_request,
                  std::format("method {} is not supported; use GET or POST", input.method), output);
    }
    return HandlerResponse::Handled;
  });
  server.Post(".*", [this](const httplib::Request& input, httplib::Response& output,
                           const httplib::ContentReader& body_reader) {
    dispatch_request(input, &body_reader, output);
  });
  // Gives a JSON body to the errors that cpp-httplib itself detects.
  server.set_error_handler(httplib::Server::HandlerWithResponse(
      [](const httplib::Request& input, httplib::Response& output) {
        if (!output.body.empty()) return HandlerResponse::Unhandled;
        disable_compression_and_ranges(input);
        write_error(HttpStatus(output.status), "the request is malformed or too long", output);
        return HandlerResponse::Handled;
      }));
}

bool HttpServer::Impl::try_bind(int requested_port) {
  if (requested_port == 0) {
    port = server.bind_to_any_port(loopback_address);
  } else if (server.bind_to_port(loopback_address, requested_port)) {
    port = requested_port;
  }
  // cpp-httplib's listen backlog is 5, and each client beyond it would wait 1 s to retransmit.
  return port > 0 && ::listen(socket_fd, SOMAXCONN) == 0;
}

void HttpServer::Impl::dispatch_request(const httplib::Request& input,
                                        const httplib::ContentReader* body_reader,
                                        httplib::Response& output) const {
  set_thread_count(1);  // requests run concurrently, so each uses one thread
  try {
    Request request{.method = body_reader ? "POST" : "GET",
                    .path_segments = split_url_path(input.path),
                    .query = {input.params.begin(), input.params.end()},
                    .body = body_reader ? read_body(input, *body_reader) : ""};
    request.path_segments.erase(request.path_segments.begin());  // the token
    if (request.path_segments.empty() && !input.path.ends_with('/')) {
      // The page's relative URLs need the trailing slash.
      output.set_redirect("/" + token + "/", std::to_underlying(HttpStatus::permanent_redirect));
      return;
    }
    write_response(handler(request), output);
  } catch (const HttpError& error) {
    write_error(error.status, error.what(), output);
  } catch (const UsageError& error) {
    write_error(HttpStatus::bad_request, error.what(), output);
  } catch (const std::exception& error) {
    write_error(HttpStatus::internal_server_error, error.what(), output);
  }
}

HttpServer::HttpServer(std::optional<int> port, const Handler& handler) {
  const auto try_port = [&](int requested_port) {
    impl_ = std::make_unique<Impl>(handler);  // an httplib::Server cannot retry a failed bind
    return impl_->try_bind(requested_port);
  };
  const bool is_bound = port ? try_port(*port) : try_port(default_port) || try_port(0);
  if (!is_bound) {
    throw UsageError(std::format("cannot listen on port {}: {}; choose another with --port",
                                 port.value_or(default_port), std::strerror(errno)));
  }
  impl_->accept_loop =
      std::async(std::launch::async, [this] { return impl_->server.listen_after_bind(); });
  // The destructor's stop() has no effect until the accept loop runs.
  while (!impl_->server.is_running() &&
         impl_->accept_loop.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
}

HttpServer::~HttpServer() {
  impl_->server.stop();
  impl_->accept_loop.wait();
}

int HttpServer::port() const { return impl_->port; }

std::string HttpServer::get_url() const {
  return std::format("http://{}:{}/{}/", loopback_address, impl_->port, impl_->token);
}

}  // namespace worldfarm::web
