// Exported files for the browser to save. A download takes two requests: a POST writes the file and
// can return errors and notes as JSON, and a GET fetches it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "http_message.hpp"
#include "temporary_directory.hpp"
#include "world_viewer.hpp"

namespace worldfarm::web {

struct Download {
  std::int64_t id = 0;
  std::filesystem::path path;      ///< in `directory`, unless it is an existing world.h5
  std::string filename;            ///< the name that the browser saves it under
  std::vector<std::string> notes;  ///< messages from the format's writer
  std::unique_ptr<TemporaryDirectory> directory = std::make_unique<TemporaryDirectory>();
};

/// Retains the most recent downloads. Thread-safe.
class DownloadStore {
 public:
  /// `fields` has `format`, and any output keys that override the world's settings. The response
  /// has the download's `id`, `filename` and `notes`.
  Response create_download(const WorldViewer& viewer, FormFields fields);
  Response get_download(std::int64_t id);

 private:
  std::mutex mutex_;
  std::deque<Download> downloads_;  ///< oldest first
  std::int64_t last_id_ = 0;
};

/// The writable formats, followed by `manifest` and `world`.
Json describe_download_formats();

}  // namespace worldfarm::web
