#include "worldfarm/util/files.hpp"

#include <fcntl.h>
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <format>
#include <random>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view temporary_prefix = ".worldfarm-partial-";
constexpr std::size_t block_bytes = 1 << 16;

/// rename(2) does not replace a non-empty directory. The two are exchanged, so that `target` always
/// exists, and the caller removes `source`. NFS and Lustre have no exchange and take two steps.
void replace_directory(const fs::path& source, const fs::path& target) {
  const bool is_exchanged = retry_io([&] {
    if (renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0)
      return true;
    if (errno != EINVAL && errno != ENOSYS) throw_file_error("replace", target, errno);
    return false;
  });
  if (is_exchanged) return;
  const AtomicFile backup(target);
  rename_path(target, backup.path());
  try {
    rename_path(source, target);
  } catch (...) {
    rename_path(backup.path(), target);
    throw;
  }
}

bool has_same_bytes(const fs::path& a, const fs::path& b) {
  const FileDescriptor first(a, O_RDONLY), second(b, O_RDONLY);
  if (first.size() != second.size()) return false;
  std::string first_block(block_bytes, 0), second_block(block_bytes, 0);
  while (const std::size_t count = first.read(first_block.data(), block_bytes)) {
    if (second.read(second_block.data(), block_bytes) != count || first_block != second_block)
      return false;
  }
  return true;
}

}  // namespace

void rename_path(const fs::path& from, const fs::path& to) {
  retry_io([&] {
    if (std::rename(from.c_str(), to.c_str()) != 0) throw_file_error("replace", to, errno);
  });
}

void sync_path(const fs::path& path) { FileDescriptor(path.empty() ? "." : path, O_RDONLY).sync(); }

void sync_tree(const fs::path& path) {
  if (fs::is_directory(path)) {
    for (const auto& entry : fs::recursive_directory_iterator(path)) sync_path(entry.path());
  }
  sync_path(path);
}

AtomicFile::AtomicFile(fs::path target) : target_(std::move(target)) {
  std::random_device entropy;
  path_ = target_.parent_path() / std::format("{}{:08x}{:08x}{}", temporary_prefix, entropy(),
                                              entropy(), target_.extension().string());
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void AtomicFile::commit() const {
  sync_tree(path_);
  if (fs::is_directory(path_) && fs::is_directory(target_)) {
    replace_directory(path_, target_);
  } else {
    rename_path(path_, target_);
  }
  sync_path(target_.parent_path());
}

void write_atomically(const fs::path& target, const std::function<void(const fs::path&)>& write) {
  const AtomicFile temporary(target);
  try {
    write(temporary.path());
    if (fs::exists(temporary.path())) temporary.commit();
  } catch (const std::runtime_error& error) {
    // Report the target path instead of the temporary one.
    std::string message = error.what();
    const std::size_t position = message.find(temporary.path().string());
    if (position == std::string::npos) throw;
    message.replace(position, temporary.path().string().size(), target);
    if (const auto* file_error = dynamic_cast<const FileError*>(&error))
      throw FileError(message, file_error->error_number);
    throw std::runtime_error(message);
  }
}

void write_atomically(const fs::path& target, std::string_view bytes) {
  write_atomically(target, [&](const fs::path& temporary) { write_file(temporary, bytes); });
}

bool is_temporary(const fs::path& path) {
  return path.filename().string().starts_with(temporary_prefix);
}

void remove_temporaries(const fs::path& directory) {
  for (const auto& entry : fs::directory_iterator(directory)) {
    std::error_code ignored;
    if (is_temporary(entry.path())) fs::remove_all(entry.path(), ignored);
  }
}

bool has_same_content(const fs::path& a, const fs::path& b) {
  return fs::is_regular_file(a) && fs::is_regular_file(b) && has_same_bytes(a, b);
}

std::string sanitize_filename(std::string_view text) {
  constexpr std::size_t max_stem_bytes = 100;
  std::string stem;
  for (const unsigned char byte : text) {
    const bool is_continuation_byte = (byte & 0xc0) == 0x80;
    if (stem.size() >= max_stem_bytes && !is_continuation_byte) break;
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      stem += char(byte);
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "world" : stem;
}

void write_file(const fs::path& file, std::string_view bytes) {
  FileDescriptor out(file, O_WRONLY | O_CREAT | O_TRUNC);
  out.write(bytes);
  out.close();
}

std::string read_file(const fs::path& file, std::uintmax_t max_bytes) try {
  const FileDescriptor in(file, O_RDONLY);
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes <= max_bytes) return;
    throw UsageError(std::format("{} is too large: the limit for this file type is {} bytes",
                                 file.string(), max_bytes));
  };
  check_size(in.size());
  // A pipe has no size, so read until end of file.
  std::string bytes;
  for (std::size_t request_bytes = in.size() + 1;; request_bytes = block_bytes) {
    const std::size_t previous_size = bytes.size();
    bytes.resize(previous_size + request_bytes);
    bytes.resize(previous_size + in.read(&bytes[previous_size], request_bytes));
    check_size(bytes.size());
    if (bytes.size() < previous_size + request_bytes) return bytes;
  }
} catch (const FileError& error) {
  if (!is_missing_file(error.error_number)) throw;
  throw UsageError(error.what());
}

}  // namespace worldfarm
