// An LD_PRELOAD library that logs the file-system calls under one directory, and fails one of them.
// scripts/fault-test configures it through these environment variables:
//
//   FAULT_ROOT        the directory, as a canonical path
//   FAULT_LOG         receives a line "KIND<tab>PATH<tab>0 or 1" per call; 1 if the call was failed
//   FAULT_KIND        with FAULT_PATH, selects the calls that are counted, as the log names them
//   FAULT_FIRST       the first of those calls that fails, counted from 1
//   FAULT_LAST        the last one that fails
//   FAULT_ERRNO       their error, or 0 for a SIGKILL before the call
//
// Calls are counted per kind and path, so a number does not depend on how threads are interleaved.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

namespace {

/// A file as the *at system calls name it. An empty `path` means `fd` itself, and a null one a call
/// that is not intercepted.
struct Target {
  int fd;
  const char* path = "";
};

Target make_target(const char* path) { return {AT_FDCWD, path}; }

std::string_view get_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

long get_integer_variable(const char* name) {
  return std::strtol(std::string(get_variable(name)).c_str(), nullptr, 10);
}

std::filesystem::path resolve_target(Target target) {
  if (target.path[0] == '/') return target.path;
  const std::string link =
      target.fd == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(target.fd);
  std::array<char, PATH_MAX> buffer{};
  syscall(SYS_readlinkat, AT_FDCWD, link.c_str(), buffer.data(), buffer.size() - 1);
  std::string_view base = buffer.data();
  constexpr std::string_view unlinked_suffix = " (deleted)";
  if (base.ends_with(unlinked_suffix)) base.remove_suffix(unlinked_suffix.size());
  return std::filesystem::path(base) / target.path;
}

/// Replaces each random identifier, a run of at least 8 hexadecimal digits, by "X".
std::string mask_identifiers(std::string path) {
  constexpr std::string_view digits = "0123456789abcdef";
  constexpr std::size_t min_digit_count = 8;
  for (std::size_t start = path.find_first_of(digits); start != std::string::npos;
       start = path.find_first_of(digits, start + 1)) {
    const std::size_t length = std::min(path.find_first_not_of(digits, start), path.size()) - start;
    if (length >= min_digit_count) path.replace(start, length, "X");
  }
  return path;
}

void log_call(std::string_view kind, const std::string& path, bool is_failed) {
  static const long log_fd =
      syscall(SYS_openat, AT_FDCWD, std::string(get_variable("FAULT_LOG")).c_str(),
              O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  const std::string line = std::string(kind) + '\t' + path + (is_failed ? "\t1\n" : "\t0\n");
  syscall(SYS_write, log_fd, line.data(), line.size());
}

thread_local bool has_thread_failed = false;

/// Returns the errno value with which this call must fail, or 0.
int select_error(std::string_view kind, Target target) {
  const std::string_view root = get_variable("FAULT_ROOT");
  if (root.empty() || target.path == nullptr) return 0;
  std::string path = resolve_target(target).lexically_normal().lexically_relative(root);
  if (path.empty() || path.starts_with("..")) return 0;
  if (path.ends_with('/')) path.pop_back();
  path = mask_identifiers(path);

  static std::atomic<long> match_count = 0;
  const bool is_match = kind == get_variable("FAULT_KIND") && path == get_variable("FAULT_PATH");
  const long number = is_match ? ++match_count : 0;
  const bool is_failed = is_match && number >= get_integer_variable("FAULT_FIRST") &&
                         number <= get_integer_variable("FAULT_LAST");
  log_call(kind, path, is_failed);
  if (!is_failed) return 0;
  const int error = int(get_integer_variable("FAULT_ERRNO"));
  if (error == 0) std::raise(SIGKILL);
  has_thread_failed = true;
  return error;
}

/// Makes the call unless it is selected to fail. Like Linux, a failed close releases the file.
template <class Call>
auto intercept_call(std::string_view kind, Target target, const Call& call) -> decltype(call()) {
  const int previous_errno = errno;
  const int error = select_error(kind, target);
  errno = previous_errno;
  if (error == 0) return call();
  if (kind == "close") call();
  errno = error;
  if constexpr (std::is_pointer_v<decltype(call())>) {
    return nullptr;
  } else {
    return -1;
  }
}

/// posix_fallocate returns its error, and leaves errno alone.
template <class Call>
int intercept_posix_call(std::string_view kind, Target target, const Call& call) {
  const int error = select_error(kind, target);
  return error != 0 ? error : call();
}

bool is_lock_command(int command) {
  return std::ranges::contains(
      std::array{F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW}, command);
}

/// Makes a thread's delays between retries negligible.
const timespec* shorten_delay(const timespec* delay) {
  static constexpr timespec short_delay{.tv_sec = 0, .tv_nsec = 100'000};
  return has_thread_failed ? &short_delay : delay;
}

}  // namespace

// Defines the symbol `name`, whose `result` may call the C library's definition as `next`. The
// assembler label avoids a conflict with the declaration in the C library's headers.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_SYMBOL(Result, name, parameters, result)                         \
  extern "C" Result interpose_##name parameters __asm__(#name);                 \
  Result interpose_##name parameters {                                          \
    [[maybe_unused]] static const auto next =                                   \
        reinterpret_cast<decltype(&interpose_##name)>(dlsym(RTLD_NEXT, #name)); \
    return result;                                                              \
  }
#define INTERCEPT(kind, target, Result, name, parameters, arguments) \
  DEFINE_SYMBOL(Result, name, parameters,                            \
                intercept_call(kind, target, [&] { return next arguments; }))
// Also intercepts the large-file variant.
#define INTERCEPT_64(kind, target, Result, name, parameters, arguments) \
  INTERCEPT(kind, target, Result, name, parameters, arguments)          \
  INTERCEPT(kind, target, Result, name##64, parameters, arguments)

// clang-format off
#define PATH make_target(path)
#define FD Target{fd}
#define AT (Target{fd, path})
using Path = const char*;

INTERCEPT_64("open", PATH, int, open, (Path path, int flags, mode_t mode), (path, flags, mode))
INTERCEPT_64("open", AT, int, openat, (int fd, Path path, int flags, mode_t mode), (fd, path, flags, mode))
INTERCEPT_64("open", PATH, FILE*, fopen, (Path path, const char* mode), (path, mode))
INTERCEPT("open", PATH, int, __open_2, (Path path, int flags), (path, flags))
INTERCEPT("open", PATH, int, __open64_2, (Path path, int flags), (path, flags))
INTERCEPT("open", AT, int, __openat_2, (int fd, Path path, int flags), (fd, path, flags))
INTERCEPT("open", PATH, DIR*, opendir, (Path path), (path))

INTERCEPT("close", FD, int, close, (int fd), (fd))
INTERCEPT("close", Target{fileno(file)}, int, fclose, (FILE* file), (file))
INTERCEPT("close", Target{dirfd(directory)}, int, closedir, (DIR* directory), (directory))

INTERCEPT("read", FD, ssize_t, read, (int fd, void* bytes, size_t count), (fd, bytes, count))
INTERCEPT("read", FD, ssize_t, __read_chk, (int fd, void* bytes, size_t count, size_t capacity), (fd, bytes, count, capacity))
INTERCEPT_64("read", FD, ssize_t, pread, (int fd, void* bytes, size_t count, off_t offset), (fd, bytes, count, offset))
INTERCEPT_64("list", Target{dirfd(directory)}, void*, readdir, (DIR* directory), (directory))

INTERCEPT("write", FD, ssize_t, write, (int fd, const void* bytes, size_t count), (fd, bytes, count))
INTERCEPT("write", FD, ssize_t, writev, (int fd, const void* buffers, int count), (fd, buffers, count))
INTERCEPT_64("write", FD, ssize_t, pwrite, (int fd, const void* bytes, size_t count, off_t offset), (fd, bytes, count, offset))
INTERCEPT_64("write", FD, ssize_t, pwritev, (int fd, const void* buffers, int count, off_t offset), (fd, buffers, count, offset))
INTERCEPT_64("write", FD, ssize_t, sendfile, (int fd, int source, off_t* offset, size_t count), (fd, source, offset, count))
INTERCEPT("write", FD, ssize_t, copy_file_range, (int source, off_t* source_offset, int fd, off_t* offset, size_t count, unsigned flags), (source, source_offset, fd, offset, count, flags))

INTERCEPT("sync", FD, int, fsync, (int fd), (fd))
INTERCEPT("sync", FD, int, fdatasync, (int fd), (fd))
INTERCEPT("sync", FD, int, sync_file_range, (int fd, off_t offset, off_t count, unsigned flags), (fd, offset, count, flags))

// A rename or link is named by its destination.
INTERCEPT("rename", PATH, int, rename, (Path source, Path path), (source, path))
INTERCEPT("rename", AT, int, renameat, (int source_fd, Path source, int fd, Path path), (source_fd, source, fd, path))
INTERCEPT("rename", AT, int, renameat2, (int source_fd, Path source, int fd, Path path, unsigned flags), (source_fd, source, fd, path, flags))
INTERCEPT("link", PATH, int, link, (Path source, Path path), (source, path))
INTERCEPT("link", AT, int, linkat, (int source_fd, Path source, int fd, Path path, int flags), (source_fd, source, fd, path, flags))

INTERCEPT("unlink", PATH, int, unlink, (Path path), (path))
INTERCEPT("unlink", AT, int, unlinkat, (int fd, Path path, int flags), (fd, path, flags))
INTERCEPT("unlink", PATH, int, rmdir, (Path path), (path))
INTERCEPT("unlink", PATH, int, remove, (Path path), (path))
INTERCEPT("mkdir", PATH, int, mkdir, (Path path, mode_t mode), (path, mode))
INTERCEPT("mkdir", AT, int, mkdirat, (int fd, Path path, mode_t mode), (fd, path, mode))

INTERCEPT_64("stat", PATH, int, stat, (Path path, void* status), (path, status))
INTERCEPT_64("stat", PATH, int, lstat, (Path path, void* status), (path, status))
INTERCEPT_64("stat", FD, int, fstat, (int fd, void* status), (fd, status))
INTERCEPT_64("stat", AT, int, fstatat, (int fd, Path path, void* status, int flags), (fd, path, status, flags))
INTERCEPT_64("stat", PATH, int, statvfs, (Path path, void* status), (path, status))
INTERCEPT_64("stat", PATH, int, statfs, (Path path, void* status), (path, status))
INTERCEPT_64("stat", FD, int, fstatfs, (int fd, void* status), (fd, status))
INTERCEPT("stat", AT, int, statx, (int fd, Path path, int flags, unsigned mask, void* status), (fd, path, flags, mask, status))
INTERCEPT("stat", PATH, int, access, (Path path, int mode), (path, mode))
INTERCEPT("stat", AT, int, faccessat, (int fd, Path path, int mode, int flags), (fd, path, mode, flags))
INTERCEPT("stat", PATH, ssize_t, readlink, (Path path, char* bytes, size_t count), (path, bytes, count))
INTERCEPT("stat", PATH, char*, realpath, (Path path, char* resolved), (path, resolved))
// A library that was built for glibc 2.32 or older, as libstdc++ may be, calls these instead.
DEFINE_SYMBOL(int, __xstat, (int, Path path, void* status), interpose_stat(path, status))
DEFINE_SYMBOL(int, __xstat64, (int, Path path, void* status), interpose_stat(path, status))
DEFINE_SYMBOL(int, __lxstat, (int, Path path, void* status), interpose_lstat(path, status))
DEFINE_SYMBOL(int, __lxstat64, (int, Path path, void* status), interpose_lstat(path, status))
DEFINE_SYMBOL(int, __fxstat, (int, int fd, void* status), interpose_fstat(fd, status))
DEFINE_SYMBOL(int, __fxstat64, (int, int fd, void* status), interpose_fstat(fd, status))

INTERCEPT_64("truncate", PATH, int, truncate, (Path path, off_t size), (path, size))
INTERCEPT_64("truncate", FD, int, ftruncate, (int fd, off_t size), (fd, size))
INTERCEPT_64("allocate", FD, int, fallocate, (int fd, int mode, off_t offset, off_t count), (fd, mode, offset, count))
DEFINE_SYMBOL(int, posix_fallocate, (int fd, off_t offset, off_t count), intercept_posix_call("allocate", FD, [&] { return next(fd, offset, count); }))
DEFINE_SYMBOL(int, posix_fallocate64, (int fd, off_t offset, off_t count), interpose_posix_fallocate(fd, offset, count))

INTERCEPT("lock", FD, int, flock, (int fd, int operation), (fd, operation))
INTERCEPT_64("lock", (Target{fd, is_lock_command(command) ? "" : nullptr}), int, fcntl, (int fd, int command, void* argument), (fd, command, argument))

DEFINE_SYMBOL(int, nanosleep, (const timespec* delay, timespec* remainder), next(shorten_delay(delay), remainder))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
