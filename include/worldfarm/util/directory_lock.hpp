// The exclusive right of one job to write a directory.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm {

/// An fcntl lock on a file in the directory. Some file systems enforce such locks only within a
/// node, or not at all, so the file also names its owner, who updates its modification time as a
/// heartbeat.
class DirectoryLock {
 public:
  using LogCallback = std::function<void(const std::string& line)>;

  /// Creates the directory if necessary, and removes temporary files left by killed writers. Throws
  /// if a live job owns the directory. `log` is called before waiting for another job's heartbeat.
  explicit DirectoryLock(const std::filesystem::path& directory, const LogCallback& log = {});
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

  /// The content of the lock file, which is unique to this object.
  const std::string& token() const { return token_; }

  /// Throws unless the lock with this token still owns the path `directory`, which may have been
  /// removed, renamed or taken over. Any process may call it.
  static void check_owner(const std::filesystem::path& directory, const std::string& token);
  /// Whether a live job holds the lock. This does not acquire it.
  static bool is_held(const std::filesystem::path& directory);

 private:
  std::filesystem::path directory_;
  std::optional<FileDescriptor> file_;
  std::string token_;
  std::jthread heartbeat_;
};

}  // namespace worldfarm
