// Initializes the process, dispatches the command, and converts exceptions to exit statuses.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <format>
#include <new>
#include <optional>
#include <print>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "error_report.hpp"
#include "help.hpp"
#include "launch_check.hpp"
#include "worldfarm/execution/simd.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/slurm/supervisor.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {

int dispatch_command(const std::vector<std::string>& args, const Communicator& communicator) {
  if (args.empty()) {
    if (communicator.is_root()) std::fputs(format_overview().c_str(), stderr);
    return exit_usage;
  }
  if (args.front() == "--version") {
    if (communicator.is_root())
      std::println("worldfarm {} (model {})", get_program_version(), model_version);
    return exit_done;
  }
  const bool is_help_flag = args.front() == "--help" || args.front() == "-h";
  const Command& command = get_command(is_help_flag ? "help" : args.front());
  const Arguments arguments = parse_arguments(command, {args.begin() + 1, args.end()});
  if (arguments.has_option("help")) {
    if (communicator.is_root()) std::print("{}", format_command_help(command));
    return exit_done;
  }
  check_tasks_are_connected(command.name, communicator);
  return command.execute(arguments, communicator);
}

bool needs_stop_signal_handler(const std::vector<std::string>& args) {
  return !args.empty() && std::ranges::any_of(get_commands(), [&](const Command& command) {
    return command.handles_stop_signals && command.name == args.front();
  });
}

/// Open MPI spends most of MPI_Init probing networks and devices, which ranks on a single host do
/// not use. Variables that the user has set are kept.
void skip_mpi_device_probing() {
  const char* local_size = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  const char* world_size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (local_size == nullptr || world_size == nullptr || std::string_view(local_size) != world_size)
    return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("HWLOC_COMPONENTS", "-gl,-opencl,-pci,-linuxio", 0);
}

void flush_stdout() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error(
        std::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

int run_program(const std::vector<std::string>& args) {
  // Installed first, so that a signal during the slow MPI_Init is not fatal.
  std::optional<driver::StopSignalHandler> signal_handler;
  if (needs_stop_signal_handler(args)) signal_handler.emplace();
  skip_mpi_device_probing();
  try {
    get_thread_runtime();  // it edits the environment, so it must precede MPI's threads
  } catch (const std::runtime_error& error) {
    return report_error({}, error.what(), exit_failed);
  }
  const MpiEnvironment mpi;
  const Communicator& communicator = mpi.communicator();
  // A duplicate communicator separates error reports from the command's own messages.
  const Communicator error_communicator =
      communicator.size() > 1 ? communicator.split(0) : communicator;
  try {
    get_instruction_set();  // validates WORLDFARM_VECTORS here, outside any parallel region
    const int status = dispatch_command(args, communicator);
    flush_stdout();
    return status == exit_stopped && slurm::report_clean_stop(communicator) ? exit_done : status;
  } catch (const UsageError& error) {
    return report_error(error_communicator, error.what(), exit_usage);
  } catch (const std::bad_alloc&) {
    return report_error(error_communicator, "out of memory; use a smaller size, or more nodes",
                        exit_failed);
  } catch (const std::exception& error) {
    return report_error(error_communicator, error.what(), exit_failed);
  }
}

}  // namespace
}  // namespace worldfarm::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only if reporting an error fails too
int main(int argc, char** argv) { return worldfarm::cli::run_program({argv + 1, argv + argc}); }
