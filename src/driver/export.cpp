#include "worldfarm/driver/export.hpp"

#include <format>
#include <stdexcept>
#include <string>
#include <vector>

#include "flag_overrides.hpp"
#include "outputs.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/thread_count.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/freeciv_options.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// The world's own run directory if it has one and is exported in full, or else a new directory.
fs::path choose_export_directory(const OutputRequest& request) {
  const WorldSource& source = request.source;
  if (!request.options.window && !source.is_library()) {
    if (fs::is_directory(source.path)) return source.path;
    if (source.path.filename() == "world.h5") return fs::absolute(source.path).parent_path();
  }
  return make_default_directory_name(request.settings);
}

/// Writes a library world's world.h5 and manifest, which makes `directory` a run directory.
void extract_library_world(const StoredWorld& world, const RunDirectoryLock& lock,
                           const LogCallback& log) {
  const RunDirectory& directory = lock.directory();
  if (!world.file_image) return;
  if (fs::exists(directory.manifest_path())) return;
  const DirectoryRecord record(directory.record_path());
  if (record.read_run().has_value() && !fs::exists(directory.world_path())) return;
  if (!fs::exists(directory.world_path())) {
    write_recorded_output(
        lock, world_filename, {.world_digest = world.summary.digest},
        [&](const fs::path& temporary) { write_file(temporary, *world.file_image); }, log);
  }
  record.write_run({.settings = world.summary.settings, .is_finished = true});
  write_manifest(lock, world.summary.settings, log);
}

/// Otherwise `info`, `export` and `refine` would find another world beside this one's outputs.
void check_no_other_world(const RunDirectory& directory, const StoredWorld& world) {
  // A loaded scenario has its own digest, so the world that it came from cannot be identified.
  if (!world.state || !fs::exists(directory.world_path())) return;
  std::string problem = "is another world";
  try {
    if (open_world_file(directory.world_path()).summary.digest == world.summary.digest) return;
  } catch (const UsageError&) {
    problem = "cannot be read, and may be another world";
  }
  throw UsageError(std::format(
      "{} {}, and export never overwrites it, even with --force; export with another --out",
      directory.world_path().string(), problem));
}

std::string format_export_summary(const OutputRequest& request, const RunDirectory& directory) {
  const formats::ExportOptions export_options = request.settings;
  std::vector<std::string> filenames;
  for (const formats::Format* format : select_formats(request.options)) {
    filenames.push_back(format->get_filename(export_options));
  }
  return std::format("Exported to {}: {}", directory.path.string(), text::join(filenames, ", "));
}

}  // namespace

RunOutcome export_world(const WorldSource& source, const Settings& flags, const fs::path& directory,
                        const Communicator& communicator, const RunCallbacks& callbacks) {
  const RunOptions flag_options = parse_run_options(flags);
  StopCondition stop_condition(flag_options, communicator, callbacks);
  const ScopedThreadCount thread_count(flag_options, communicator, callbacks);
  StoredWorld world;
  OutputRequest request{.source = source};
  fs::path output_directory = directory;
  communicator.run_collectively([&] {
    if (flag_options.time_lapse) {
      throw UsageError(
          "time-lapse frames are rendered during the simulation; pass --time-lapse to worldfarm "
          "run");
    }
    world = source.open();
    request.settings = apply_flag_overrides(world.summary.settings, flags);
    request.options = parse_run_options(request.settings);
    check_freeciv_settings(request.settings);
    // Rejects an invalid window before the directory is created.
    if (flag_options.window) make_window_grid(world.view->grid(), *flag_options.window);
    if (directory.empty()) output_directory = choose_export_directory(request);
  });
  const RunDirectoryLock lock(communicator.broadcast(output_directory), communicator, callbacks);
  run_on_root(communicator, [&] { check_no_other_world(lock.directory(), world); });
  if (write_outputs(request, lock, stop_condition, communicator, callbacks) ==
      RunOutcome::stopped) {
    log_on_root(communicator, callbacks, "Stopped. The same command writes the remaining outputs.");
    return RunOutcome::stopped;
  }
  if (!flag_options.window)
    run_on_root(communicator, [&] { extract_library_world(world, lock, callbacks.log); });
  log_on_root(communicator, callbacks, format_export_summary(request, lock.directory()));
  return RunOutcome::done;
}

}  // namespace worldfarm::driver
