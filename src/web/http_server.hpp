// The only interface to cpp-httplib: a loopback server that checks token, Host and Origin.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "http_message.hpp"

namespace worldfarm::web {

/// Serves from its own threads between construction and destruction.
class HttpServer {
 public:
  /// Called concurrently, and only for requests that pass the access checks.
  using Handler = std::function<Response(const Request&)>;

  /// `port` is as in ServerOptions. Throws a UsageError if it cannot be bound.
  HttpServer(std::optional<int> port, const Handler& handler);
  /// Waits for the requests in progress.
  ~HttpServer();

  int port() const;
  /// The URL of the page, including the token.
  std::string get_url() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace worldfarm::web
