// worldfarm info
#include <nlohmann/json.hpp>
#include <print>

#include "command.hpp"
#include "run_plan.hpp"
#include "worldfarm/driver/run_info.hpp"
#include "worldfarm/parallel/root.hpp"

namespace worldfarm::cli {
namespace {

int execute_info(const Arguments& arguments, const Communicator& communicator) {
  const driver::WorldSource source = parse_source_arguments(arguments).source;
  run_on_root(communicator, [&] {
    const nlohmann::ordered_json json = driver::to_json(driver::read_run_info(source));
    std::println("{}", json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  });
  return exit_done;
}

}  // namespace

Command make_info_command() {
  return {.name = "info",
          .usage = "PATH [--seed N | --id N]",
          .summary = "Print a world's digest, progress, settings and statistics as JSON",
          .min_positional_count = 1,
          .max_positional_count = 1,
          .options = {{"id", "N", "Select a library's world by id, instead of by --seed"}},
          .key_filter = [](const Key& key) { return key.name == "seed"; },
          .execute = execute_info};
}

}  // namespace worldfarm::cli
