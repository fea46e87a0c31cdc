#include "worldfarm/driver/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <optional>
#include <stdexcept>

#include "cost_model.hpp"
#include "file_system_probe.hpp"
#include "memory_limit.hpp"
#include "sync_interval.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {

/// A run keeps this many synced checkpoints once it has lasted long enough.
constexpr double max_synced_copy_count = 2;
constexpr double max_default_checkpoint_bytes = 10e12;
/// A smaller base is suggested only for runs that take at least this long.
constexpr double min_base_suggestion_s = 60;
/// The longer side of a base that yields a good world within a minute.
constexpr int fast_base_side_cells = 1024;
/// Fewer checkpoint bytes take seconds on any file system, so its rate is not measured.
constexpr double min_probed_checkpoint_bytes = 2e9;

/// The configuration with a smaller base of the same aspect ratio, if the settings allow one.
std::optional<SimulationConfig> find_smaller_base(Settings settings,
                                                  const SimulationConfig& config) {
  const Size base = config.base.value_or(config.size);
  const int longer_side = std::max(base.width, base.height);
  if (longer_side < 2 * fast_base_side_cells || !config.via.empty()) return std::nullopt;
  int divisor = 2;
  while (longer_side / divisor >= 2 * fast_base_side_cells) divisor *= 2;
  const auto divide_to_even = [&](int side) {
    return 2 * int(std::lround(side / (2.0 * divisor)));
  };
  try {
    settings.set("base", format_size({divide_to_even(base.width), divide_to_even(base.height)}));
    settings.unset("rounds");
    return recipe_of(settings.resolved());
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::string format_checkpoint_cost(const RunEstimate& estimate) {
  std::string text = format_approximate_bytes(estimate.checkpoint_bytes) + " written in all";
  if (!estimate.file_system) return text;
  return std::format(
      "{}, which takes about {}\n"
      "File system: {}/s overwriting and {}/s synced, measured in {}",
      text, format_approximate_duration(estimate.checkpoint_seconds),
      format_approximate_bytes(estimate.file_system->overwrite_bytes_per_s),
      format_approximate_bytes(estimate.file_system->sync_bytes_per_s),
      estimate.file_system->directory.string());
}

}  // namespace

std::optional<FileSystemProfile> probe_checkpoint_file_system(
    const Settings& settings, const std::filesystem::path& output_directory,
    const std::function<void(const std::string&)>& warn) {
  // One core is the slowest case, which writes the most under a time interval.
  const CostModel cost_model(recipe_of(settings), parse_run_options(settings).checkpoint_interval,
                             1, 1);
  if (cost_model.checkpoint_bytes() < min_probed_checkpoint_bytes) return std::nullopt;
  try {
    return measure_file_system(RunDirectory{output_directory}.checkpoint_path());
  } catch (const std::runtime_error& error) {
    if (warn) {
      warn(std::format(
          "Warning: {}. The estimate assumes that checkpoints are written at the speed of memory.",
          error.what()));
    }
    return std::nullopt;
  }
}

RunEstimate estimate_run(const SimulationConfig& config, const RunOptions& options, int rank_count,
                         int thread_count, const formats::ExportOptions& export_options,
                         const std::optional<FileSystemProfile>& file_system) {
  const Stage last_stage = plan_stages(config).back();
  OutputEstimate outputs =
      estimate_outputs(last_stage.grid, options, export_options, rank_count, thread_count);
  if (options.time_lapse) {
    const OutputEstimate time_lapse = estimate_time_lapse(last_stage.grid, last_stage.last_round);
    outputs.seconds += time_lapse.seconds;
    outputs.bytes += time_lapse.bytes;
  }
  const CostModel cost_model(config, options.checkpoint_interval, rank_count, thread_count,
                             outputs.seconds, file_system);
  RunEstimate estimate{.seconds = cost_model.predict_total_seconds(),
                       .checkpoint_seconds = cost_model.checkpoint_seconds(),
                       .output_seconds = outputs.seconds,
                       .checkpoint_bytes = cost_model.checkpoint_bytes(),
                       .rank_count = rank_count,
                       .thread_count = thread_count,
                       .file_system = file_system};
  double max_cell_count = 0;
  for (const Stage& stage : cost_model.stages()) {
    // Throws if this stage's grid cannot be divided among the ranks.
    estimate.tile_layout = compute_tile_layout(stage.grid, rank_count);
    max_cell_count = std::max(max_cell_count, double(stage.grid.cell_count()));
  }
  const double scenario_cell_count = std::min(max_cell_count, fitted::max_scenario_cell_count);
  estimate.bytes_per_rank =
      std::max(max_cell_count / rank_count * fitted::peak_memory_bytes_per_cell,
               scenario_cell_count * fitted::scenario_memory_bytes_per_cell) +
      fitted::process_memory_bytes + (rank_count > 1 ? fitted::mpi_memory_bytes : 0);
  estimate.output_bytes = fitted::world_file_fixed_bytes +
                          max_cell_count * fitted::world_file_bytes_per_cell + outputs.bytes;

  const double synced_copy_count =
      std::min(max_synced_copy_count, std::floor(estimate.seconds / sync_interval_s));
  const double copy_count =
      options.checkpoint_interval.is_periodic() ? checkpoint_slot_count + synced_copy_count : 0;
  const double state_bytes_per_cell = cost_model.stages().size() > 1
                                          ? fitted::refined_state_bytes_per_cell
                                          : fitted::state_bytes_per_cell;
  estimate.disk_bytes = estimate.output_bytes + copy_count * max_cell_count * state_bytes_per_cell;
  return estimate;
}

RunEstimate estimate_run(const Settings& settings, int rank_count, int thread_count,
                         const std::optional<FileSystemProfile>& file_system) {
  return estimate_run(recipe_of(settings), parse_run_options(settings), rank_count, thread_count,
                      settings, file_system);
}

std::string format_estimate(const RunEstimate& estimate, const Settings& settings) {
  const SimulationConfig config = recipe_of(settings);
  std::string report = std::format(
      "Map:         {} {}, {} rounds at {}\n"
      "Tiles:       {} across, {} down; threads for each: {}\n"
      "Memory:      {} per rank\n"
      "Disk:        {} at most, and {} in the end\n"
      "Checkpoints: {}\n"
      "Time:        about {}",
      format_size(config.size), topology_names[std::size_t(config.topology)],
      config.rounds.value_or(0), format_size(config.base.value_or(config.size)),
      estimate.tile_layout.width, estimate.tile_layout.height, estimate.thread_count,
      format_approximate_bytes(estimate.bytes_per_rank),
      format_approximate_bytes(estimate.disk_bytes),
      format_approximate_bytes(estimate.output_bytes), format_checkpoint_cost(estimate),
      format_approximate_duration(estimate.seconds));
  if (estimate.seconds < min_base_suggestion_s) return report;

  const std::optional<SimulationConfig> faster = find_smaller_base(settings, config);
  if (!faster) return report;
  const double seconds =
      CostModel(*faster, parse_run_options(settings).checkpoint_interval, estimate.rank_count,
                estimate.thread_count, estimate.output_seconds, estimate.file_system)
          .predict_total_seconds();
  if (seconds < estimate.seconds / 2) {
    report += std::format(
        "\nWith --base {} the plates move on a smaller map, and it takes about {}",
        format_size(faster->base.value_or(faster->size)), format_approximate_duration(seconds));
  }
  return report;
}

void check_memory_limit(const RunEstimate& estimate, Size map_size, int ranks_on_node,
                        const std::filesystem::path& system_root) {
  const double required_bytes = estimate.bytes_per_rank * ranks_on_node;
  const MemoryLimit limit = read_memory_limit(system_root);
  if (required_bytes <= limit.bytes) return;
  const std::string limit_text = format_approximate_bytes(limit.bytes);
  throw UsageError(std::format(
      "size = {} needs about {} of memory on this machine, {}; choose a smaller size, {}"
      "or distribute the ranks over more nodes",
      format_size(map_size), format_approximate_bytes(required_bytes),
      limit.cgroup_file.empty()
          ? "which has " + limit_text
          : std::format("but {} allows {}", limit.cgroup_file.string(), limit_text),
      limit.cgroup_file.empty() ? "" : "request more memory (slurm.memory), "));
}

void check_checkpoint_volume(const RunEstimate& estimate, const RunOptions& options) {
  if (estimate.checkpoint_bytes <= max_default_checkpoint_bytes ||
      options.is_checkpoint_interval_explicit) {
    return;
  }
  throw UsageError(std::format(
      "a checkpoint every round would write {} to disk during this run; set checkpoint.every, for "
      "example with --checkpoint.every 5min, or to 1 to confirm the default",
      format_approximate_bytes(estimate.checkpoint_bytes)));
}

void check_resource_limits(const RunEstimate& estimate, const Settings& settings,
                           int ranks_on_node) {
  check_memory_limit(estimate, settings.get_size("size"), ranks_on_node);
  check_checkpoint_volume(estimate, parse_run_options(settings));
}

std::string format_approximate_duration(double seconds) {
  constexpr double minute_s = 60, hour_s = 3600, day_s = 24 * hour_s;
  if (seconds < 10) return std::format("{:.1f} s", seconds);
  if (seconds < 100) return std::format("{:.0f} s", seconds);
  if (seconds < 100 * minute_s) return std::format("{:.0f} min", seconds / minute_s);
  if (seconds < 100 * hour_s) return std::format("{:.1f} h", seconds / hour_s);
  return std::format("{:.0f} days", seconds / day_s);
}

std::string format_approximate_bytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit_index = 0;
  for (; bytes >= 1000 && unit_index + 1 < units.size(); ++unit_index) bytes /= 1000;
  return std::format("{:.{}f} {}", bytes, bytes < 10 && unit_index > 0 ? 1 : 0, units[unit_index]);
}

}  // namespace worldfarm::driver
