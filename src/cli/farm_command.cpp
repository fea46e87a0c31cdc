// worldfarm farm
#include <cstdint>
#include <format>
#include <print>
#include <ranges>

#include "command.hpp"
#include "console.hpp"
#include "farm_request.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::cli {
namespace {

void show_farm_progress(const farm::FarmResult& result, std::int64_t expected_count,
                        double elapsed_s, Console& console) {
  if (result.generated_count == 0 || result.processed_count == expected_count) return;
  const double remaining_s =
      elapsed_s * double(expected_count - result.processed_count) / double(result.generated_count);
  console.show_progress(
      double(result.processed_count) / double(expected_count),
      std::format("{} of {} worlds, {} kept, {} left", result.processed_count, expected_count,
                  result.kept_count, driver::format_approximate_duration(remaining_s)));
}

void log_farm_summary(const farm::FarmResult& result, const farm::FarmRequest& request,
                      Console& console) {
  console.log(std::format("{} worlds ({} generated): {} kept, {} rejected, {} failed",
                          result.processed_count, result.generated_count, result.kept_count,
                          result.processed_count - result.kept_count - result.failed_count,
                          result.failed_count));
  for (const auto& [count, condition] :
       std::views::zip(result.rejected_counts, request.options.keep_conditions)) {
    console.log(std::format("  {} rejected by {}", count, condition));
  }
  if (result.failed_count > 0) {
    console.log(
        std::format("the same command retries the failed seeds; to list them: worldfarm find {} "
                    "--where 'error IS NOT NULL'",
                    quote_for_shell(request.library.string())));
  }
  const auto target = request.options.target_kept_count;
  if (result.outcome == driver::RunOutcome::stopped) {
    console.log("stopped; the same command resumes the farm");
  } else if (target && request.task_number == 1 && result.kept_count < *target) {
    console.log(std::format(
        "the seeds were exhausted before --until {} was reached; add seeds, or relax --keep",
        *target));
  }
}

int execute_farm(const Arguments& arguments, const Communicator& communicator) {
  const farm::FarmRequest request =
      make_farm_request(arguments, load_manifest_with_flags(arguments));
  if (arguments.has_option("dry-run")) {
    const farm::FarmEstimate estimate = farm::estimate_farm(request, communicator);
    if (communicator.is_root()) std::print("{}", farm::format_estimate(estimate));
    farm::check_disk_space(estimate, request.library);
    return exit_done;
  }
  Console console;
  const Timer timer;
  const auto on_progress = [&](const farm::FarmResult& partial, std::int64_t expected_count) {
    show_farm_progress(partial, expected_count, timer.elapsed_seconds(), console);
  };
  const farm::FarmResult result =
      farm::run_farm(request, communicator, {console.make_callbacks().log, on_progress});
  if (communicator.is_root()) log_farm_summary(result, request, console);
  if (result.outcome == driver::RunOutcome::stopped) return exit_stopped;
  return result.failed_count > 0 ? exit_failed : exit_done;
}

bool applies_to_farm(const Key& key) {
  return key.name != "seed" && key.name != "window" && key.name != "force" &&
         key.name != "time-lapse";
}

}  // namespace

Command make_farm_command() {
  return {
      .name = "farm",
      .usage = "[MANIFEST] [--KEY VALUE]... --seeds 1..10000 [--keep CONDITION]... --out LIBRARY",
      .summary = "Create or extend a seed library",
      .max_positional_count = 1,
      .options = {{"out", "LIBRARY", "Directory of the library"},
                  {"seeds", "LIST", "Seeds and ranges of seeds (1..1000, 7), or a file of them"},
                  {"keep", "CONDITION",
                   "Store only worlds for which this SQL expression holds; may be repeated"},
                  {"sweep", "KEY=A,B",
                   "Generate each seed with each of these values; may be repeated"},
                  {"share", "K/N", "Process only part K of N, as one task of a job array"},
                  {"repair", "",
                   "Add no seeds, but read every stored world, or those of --seeds, and regenerate "
                   "the corrupt ones"},
                  {"dry-run", "", "Print the estimated time and disk space, and exit"}},
      .key_filter = applies_to_farm,
      .execute = execute_farm,
      .handles_stop_signals = true};
}

}  // namespace worldfarm::cli
