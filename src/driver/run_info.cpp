#include "worldfarm/driver/run_info.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>

#include "progress_monitor.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;

/// An integral value is printed without a decimal point.
Json to_json_number(double value) {
  constexpr double max_exact_integer = 9e15;
  const bool is_integral = std::abs(value) < max_exact_integer && value == std::trunc(value);
  return is_integral ? Json(std::int64_t(value)) : Json(value);
}

Json to_json(const Statistics& statistics) {
  Json object = Json::object();
  for (const auto& [name, value] : statistics) object[name] = to_json_number(value);
  return object;
}

Json to_json(const Settings& settings, const Key& key) {
  const std::string text = settings.get_string(key.name);
  const bool is_decimal = text.find_first_not_of("0123456789") == std::string::npos;
  if (key.type == ValueType::flag) return settings.get_bool(key.name);
  if (key.type == ValueType::list) return settings.get_list(key.name);
  if (key.type == ValueType::integer && is_decimal) return settings.get_integer(key.name);
  const bool is_real = key.type == ValueType::real || key.type == ValueType::percent;
  return is_real && key.normalize == nullptr ? to_json_number(settings.get_real(key.name))
                                             : Json(text);
}

double compute_fairness(const StoredWorld& world) {
  try {
    return formats::compute_start_positions(*world.view, world.summary.settings).fairness;
  } catch (const UsageError&) {
    // The ruleset's mapping file may be missing, which affects no other field.
    return std::numeric_limits<double>::quiet_NaN();
  }
}

RunInfo make_world_info(const StoredWorld& world) {
  const WorldSummary& summary = world.summary;
  RunInfo info{.settings = summary.settings,
               .round = summary.round_count,
               .round_count = summary.round_count,
               .progress = summary.round_count + 1,
               .is_done = true,
               .digest = summary.digest,
               .statistics = summary.statistics,
               .timings = summary.timings};
  if (!std::ranges::contains(info.statistics, fairness_statistic_name,
                             &Statistics::value_type::first)) {
    info.statistics.emplace_back(fairness_statistic_name, compute_fairness(world));
  }
  return info;
}

RunInfo read_directory_info(const RunDirectory& directory, const ExistingRun& run) {
  const bool is_running = DirectoryLock::is_held(directory.path);
  const std::optional<RunStatus> status = is_running ? read_run_status(directory) : std::nullopt;
  RunInfo info;
  if (run.has_world) {
    info = make_world_info(open_world(directory.path));
    info.is_done = run.is_finished;
    const formats::ExportOptions export_options = run.settings;
    info.progress +=
        std::ranges::count_if(formats::get_writable_formats(), [&](const formats::Format& format) {
          return fs::exists(directory.path / format.get_filename(export_options));
        });
  } else {
    info.settings = run.settings;
    info.round = status ? status->round
                        : storage::find_saved_round(directory.checkpoint_path(),
                                                    make_checkpoint_identity(run.settings))
                              .value_or(0);
    info.round_count = plan_stages(recipe_of(run.settings)).back().last_round;
    info.progress = info.round;
  }
  info.is_running = is_running;
  if (status && !info.is_done) info.seconds_left = status->seconds_left;
  return info;
}

}  // namespace

RunInfo read_run_info(const WorldSource& source) {
  if (!source.is_library() && fs::is_directory(source.path)) {
    if (const auto run = find_existing_run({source.path}))
      return read_directory_info({source.path}, *run);
  }
  return make_world_info(source.open());
}

Json to_json(const RunInfo& info) {
  const Settings& settings = info.settings;
  Json json{{"digest", info.digest ? Json(*info.digest) : Json()},
            {"round", info.round},
            {"rounds", info.round_count},
            {"done", info.is_done},
            {"progress", info.progress},
            {"model", get_model_version(settings)}};
  if (settings.has_value("seed")) json["seed"] = settings.get_integer("seed");
  json["settings"] = Json::object();
  for (const Key& key : get_all_keys()) {
    if (key.scope != Scope::invocation && settings.has_value(key.name)) {
      json["settings"][key.name] = to_json(settings, key);
    }
  }
  json["statistics"] = to_json(info.statistics);
  if (info.digest) json["ns_per_cell_round"] = to_json(info.timings);
  if (info.is_running) json["running"] = *info.is_running;
  if (info.seconds_left) json["seconds_left"] = *info.seconds_left;
  return json;
}

}  // namespace worldfarm::driver
