#include "batch_job.hpp"

#include <format>

#include "worldfarm/catalog/library.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {

const Command& get_batch_command(const std::string& name) {
  const Key key{.name = "COMMAND",
                .type = ValueType::choice,
                .choices = {"run", "resume", "refine", "export", "farm"}};
  return get_command(normalize_value(key, name));
}

std::filesystem::path get_job_directory(std::string_view command_name, const Arguments& arguments) {
  if (arguments.has_option("out")) return arguments.get_value("out");
  if ((command_name == "resume" || command_name == "export") && !arguments.positionals.empty()) {
    std::filesystem::path path = arguments.positionals.front();
    if (std::filesystem::is_directory(path) && !catalog::is_library(path)) return path;
  }
  throw UsageError(
      std::format("a job needs a fixed output directory; add --out DIR to {}", command_name));
}

std::filesystem::path get_executable_path() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace worldfarm::cli
