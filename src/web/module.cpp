// The entry point of worldfarm-web.so.
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <print>

#include "http_server.hpp"
#include "router.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/web/server.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

fs::path get_default_carousel_directory() {
  const char* data_home = std::getenv("XDG_DATA_HOME");
  if (data_home != nullptr && *data_home == '/') return fs::path(data_home) / "worldfarm/carousel";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return fs::path(home) / ".local/share/worldfarm/carousel";
  throw UsageError(
      "neither XDG_DATA_HOME nor HOME is an absolute path; set the carousel directory with --maps");
}

/// Omits signals that the parent process ignores, as nohup does SIGHUP.
sigset_t get_shutdown_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

void print_url(const HttpServer& server) {
  std::array<char, HOST_NAME_MAX + 1> hostname{};
  gethostname(hostname.data(), HOST_NAME_MAX);
  std::println("{}", server.get_url());
  std::fflush(stdout);
  std::println(stderr,
               "Open that URL, and keep it private. Ctrl-C stops the server.\n"
               "From another machine, first run: ssh -N -L {0}:127.0.0.1:{0} {1}",
               server.port(), hostname.data());
}

void serve(ServerOptions options) {
  if (options.carousel_directory.empty()) {
    options.carousel_directory = get_default_carousel_directory();
  }
  // Blocked before any server thread starts, so that only the sigwait below receives them.
  const sigset_t shutdown_signals = get_shutdown_signals();
  pthread_sigmask(SIG_BLOCK, &shutdown_signals, nullptr);

  // With one malloc arena per thread, each arena would retain its thread's peak rendering memory.
  mallopt(M_ARENA_MAX, 1);
  Router router(options);
  const HttpServer server(options.port,
                          [&](const Request& request) { return router.handle_request(request); });
  print_url(server);

  int received_signal = 0;
  sigwait(&shutdown_signals, &received_signal);
  // A second signal terminates the process, even if the shutdown is waiting for a long export.
  pthread_sigmask(SIG_UNBLOCK, &shutdown_signals, nullptr);
}

}  // namespace
}  // namespace worldfarm::web

extern "C" const worldfarm::web::WebModule worldfarm_web_module{.serve = worldfarm::web::serve};
