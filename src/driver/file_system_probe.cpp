#include "file_system_probe.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>

#include "memory_limit.hpp"
#include "worldfarm/util/file_descriptor.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t probe_block_bytes = 1 << 20, max_probe_block_count = 63;
/// A phase starts no further write after this long.
constexpr double probe_phase_timeout_s = 0.15;
constexpr int max_overwrite_pass_count = 4;
/// Linux starts writing back at this fraction of the memory: vm.dirty_background_ratio's default.
constexpr double dirty_memory_fraction = 0.1;

/// Random, so that a compressing file system gains nothing.
std::string make_probe_block() {
  std::string block(probe_block_bytes, '\0');
  std::ranges::generate(block, [generator = std::minstd_rand(std::random_device()())] mutable {
    return char(generator());
  });
  return block;
}

/// Appends and syncs twice as much each time, so that a slow file system is given little data and a
/// fast one enough to hide its latency. Returns the rate of the last step.
double measure_sync_rate(const FileDescriptor& file, std::string_view block) {
  const Timer phase_timer;
  for (std::int64_t block_count = 1;; block_count *= 2) {
    const Timer step_timer;
    for (std::int64_t i = 0; i < block_count; ++i) file.write(block);
    file.sync();
    const std::int64_t next_total_count = 4 * block_count - 1;
    if (next_total_count > max_probe_block_count ||
        phase_timer.elapsed_seconds() > probe_phase_timeout_s)
      return double(block_count * probe_block_bytes) / step_timer.elapsed_seconds();
  }
}

double measure_overwrite_rate(const FileDescriptor& file, std::string_view block) {
  const std::int64_t file_bytes = std::max(file.size(), probe_block_bytes);
  const Timer timer;
  std::int64_t written_bytes = 0;
  do {
    file.write_at(written_bytes % file_bytes, block);
    written_bytes += probe_block_bytes;
  } while (written_bytes < max_overwrite_pass_count * file_bytes &&
           timer.elapsed_seconds() < probe_phase_timeout_s);
  return double(written_bytes) / timer.elapsed_seconds();
}

}  // namespace

FileSystemProfile measure_file_system(const fs::path& path) {
  fs::path directory = fs::absolute(path);
  while (!fs::is_directory(directory) && directory.has_relative_path())
    directory = directory.parent_path();

  const AtomicFile temporary(directory / "probe");
  const fs::path display_name = "a test file in " + directory.string();
  // A write beyond `ulimit -f` would terminate the process with SIGXFSZ.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
                      limit.rlim_cur < rlim_t{max_probe_block_count * probe_block_bytes})
    throw_file_error("write", display_name, EFBIG);
  // NFS has no O_TMPFILE.
  const FileDescriptor file(temporary.path(), O_WRONLY | O_CREAT | O_EXCL, display_name);
  fs::remove(temporary.path());

  const std::string block = make_probe_block();
  const double sync_bytes_per_s = measure_sync_rate(file, block);
  return {.directory = directory,
          .overwrite_bytes_per_s = measure_overwrite_rate(file, block),
          .sync_bytes_per_s = sync_bytes_per_s,
          .cache_bytes = dirty_memory_fraction * read_memory_limit().bytes};
}

}  // namespace worldfarm::driver
