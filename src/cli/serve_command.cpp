// worldfarm serve. The server is in worldfarm-web.so, which only this command loads.
#include <format>

#include "command.hpp"
#include "module_loader.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/web/server.hpp"

namespace worldfarm::cli {
namespace {

constexpr double max_port = 65535;

web::ServerOptions parse_server_options(const Arguments& arguments) {
  web::ServerOptions options;
  if (!arguments.positionals.empty()) options.path = arguments.positionals.front();
  options.carousel_directory = arguments.get_value("maps");
  if (const auto port = arguments.get_integer("port", 0, max_port)) options.port = int(*port);
  return options;
}

int execute_serve(const Arguments& arguments, const Communicator& communicator) {
  if (communicator.size() > 1)
    throw UsageError("serve runs as a single process; start it without mpirun or srun");
  const web::ServerOptions options = parse_server_options(arguments);
  load_module<web::WebModule>("web").serve(options);
  return exit_done;
}

}  // namespace

Command make_serve_command() {
  return {.name = "serve",
          .usage = "[PATH]",
          .summary = "Serve the web page: generate worlds, and view a world, library or live run",
          .max_positional_count = 1,
          .options = {{"port", "N",
                       std::format("Port on 127.0.0.1; by default {}, or any free port if that is "
                                   "in use",
                                   web::default_port)},
                      {"maps", "DIR",
                       "Directory of the carousel; by default ~/.local/share/worldfarm/carousel"}},
          .execute = execute_serve};
}

}  // namespace worldfarm::cli
