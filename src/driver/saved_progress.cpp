#include "worldfarm/driver/saved_progress.hpp"

#include <filesystem>
#include <format>
#include <optional>
#include <set>
#include <system_error>

#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/storage/checkpoints.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// Outputs are renamed into place atomically, so each new name or size means finished work.
std::string get_output_progress_token(const RunDirectory& directory) {
  std::set<std::string> lines;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory.path)) {
    const fs::path& path = entry.path();
    std::error_code ignored;
    const bool is_log = path.extension() == ".log" ||
                        fs::equivalent(path, "/proc/self/fd/1", ignored) ||
                        fs::equivalent(path, "/proc/self/fd/2", ignored);
    if (is_log || path.filename().string().starts_with('.') || path == directory.manifest_path() ||
        path == directory.checkpoint_path())
      continue;
    lines.insert(std::format("{} {}\n", path.filename().string(),
                             entry.is_regular_file() ? entry.file_size() : 0));
  }
  std::string token;
  for (const std::string& line : lines) token += line;
  return token;
}

/// Uses the saved round: the round that a live run reports is lost if Slurm kills the ranks.
std::string get_checkpoint_progress_token(const RunDirectory& directory) {
  const std::optional<ExistingRun> run =
      fs::exists(directory.checkpoint_path()) ? find_existing_run(directory) : std::nullopt;
  if (!run) return "";
  const int round = storage::find_saved_round(directory.checkpoint_path(),
                                              make_checkpoint_identity(run->settings))
                        .value_or(0);
  return round == 0 ? "" : std::to_string(round);
}

}  // namespace

std::string get_saved_progress_token(const RunDirectory& directory) {
  return get_output_progress_token(directory) + get_checkpoint_progress_token(directory);
}

}  // namespace worldfarm::driver
