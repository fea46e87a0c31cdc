// The interface of worldfarm-web.so, which the program loads for `worldfarm serve`.
#pragma once

#include <filesystem>
#include <optional>

namespace worldfarm::web {

inline constexpr int default_port = 8642;

struct ServerOptions {
  /// A run directory, a world.h5, a Freeciv scenario or a seed library. May be empty.
  std::filesystem::path path;
  /// If empty, `worldfarm/carousel` in the user's XDG data directory.
  std::filesystem::path carousel_directory;
  /// 0 selects any free port. If unset: `default_port`, or any free port if that is in use.
  std::optional<int> port;
};

struct WebModule {
  /// Prints the server's URL, and serves until SIGINT, SIGTERM or SIGHUP.
  void (*serve)(ServerOptions options);
};

}  // namespace worldfarm::web
