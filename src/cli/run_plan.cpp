#include "run_plan.hpp"

#include <filesystem>
#include <format>

#include "worldfarm/catalog/library.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {

driver::RunPlan plan_new_world(const Arguments& arguments, const Communicator& communicator) {
  Settings settings;
  communicator.run_collectively([&] { settings = load_manifest_with_flags(arguments); });
  if (!settings.sweep.empty()) {
    throw UsageError(
        std::format("{0} sweeps {1}, but run generates one world; use worldfarm farm, or set a "
                    "value with --{1}",
                    arguments.positionals.front(), settings.sweep.begin()->first));
  }
  return driver::plan_run(settings, arguments.get_value("out"), communicator);
}

}  // namespace

SourceArguments parse_source_arguments(const Arguments& arguments) {
  const std::filesystem::path path = arguments.positionals.front();
  catalog::WorldSelector selector{.id = arguments.get_integer("id")};
  Settings flags = arguments.flags;
  if (flags.is_explicit("seed")) {
    selector.seed = flags.get_integer("seed");
    flags.unset("seed");
  }
  if ((selector.id || selector.seed) && !catalog::is_library(path)) {
    throw UsageError(
        std::format("--{0} selects a world of a library, but {1} is not a library; omit --{0}",
                    selector.id ? "id" : "seed", path.string()));
  }
  return {catalog::make_world_source(path, selector), flags};
}

driver::RunPlan make_run_plan(std::string_view command_name, const Arguments& arguments,
                              const Communicator& communicator) {
  if (command_name == "run") return plan_new_world(arguments, communicator);
  const bool is_resume = command_name == "resume";
  if (is_resume && !arguments.has_option("out"))
    return driver::plan_resume(arguments.positionals.front(), arguments.flags, communicator);
  if (is_resume && !arguments.flags.is_explicit("rounds"))
    throw UsageError("resume --out continues a finished world; add --rounds N, the new total");
  const auto [source, flags] = parse_source_arguments(arguments);
  const std::filesystem::path output_directory = arguments.get_value("out");
  return is_resume ? driver::plan_continuation(source, flags, output_directory, communicator)
                   : driver::plan_refinement(source, flags, output_directory, communicator);
}

}  // namespace worldfarm::cli
