// Atomic and durable file operations.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace worldfarm {

/// A temporary path in the directory of `target`. The destructor removes it unless it was
/// committed.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Syncs the file or directory at `path()`, and renames it over the target.
  void commit() const;

 private:
  std::filesystem::path target_, path_;
};

/// Calls `write` to create a file or directory at a temporary path, syncs it and renames it over
/// `target`. If any step fails, or `write` creates nothing, `target` is unchanged.
void write_atomically(const std::filesystem::path& target,
                      const std::function<void(const std::filesystem::path& temporary)>& write);
void write_atomically(const std::filesystem::path& target, std::string_view bytes);

/// rename(2), retried as by `retry_io`.
void rename_path(const std::filesystem::path& from, const std::filesystem::path& to);

/// Flushes a file, or the entries of a directory, to disk.
void sync_path(const std::filesystem::path& path);
/// As `sync_path`, recursively.
void sync_tree(const std::filesystem::path& path);

/// Whether `path` is named like the temporary path of an AtomicFile.
bool is_temporary(const std::filesystem::path& path);
/// Removes the temporary paths that killed writers left in `directory`. The caller holds its lock.
void remove_temporaries(const std::filesystem::path& directory);
/// Whether both paths are regular files with the same bytes.
bool has_same_content(const std::filesystem::path& a, const std::filesystem::path& b);

/// Converts any text to a filename stem. Letters and digits of any script are kept; each sequence
/// of other characters becomes one hyphen.
std::string sanitize_filename(std::string_view text);

/// Neither atomic nor synced.
void write_file(const std::filesystem::path& file, std::string_view bytes);
/// Throws a UsageError if the file is missing or larger than `max_bytes`, and a FileError if it is
/// unreadable.
std::string read_file(const std::filesystem::path& file, std::uintmax_t max_bytes);

}  // namespace worldfarm
