// worldfarm export
#include "command.hpp"
#include "console.hpp"
#include "run_plan.hpp"

namespace worldfarm::cli {
namespace {

int execute_export(const Arguments& arguments, const Communicator& communicator) {
  const auto [source, flags] = parse_source_arguments(arguments);
  Console console;
  return get_exit_status(driver::export_world(source, flags, arguments.get_value("out"),
                                              communicator, console.make_callbacks()));
}

}  // namespace

Command make_export_command() {
  return {.name = "export",
          .usage = "PATH [--formats A,B] [--window X,Y,W,H] [--KEY VALUE]... [--out DIR]",
          .summary = "Write a finished world in other formats, without simulating it again",
          .min_positional_count = 1,
          .max_positional_count = 1,
          .options = {{"out", "DIR", "Output directory; by default the world's run directory"},
                      {"id", "N", "Select a library's world by id, instead of by --seed"}},
          .key_filter = [](const Key& key) { return !is_farm_key(key); },
          .execute = execute_export,
          .handles_stop_signals = true};
}

}  // namespace worldfarm::cli
