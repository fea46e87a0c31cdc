#include "worldfarm/driver/verify.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <vector>

#include "recorded_output.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {
using storage::VerificationProblem;
using storage::VerificationReport;

constexpr const char* io_error_remedy =
    "check its permissions and its file system, then verify again";

VerificationReport add_remedy(VerificationReport report, const std::string& remedy) {
  for (VerificationProblem& problem : report.problems)
    problem.remedy = problem.is_io_error ? io_error_remedy : remedy;
  return report;
}

/// Compares an output with the record. `is_required` makes its absence a problem.
VerificationReport verify_output(const RunDirectory& directory, const std::string& name,
                                 bool is_required) try {
  const RecordedOutput output(directory, name);
  VerificationReport report{std::ssize(output.get_files())};
  if (output.compute_state() == OutputState::intact || output.versions().empty()) return report;
  if (output.compute_state() == OutputState::absent) {
    if (is_required) report.problems.push_back({output.path(), "is missing"});
    return report;
  }
  for (const auto& [key, hash] : output.versions().back().files) {
    const auto found = output.get_files().find(key);
    if (found != output.get_files().end() && found->second == hash) continue;
    report.problems.push_back(
        {get_output_file(output.path(), key),
         found == output.get_files().end() ? "is missing" : "differs from what worldfarm wrote"});
  }
  return report;
} catch (const std::runtime_error& error) {
  return {1, {{directory.path / name, std::format("cannot be read: {}", error.what()), "", true}}};
}

VerificationReport verify_world(const RunDirectory& directory, bool is_required) {
  const std::string remedy = "run " + format_regenerate_command(directory);
  if (!fs::exists(directory.world_path())) {
    if (!is_required) return {};
    return {0, {{directory.world_path(), "is missing", remedy}}};
  }
  const VerificationReport report = storage::verify_world_file(directory.world_path());
  if (!report.problems.empty()) return add_remedy(report, remedy);
  // Only the record's hash covers HDF5's metadata.
  return add_remedy(verify_output(directory, world_filename, true),
                    "unless you edited it, delete it and " + remedy);
}

VerificationReport verify_directory(const RunDirectory& directory) {
  const DirectoryRecord record(directory.record_path());
  const std::optional<RunRecord> run = record.read_run();
  const bool is_finished = run && run->is_finished;
  const std::string argument = quote_path_argument(directory.path);

  VerificationReport report = verify_world(directory, is_finished);
  report.merge(add_remedy(
      storage::verify_checkpoints(directory.checkpoint_path()),
      std::format("run worldfarm resume {}, which uses the newest intact checkpoint", argument)));
  const std::vector<std::string> required_formats =
      is_finished ? parse_run_options(run->settings).format_names : std::vector<std::string>{};
  for (const std::string& name : record.list_output_names()) {
    const std::vector<OutputVersion> versions = record.read_versions(name);
    // Users may edit the manifest.
    if (name == world_filename || name == manifest_filename || versions.empty()) continue;
    const std::string& format_name = versions.back().format_name;
    const std::string remedy =
        format_name.empty() ? "run the world again in another directory with --time-lapse"
        : run ? std::format("run worldfarm export {} --formats {} --force", argument, format_name)
              : "repeat the export with --force";
    report.merge(add_remedy(
        verify_output(directory, name, std::ranges::contains(required_formats, format_name)),
        remedy));
  }
  for (const fs::path& file : record.find_invalid_files()) {
    report.problems.push_back({file, "fails its checksum",
                               "delete it; worldfarm then keeps the files that it described"});
  }
  return report;
}

}  // namespace

VerificationReport verify_run(const fs::path& path) {
  if (fs::is_regular_file(path) && path.extension() == ".h5") {
    return add_remedy(storage::verify_world_file(path),
                      "copy it again, or generate it from its run's manifest.toml");
  }
  const RunDirectory directory{path};
  if (fs::is_directory(path) &&
      (fs::exists(directory.record_path()) || fs::exists(directory.world_path()) ||
       fs::exists(directory.checkpoint_path()))) {
    return verify_directory(directory);
  }
  throw UsageError(
      std::format("{} is not a run, an export directory, a library or a world.h5; check the path",
                  path.string()));
}

std::string format_regenerate_command(const RunDirectory& directory) {
  return std::format("worldfarm run {} --out {} --force",
                     quote_path_argument(directory.manifest_path()),
                     quote_path_argument(directory.path));
}

}  // namespace worldfarm::driver
