#include "submission_staging.hpp"

#include <exception>
#include <filesystem>
#include <set>
#include <system_error>
#include <vector>

#include "worldfarm/driver/plan.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/util/directory_lock.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::cli {
namespace {
namespace fs = std::filesystem;

/// The existing entries that `save_plan` can create, except the checkpoint directory.
std::set<fs::path> list_plan_entries(const driver::RunDirectory& directory) {
  std::set<fs::path> entries;
  if (!fs::exists(directory.path)) return entries;
  for (const fs::path& path : fs::directory_iterator(directory.path)) {
    if (path == directory.manifest_path() || path.filename().string().starts_with(".worldfarm-"))
      entries.insert(path);
  }
  return entries;
}

/// `directory` and those of its ancestors that do not exist, innermost first.
std::vector<fs::path> list_missing_directories(fs::path directory) {
  std::vector<fs::path> missing;
  for (; !fs::exists(fs::symlink_status(directory)); directory = directory.parent_path())
    missing.push_back(directory);
  return missing;
}

}  // namespace

slurm::SubmittedJob stage_and_submit(const PreparedSubmission& prepared) {
  const driver::RunDirectory directory{fs::absolute(prepared.submission.directory)};
  const std::vector<fs::path> new_directories =
      list_missing_directories(directory.checkpoint_path());
  std::set<fs::path> new_entries;
  try {
    if (prepared.plan) {
      const std::set<fs::path> old_entries = list_plan_entries(directory);
      driver::save_plan(*prepared.plan);
      new_entries = list_plan_entries(directory);
      std::erase_if(new_entries, [&](const fs::path& path) { return old_entries.contains(path); });
    }
    fs::create_directories(directory.path);
    if (!prepared.manifest_path.empty()) {
      if (!fs::exists(prepared.manifest_path)) new_entries.insert(prepared.manifest_path);
      write_atomically(prepared.manifest_path, prepared.manifest);
    }
    return slurm::submit_job(prepared.submission);
  } catch (const std::exception&) {
    std::error_code ignored;  // the submission's error is the one to report
    // A job that has started in the directory meanwhile needs these entries.
    if (!prepared.plan || !DirectoryLock::is_held(directory.path)) {
      for (const fs::path& path : new_entries) fs::remove_all(path, ignored);
      for (const fs::path& path : new_directories) fs::remove(path, ignored);  // only if empty
    }
    throw;
  }
}

}  // namespace worldfarm::cli
