#include "run_progress.hpp"

#include <cstdint>
#include <system_error>

#include <nlohmann/json.hpp>

#include "world_label.hpp"
#include "worldfarm/driver/run.hpp"
#include "worldfarm/driver/run_info.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_run_preview_bytes = 16 << 20;

/// A string that changes when the preview does; empty if there is no preview.
std::string get_preview_version(const fs::path& run_directory) {
  std::error_code error;
  const auto mtime = fs::last_write_time(driver::get_live_preview_path(run_directory), error);
  return error ? "" : std::to_string(mtime.time_since_epoch().count());
}

}  // namespace

Json read_run_progress(const fs::path& run_directory) {
  const driver::RunInfo info = driver::read_run_info({run_directory});
  const WorldLabel label(info.settings);
  return {{"seed", label.format_seed()},
          {"size", label.size},
          {"round", info.round},
          {"round_count", info.round_count},
          {"remaining_seconds", info.seconds_left.value_or(0)},
          {"is_running", info.is_running.value_or(false)},
          {"is_done", info.is_done},
          {"digest", info.digest.value_or("")},
          {"preview_version", get_preview_version(run_directory)}};
}

std::string read_run_preview(const fs::path& run_directory) {
  const fs::path path = driver::get_live_preview_path(run_directory);
  if (!fs::exists(path)) throw HttpError(HttpStatus::not_found, "the run has no preview image");
  return read_file(path, max_run_preview_bytes);
}

}  // namespace worldfarm::web
