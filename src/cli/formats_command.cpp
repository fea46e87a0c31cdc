// worldfarm formats
#include <print>

#include "command.hpp"
#include "worldfarm/formats/formats.hpp"

namespace worldfarm::cli {
namespace {

int execute_formats(const Arguments& /*arguments*/, const Communicator& communicator) {
  if (!communicator.is_root()) return exit_done;
  constexpr const char* row_format = "{:<15} {:<24} {:<11} {}";
  std::println(row_format, "FORMAT", "FILE", "USE", "CONTENTS");
  const Settings defaults = Settings().resolved();
  for (const formats::Format& format : formats::get_format_table()) {
    std::println(row_format, format.name, format.get_filename(defaults),
                 format.load ? "save, load" : "save", format.help);
  }
  std::println("\nSave with --formats A,B. Load heights with --relief.file FILE.");
  return exit_done;
}

}  // namespace

Command make_formats_command() {
  return {.name = "formats",
          .usage = "",
          .summary = "List the formats for saving worlds and loading heights",
          .execute = execute_formats};
}

}  // namespace worldfarm::cli
