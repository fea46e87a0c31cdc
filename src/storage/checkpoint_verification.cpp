#include <filesystem>
#include <format>
#include <system_error>
#include <utility>
#include <vector>

#include "checkpoint_directory.hpp"
#include "checkpoint_file.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/directory_lock.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

struct CheckpointFindings {
  VerificationReport report;  ///< corrupt and unreadable files
  std::vector<VerificationProblem> incomplete_files;
};

VerificationProblem describe_io_error(const fs::path& path, const FileError& error) {
  return {.path = path,
          .description = std::format("cannot be verified: {}", error.what()),
          .is_io_error = true};
}

CheckpointFindings verify_checkpoint(const fs::path& directory, CheckpointName name) {
  CheckpointFindings findings;
  std::vector<VerificationProblem>& problems = findings.report.problems;
  const auto record_errors = [&](const fs::path& path, const auto& verify) {
    try {
      verify();
    } catch (const InvalidCheckpointError& error) {
      const bool is_incomplete = error.cause == InvalidCheckpointError::Cause::incomplete;
      (is_incomplete ? findings.incomplete_files : problems)
          .push_back({error.path, error.description});
    } catch (const FileError& error) {
      problems.push_back(describe_io_error(path, error));
    } catch (const UsageError&) {
      problems.push_back(
          {path, "has a newer checkpoint format", "verify it with a newer worldfarm"});
    }
  };
  int rank_count = 0;
  record_errors(directory / name.to_string(),
                [&] { rank_count = read_checkpoint_headers(directory, name, {})[0].rank_count; });
  for (int rank = 0; rank < rank_count; ++rank) {
    record_errors(get_rank_file_path(directory, name, rank),
                  [&] { verify_rank_file(directory, name, rank); });
  }
  findings.report.file_count = rank_count > 0 ? rank_count : 1;
  return findings;
}

}  // namespace

VerificationReport verify_checkpoints(const fs::path& directory) {
  std::vector<CheckpointName> names;
  try {
    names = list_checkpoints(directory);
  } catch (const FileError& error) {
    return {.problems = {describe_io_error(directory, error)}};
  }
  const bool is_running = DirectoryLock::is_held(directory.parent_path());
  VerificationReport report;
  std::vector<VerificationProblem> torn_slots;
  bool has_intact_checkpoint = false;
  for (const CheckpointName name : names) {
    if (name.kind == CheckpointKind::corrupt) continue;
    auto [checkpoint_report, incomplete_files] = verify_checkpoint(directory, name);
    std::vector<VerificationProblem>& problems = checkpoint_report.problems;
    has_intact_checkpoint |= problems.empty() && incomplete_files.empty();
    if (is_running) {
      // The run overwrites its slots and removes old checkpoints while they are being read.
      if (name.kind == CheckpointKind::slot) problems.clear();
      std::error_code error;
      if (!fs::exists(directory / name.to_string(), error) && !error) continue;
    }
    (name.kind == CheckpointKind::slot ? torn_slots : problems).append_range(incomplete_files);
    report.merge(checkpoint_report);
  }
  if (!has_intact_checkpoint && !is_running) report.problems.append_range(torn_slots);
  return report;
}

}  // namespace worldfarm::storage
