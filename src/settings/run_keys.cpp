// The keys that control one run (checkpoints, stopping, threads, overwriting), and their parser.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/keys.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

/// Accepts `never`, a round count or a duration.
CheckpointInterval parse_checkpoint_interval(std::string_view input) {
  std::string compact = text::to_lower(input);
  std::erase_if(compact, [](unsigned char character) { return std::isspace(character) != 0; });
  if (compact == "never") return {};

  int round_count = 0;
  const auto [suffix, error] =
      std::from_chars(compact.data(), compact.data() + compact.size(), round_count);
  const std::string_view unit(suffix);
  if (error == std::errc{} && round_count >= 1 &&
      (unit.empty() || unit == "round" || unit == "rounds")) {
    return {.round_count = round_count};
  }
  try {
    constexpr double min_interval_s = 0.001;  // the resolution of a normalized duration
    const double seconds = parse_duration(input);
    if (seconds > 0) return {.seconds = std::max(seconds, min_interval_s)};
  } catch (const UsageError&) {
    // Ignored: the message below covers all three forms.
  }
  throw UsageError(std::format(
      "checkpoint.every = {} is not an interval; use rounds (10), a duration (5min) or never",
      input));
}

std::string normalize_checkpoint_interval(std::string_view input) {
  return format_checkpoint_interval(parse_checkpoint_interval(input));
}

}  // namespace

std::string format_checkpoint_interval(const CheckpointInterval& interval) {
  if (interval.round_count > 0) return std::to_string(interval.round_count);
  return interval.seconds > 0 ? format_duration(interval.seconds) : "never";
}

std::vector<Key> get_run_keys() {
  constexpr Scope invocation = Scope::invocation;
  constexpr double max_stop_after_rounds = 1e9, max_threads_per_rank = 4096;
  return {
      {.name = "checkpoint.every",
       .scope = invocation,
       .default_value = "1",
       .help = "The checkpoint interval: a number of rounds, a duration such as 5min, or never",
       .normalize = normalize_checkpoint_interval},
      {"stop-after", invocation, ValueType::integer, "",
       "Checkpoint and stop (exit status 75) after this many more rounds", 0,
       max_stop_after_rounds},
      {"time-limit", invocation, ValueType::duration, "",
       "Checkpoint and stop (exit status 75) once this much time has elapsed"},
      {"threads", invocation, ValueType::integer, "",
       "Threads per rank; by default OMP_NUM_THREADS, or the available cores per rank", 1,
       max_threads_per_rank},
      {"window", invocation, ValueType::box, "",
       "The region to export or refine, in cells of the world: X,Y,W,H"},
      {"force", invocation, ValueType::flag, "false",
       "Overwrite another world, or files that differ, in the output directory"},
      {"install", invocation, ValueType::flag, "false",
       "Also copy the scenario to your Freeciv directory, without overwriting another"},
      {"new-model", invocation, ValueType::flag, "false",
       "Regenerate a world of another model version with this model; the result will differ"},
      {"model", Scope::output, ValueType::integer, "",
       "The model version that generated the world; manifests record it", 1, 1e6},
      {"time-lapse", Scope::output, ValueType::flag, "false",
       "Also write time-lapse.gif, an animation of the rounds"},
  };
}

RunOptions parse_run_options(const Settings& settings) {
  RunOptions options{
      .checkpoint_interval = parse_checkpoint_interval(settings.get_string("checkpoint.every")),
      .is_checkpoint_interval_explicit = settings.is_explicit("checkpoint.every"),
      .format_names = settings.get_list("formats"),
      .force = settings.get_bool("force"),
      .install = settings.get_bool("install"),
      .new_model = settings.get_bool("new-model"),
      .time_lapse = settings.get_bool("time-lapse")};
  if (settings.has_value("stop-after"))
    options.stop_after_rounds = settings.get_integer("stop-after");
  if (settings.has_value("time-limit")) options.time_limit_s = settings.get_real("time-limit");
  if (settings.has_value("threads")) options.thread_count = int(settings.get_integer("threads"));
  if (settings.has_value("window")) options.window = settings.get_box("window");
  return options;
}

}  // namespace worldfarm
