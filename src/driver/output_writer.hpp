// Writes single outputs of a stored world, atomically and without overwriting the user's files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "recorded_output.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

struct OutputRequest {
  WorldSource source;
  Settings settings{};
  RunOptions options{};  ///< parsed from `settings`
  /// Whether an output that was altered, or is not verified, is written again even without `force`.
  /// Its old content is kept under another name.
  bool repairs_outputs = false;
};

/// Thread-safe.
class OutputWriter {
 public:
  /// Opens the world. The arguments must outlive the writer.
  OutputWriter(const OutputRequest& request, const RunDirectoryLock& lock);

  /// A job with no path and no callbacks.
  formats::Job make_job() const;
  /// Whether the record shows that the output is intact, and of this world and these settings.
  bool is_written(const formats::Format& format) const;
  /// Throws a UsageError if the output exists with different content, unless `force` is set.
  void write_output(const formats::Format& format, formats::Job job) const;

 private:
  void check_overwrite_allowed(const RecordedOutput& output) const;

  const OutputRequest& request_;
  const RunDirectoryLock& lock_;
  StoredWorld world_;
  std::optional<WindowView> window_;
  formats::ExportOptions export_options_;
  OutputVersion version_;  ///< what all outputs have in common
};

}  // namespace worldfarm::driver
