#include "worldfarm/driver/run_directory.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <format>
#include <system_error>
#include <utility>

#include "directory_record.hpp"
#include "record_migration.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// Returns nullopt unless worldfarm wrote the manifest, in which case it sets `model`, `seed` and
/// `base`. Throws a UsageError if it does not parse.
std::optional<Settings> read_generated_manifest(const RunDirectory& directory) {
  constexpr std::size_t max_manifest_bytes = 1 << 20;
  if (!fs::exists(directory.manifest_path())) return std::nullopt;
  Settings settings = Settings::from_manifest(
      read_file(directory.manifest_path(), max_manifest_bytes), directory.manifest_path());
  const bool is_generated =
      settings.is_explicit("model") && settings.is_explicit("seed") && settings.is_explicit("base");
  return is_generated ? std::optional(std::move(settings)) : std::nullopt;
}

/// The run according to manifest.toml and the record. Users may edit the manifest, so it takes
/// precedence, except over the world of an unfinished run.
std::optional<ExistingRun> read_described_run(const RunDirectory& directory,
                                              const std::optional<RunRecord>& record) {
  const bool is_finished = record ? record->is_finished : !fs::exists(directory.checkpoint_path());
  std::optional<Settings> manifest;
  try {
    manifest = read_generated_manifest(directory);
  } catch (const UsageError&) {
    // If a run has started here, the parse error is more useful than a report of a foreign file.
    if (!record && fs::exists(directory.status_path())) throw;
  }
  const bool is_overruled = manifest && record && !is_finished &&
                            manifest->compute_identity() != record->settings.compute_identity() &&
                            fs::exists(directory.status_path());
  if (manifest && !is_overruled)
    return ExistingRun{
        .settings = *manifest, .is_finished = is_finished, .has_valid_manifest = true};
  if (record) return ExistingRun{.settings = record->settings, .is_finished = is_finished};
  return std::nullopt;
}

}  // namespace

fs::path get_live_preview_path(const fs::path& directory) {
  return RunDirectory{directory}.checkpoint_path() / "live.png";
}

std::string quote_path_argument(const fs::path& path) {
  return quote_for_shell(path.string().starts_with('-') ? "./" + path.string() : path.string());
}

fs::path make_default_directory_name(const Settings& settings) {
  const std::time_t now = std::time(nullptr);
  std::tm local_time{};
  std::array<char, 32> timestamp{};
  std::strftime(timestamp.data(), timestamp.size(), "%Y%m%d-%H%M%S",
                localtime_r(&now, &local_time));
  return std::format("{}-{}{}", sanitize_filename(settings.get_string("name")), timestamp.data(),
                     settings.has_value("seed") ? "-" + settings.get_string("seed") : "");
}

std::optional<ExistingRun> find_existing_run(const RunDirectory& directory) {
  const std::optional<RunRecord> record = DirectoryRecord(directory.record_path()).read_run();
  std::optional<ExistingRun> run = read_described_run(directory, record);
  if (!fs::exists(directory.world_path())) return run;

  const bool is_unfinished = run && !run->is_finished;
  Settings stored;
  try {
    stored = open_world_file(directory.world_path()).summary.settings;
  } catch (const UsageError&) {
    if (!is_unfinished) throw;
    return run;
  }
  if (run && is_same_world(run->settings, stored)) {
    run->has_world = true;
  } else if (is_unfinished) {
    run->has_foreign_world = !record || !record->is_forced;
  } else {
    run = {.settings = stored, .has_world = true, .is_finished = true};
  }
  return run;
}

std::optional<ExistingRun> find_valid_run(const RunDirectory& directory) try {
  return find_existing_run(directory);
} catch (const UsageError&) {
  return std::nullopt;
}

void check_manifest_matches(const RunDirectory& directory, const ExistingRun& run) {
  if (run.has_valid_manifest || run.is_finished || !read_generated_manifest(directory)) return;
  throw UsageError(
      std::format("{} describes another world than the run that was started in {}; undo the edit, "
                  "or delete that file to resume the run",
                  directory.manifest_path().string(), directory.path.string()));
}

bool is_same_world(const Settings& first, const Settings& second) {
  return first.compute_identity() == second.compute_identity() &&
         (get_model_version(first) == get_model_version(second) ||
          (is_reproducible(first) && is_reproducible(second)));
}

void check_model_reproducible(const Settings& settings) {
  if (is_reproducible(settings)) return;
  throw UsageError(std::format(
      "this world is of model {}, but this program has model {}, which generates a different world "
      "from the same settings; add --new-model to generate that one",
      get_model_version(settings), model_version));
}

void check_directory_writable(const fs::path& directory) {
  std::error_code ignored;
  fs::path ancestor = fs::absolute(directory);
  while (!fs::exists(ancestor, ignored) && ancestor.has_relative_path()) {
    ancestor = ancestor.parent_path();
  }
  // The trailing dot makes anything but a directory fail with ENOTDIR.
  if (access((ancestor / ".").c_str(), W_OK | X_OK) == 0) return;
  const int error = errno;
  constexpr std::array usage_errors{EACCES, EPERM, EROFS, ENOENT, ENOTDIR, ELOOP, ENAMETOOLONG};
  if (!std::ranges::contains(usage_errors, error))
    throw_file_error("write to the directory", directory, error);
  throw UsageError(std::format("cannot write to the directory {}: {}; choose another with --out",
                               directory.string(), std::generic_category().message(error)));
}

RunDirectoryLock::RunDirectoryLock(const fs::path& directory, const Communicator& communicator,
                                   const RunCallbacks& callbacks)
    : directory_{directory} {
  run_on_root(communicator, [&] {
    check_directory_writable(directory);
    token_ = lock_.emplace(directory, callbacks.log).token();
    create_missing_record(directory_);
    DirectoryRecord(directory_.record_path()).prepare_for_writing();
  });
  token_ = communicator.broadcast(token_);
}

}  // namespace worldfarm::driver
