// Predicts a run's time, memory and disk use before it starts.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/simulation/config.hpp"

namespace worldfarm::driver {

/// The write performance of a file system, which all the ranks of a run share.
struct FileSystemProfile {
  std::filesystem::path directory;   ///< where it was measured
  double overwrite_bytes_per_s = 0;  ///< of an existing file, with no sync
  double sync_bytes_per_s = 0;       ///< of new data, including the sync
  /// The modified data that the page cache holds before a writer has to wait for the disk.
  double cache_bytes = 0;
};

/// The cost of writing the selected formats.
struct OutputEstimate {
  double seconds = 0, bytes = 0;
};

struct RunEstimate {
  Size tile_layout{};  ///< tile counts in x and y
  double seconds = 0;
  double checkpoint_seconds = 0;  ///< included in `seconds`
  double output_seconds = 0;      ///< of the formats; included in `seconds`
  double bytes_per_rank = 0;      ///< peak memory
  double disk_bytes = 0;          ///< peak size of the run directory
  double checkpoint_bytes = 0;    ///< total written during the run
  double output_bytes = 0;        ///< final size of the run directory
  int rank_count = 1, thread_count = 1;
  /// Unset if the checkpoints were priced as copies in memory.
  std::optional<FileSystemProfile> file_system{};
};

// Every `settings` parameter must be resolved.

/// Measures the file system that would hold the checkpoints of a run in `output_directory`, which
/// need not exist. It takes under a second, and leaves no file. Returns nothing if the run writes
/// too little for the rate to matter, or, after a call of `warn`, if the file system is not
/// writable. The result varies between calls, so call this on one rank and base no collective
/// decision on it.
std::optional<FileSystemProfile> probe_checkpoint_file_system(
    const Settings& settings, const std::filesystem::path& output_directory,
    const std::function<void(const std::string&)>& warn = {});

RunEstimate estimate_run(const SimulationConfig& config, const RunOptions& options, int rank_count,
                         int thread_count, const formats::ExportOptions& export_options = {},
                         const std::optional<FileSystemProfile>& file_system = {});
RunEstimate estimate_run(const Settings& settings, int rank_count, int thread_count,
                         const std::optional<FileSystemProfile>& file_system = {});

/// The formats of `options`, for a world on `grid` or for `options.window` of it.
OutputEstimate estimate_outputs(const Grid& grid, const RunOptions& options,
                                const formats::ExportOptions& export_options, int rank_count,
                                int thread_count);

/// The text that `--dry-run` prints. For a long run it suggests a `base` that would shorten it.
std::string format_estimate(const RunEstimate& estimate, const Settings& settings);

/// Throws a UsageError if `ranks_on_node` ranks exceed this node's memory, or the limit of this
/// process's cgroup or of an ancestor. `system_root` contains `proc` and `sys`.
void check_memory_limit(const RunEstimate& estimate, Size map_size, int ranks_on_node,
                        const std::filesystem::path& system_root = "/");
/// Throws a UsageError if the default checkpoint interval would write more than 10 TB.
void check_checkpoint_volume(const RunEstimate& estimate, const RunOptions& options);
/// Applies both checks.
void check_resource_limits(const RunEstimate& estimate, const Settings& settings,
                           int ranks_on_node);

/// For example "40 s", "12 min" or "3.5 h".
std::string format_approximate_duration(double seconds);
/// For example "12 MB" or "3.4 TB".
std::string format_approximate_bytes(double bytes);

}  // namespace worldfarm::driver
