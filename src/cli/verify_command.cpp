// worldfarm verify
#include <algorithm>
#include <filesystem>
#include <print>

#include "command.hpp"
#include "worldfarm/catalog/verify.hpp"
#include "worldfarm/parallel/root.hpp"

namespace worldfarm::cli {
namespace {

void print_verification_report(const std::filesystem::path& path,
                               const storage::VerificationReport& report) {
  for (const storage::VerificationProblem& problem : report.problems)
    std::println("{} {}; {}", problem.path.string(), problem.description, problem.remedy);
  std::print("{}: {} file{} checked, ", path.string(), report.file_count,
             report.file_count == 1 ? "" : "s");
  if (report.problems.empty()) return std::println("all intact");
  std::print("{} problem{}", report.problems.size(), report.problems.size() == 1 ? "" : "s");
  const auto unreadable_count =
      std::ranges::count_if(report.problems, &storage::VerificationProblem::is_io_error);
  if (unreadable_count > 0) std::print(" ({} unreadable, and possibly intact)", unreadable_count);
  std::println();
}

int execute_verify(const Arguments& arguments, const Communicator& communicator) {
  bool has_problems = false;
  run_on_root(communicator, [&] {
    const std::filesystem::path path = arguments.positionals.front();
    const storage::VerificationReport report = catalog::verify_path(path);
    print_verification_report(path, report);
    has_problems = !report.problems.empty();
  });
  return communicator.allreduce_or(has_problems) ? exit_failed : exit_done;
}

}  // namespace

Command make_verify_command() {
  return {.name = "verify",
          .usage = "PATH",
          .summary = "Check every checksum of a run or a seed library, and print how to repair it",
          .min_positional_count = 1,
          .max_positional_count = 1,
          .execute = execute_verify};
}

}  // namespace worldfarm::cli
