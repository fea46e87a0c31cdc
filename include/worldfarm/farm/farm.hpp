// Creates or extends a seed library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "worldfarm/driver/run.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/farm_options.hpp"

namespace worldfarm::farm {

struct FarmRequest {
  /// Unresolved, and including the sweep. If no world or output key is set, an existing library's
  /// settings are used.
  Settings settings;
  std::filesystem::path library;
  FarmOptions options = parse_farm_options(settings);
  int task_number = 1, task_count = 1;  ///< in a job array; `task_number` starts at 1
  /// Processes only the worlds that the library lists as stored, and verifies their checksums
  /// instead of their sizes. The seeds are optional.
  bool is_repair = false;
};

/// The cost of the worlds that the library still lacks, summed over all array tasks.
struct FarmEstimate {
  std::int64_t world_count = 0;  ///< worlds to generate
  double kept_fraction = 1;      ///< the fraction of them that is expected to be kept
  int sample_count = 0;          ///< worlds generated to measure these values
  double core_seconds = 0, disk_bytes = 0, free_bytes = 0;
  bool uses_checkpoints = false;  ///< each world is a checkpointed run
  int ranks_per_world = 1;        ///< the preferred group size, if that many ranks are available
  int worker_count = 1;           ///< threads, summed over the communicator's ranks
};

/// Validates the request as `run_farm` does, without writing to disk. Collective.
FarmEstimate estimate_farm(const FarmRequest& request, const Communicator& communicator = {});
/// The text that `--dry-run` prints.
std::string format_estimate(const FarmEstimate& estimate);
/// Throws a UsageError if the estimated growth of the library exceeds the free disk space.
void check_disk_space(const FarmEstimate& estimate, const std::filesystem::path& library);

struct FarmResult {
  driver::RunOutcome outcome = driver::RunOutcome::done;
  /// These three include requested worlds that the library already had.
  std::int64_t processed_count = 0, kept_count = 0, failed_count = 0;
  std::int64_t generated_count = 0;  ///< worlds that this call generated successfully
  /// For each condition, the worlds that failed it. One world may fail several.
  std::vector<std::int64_t> rejected_counts{};
};

/// Either may be empty. Both are called only on the root rank.
struct FarmCallbacks {
  std::function<void(const std::string& line)> log;
  /// `expected_count` estimates the final `processed_count`.
  std::function<void(const FarmResult& partial_result, std::int64_t expected_count)> on_progress;
};

/// A signal caught by StopSignalHandler, or `time-limit`, stops it; the same request resumes it.
/// On non-root ranks only `outcome` and `failed_count` are valid. Collective.
FarmResult run_farm(const FarmRequest& request, const Communicator& communicator,
                    const FarmCallbacks& callbacks);

}  // namespace worldfarm::farm
