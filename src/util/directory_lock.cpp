#include "worldfarm/util/directory_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <mutex>
#include <random>
#include <sstream>
#include <stdexcept>

#include "worldfarm/util/files.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view lock_filename = ".worldfarm-lock";
/// A job that was just killed may still hold the lock briefly.
constexpr int max_lock_attempts = 20;
constexpr std::chrono::milliseconds lock_poll_interval{50};
constexpr std::chrono::seconds heartbeat_interval{2};
/// An owner whose heartbeat is observed to stop for this long is dead.
constexpr std::chrono::seconds heartbeat_timeout{30};
/// An older heartbeat needs no observation, even if the nodes' clocks disagree.
constexpr std::chrono::minutes max_clock_skew{10};

struct flock make_file_lock() {
  struct flock range{};
  range.l_type = F_WRLCK;
  return range;
}

struct stat get_file_status(const FileDescriptor& file) {
  struct stat status{};
  if (fstat(file.fd(), &status) != 0) throw_file_error("read", file.path(), errno);
  return status;
}

std::string get_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

/// A zombie has released its locks, but still has its process ID.
bool is_process_running(int pid) try {
  const FileDescriptor file(std::format("/proc/{}/stat", pid), O_RDONLY);
  std::string status(256, '\0');
  status.resize(file.read(status.data(), status.size()));
  return !status.contains(") Z ");
} catch (const FileError& error) {
  return error.error_number != ENOENT && error.error_number != ESRCH;
}

struct LockState {
  std::string token;  ///< "host H pid P job J inode I nonce N"
  std::uint64_t inode = 0;
  std::chrono::system_clock::time_point heartbeat;
};

/// Opens the file anew, so that a network file system revalidates its cached attributes.
std::optional<LockState> read_lock_state(const fs::path& directory) try {
  constexpr std::size_t max_token_bytes = 512;
  const FileDescriptor file(directory / lock_filename, O_RDONLY);
  std::string token(max_token_bytes, '\0');
  token.resize(file.read(token.data(), token.size()));
  const struct stat status = get_file_status(file);
  return LockState{token, status.st_ino, std::chrono::system_clock::from_time_t(status.st_mtime)};
} catch (const FileError& error) {
  if (!is_missing_file(error.error_number)) throw;
  return std::nullopt;
}

std::string make_lock_token(const FileDescriptor& file) {
  const char* job_id = std::getenv("SLURM_JOB_ID");
  return std::format("host {} pid {} job {:.32} inode {} nonce {:08x}\n", get_host_name(), getpid(),
                     job_id != nullptr && *job_id != '\0' ? job_id : "none",
                     get_file_status(file).st_ino, std::random_device()());
}

/// Describes the owner that the lock file names, unless that is certainly not writing here.
std::optional<std::string> describe_possible_owner(const std::optional<LockState>& state) {
  if (!state) return std::nullopt;
  std::string label, host, job_id;
  int pid = 0;
  std::uint64_t inode = 0;
  std::istringstream(state->token) >> label >> host >> label >> pid >> label >> job_id >> label >>
      inode;
  // Another inode means an incomplete token, or a copy of the owner's directory.
  if (inode != state->inode) return std::nullopt;
  if (host == get_host_name() && !is_process_running(pid)) return std::nullopt;
  return std::format("process {} on {}{}", pid, host,
                     job_id == "none" ? "" : " (Slurm job " + job_id + ")");
}

[[noreturn]] void throw_directory_in_use(const fs::path& directory,
                                         const std::optional<std::string>& owner) {
  throw std::runtime_error(std::format(
      "{} is in use: {} holds its lock; wait for that job or end it, or choose another directory",
      directory.string(), owner.value_or("another worldfarm")));
}

/// Returns once the previous owner is known to be dead, and throws if its heartbeat goes on.
void wait_for_dead_owner(const fs::path& directory, const DirectoryLock::LogCallback& log) {
  const std::optional<LockState> first = read_lock_state(directory);
  const std::optional<std::string> owner = describe_possible_owner(first);
  if (!owner || std::chrono::system_clock::now() - first->heartbeat > max_clock_skew) return;
  if (log) {
    log(std::format("Waiting up to {} s for a heartbeat from {}, which last held {}.",
                    heartbeat_timeout.count(), *owner, directory.string()));
  }
  for (const Timer timer; timer.elapsed_seconds() < double(heartbeat_timeout.count());) {
    std::this_thread::sleep_for(5 * lock_poll_interval);
    const std::optional<LockState> state = read_lock_state(directory);
    const std::optional<std::string> current_owner = describe_possible_owner(state);
    if (!current_owner) return;
    if (state->heartbeat != first->heartbeat) throw_directory_in_use(directory, current_owner);
  }
}

/// False if another process holds the lock. A file system without locks grants every request.
bool try_file_lock(const FileDescriptor& file) {
  struct flock range = make_file_lock();
  return fcntl(file.fd(), F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

void send_heartbeats(const std::stop_token& stop, int fd) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stop_signal;
  while (!stop_signal.wait_for(lock, stop, heartbeat_interval,
                               [&] { return stop.stop_requested(); })) {
    futimens(fd, nullptr);  // after a lasting failure, `check_owner` detects a takeover
  }
}

}  // namespace

DirectoryLock::DirectoryLock(const fs::path& directory, const LogCallback& log)
    : directory_(directory) {
  retry_io([&] {
    std::error_code error;
    fs::create_directories(directory, error);
    if (error) throw_file_error("create the directory", directory, error.value());
  });
  for (int attempt = 1;; ++attempt) {
    const FileDescriptor& file = file_.emplace(directory / lock_filename, O_RDWR | O_CREAT);
    if (try_file_lock(file)) {
      wait_for_dead_owner(directory, log);
      // The previous owner unlinks the file, possibly after this process has opened it.
      const std::optional<LockState> state = read_lock_state(directory);
      if (state && state->inode == get_file_status(file).st_ino) break;
    }
    if (attempt == max_lock_attempts)
      throw_directory_in_use(directory, describe_possible_owner(read_lock_state(directory)));
    std::this_thread::sleep_for(lock_poll_interval);
  }
  token_ = make_lock_token(*file_);
  if (ftruncate(file_->fd(), 0) != 0) throw_file_error("write", file_->path(), errno);
  file_->write(token_);
  file_->sync();  // other nodes must see the token
  heartbeat_ = std::jthread(send_heartbeats, file_->fd());
  remove_temporaries(directory);
}

DirectoryLock::~DirectoryLock() {
  heartbeat_ = {};
  try {
    check_owner(directory_, token_);
    unlink(file_->path().c_str());
  } catch (const std::exception&) {
    // Ignored: the file at that path is another job's, or will be recognized as a dead job's.
  }
}

void DirectoryLock::check_owner(const fs::path& directory, const std::string& token) {
  const std::optional<LockState> state = read_lock_state(directory);
  if (state && state->token == token) return;
  throw std::runtime_error(std::format(
      "{} no longer belongs to this job: it was removed, renamed or taken over, so nothing more is "
      "written there; resume the run where its directory is now",
      directory.string()));
}

bool DirectoryLock::is_held(const fs::path& directory) try {
  const FileDescriptor file(directory / lock_filename, O_RDONLY);
  struct flock range = make_file_lock();
  if (fcntl(file.fd(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK) return true;
  const std::optional<LockState> state = read_lock_state(directory);
  return describe_possible_owner(state) &&
         std::chrono::system_clock::now() - state->heartbeat < heartbeat_timeout;
} catch (const FileError&) {
  return false;
}

}  // namespace worldfarm
