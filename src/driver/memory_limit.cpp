// The file formats are those of cgroups(7) and proc_pid_mountinfo(5).
#include "memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/util/text.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

struct CgroupMount {
  bool is_v2;
  fs::path root;  ///< the cgroup that appears at `mount_point`; in a container, often its own
  fs::path mount_point;
};

bool lists_memory_controller(std::string_view names) {
  return std::ranges::contains(text::split(names, ","), "memory");
}

/// mountinfo writes a space or a backslash as a backslash and three octal digits.
fs::path decode_mount_path(std::string path) {
  for (std::size_t i = 0; i + 3 < path.size(); ++i) {
    if (path[i] != '\\') continue;
    int code = 0;
    std::from_chars(&path[i + 1], &path[i + 4], code, 8);
    path.replace(i, 4, 1, char(code));
  }
  return path;
}

std::vector<CgroupMount> read_memory_cgroup_mounts(const fs::path& system_root) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(system_root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    // ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS [TAG]... - TYPE SOURCE SUPER_OPTIONS
    const std::vector<std::string> fields = text::split(line, " ");
    const auto separator = std::ranges::find(fields, "-");
    if (separator - fields.begin() < 6 || fields.end() - separator < 3) continue;
    const bool is_v2 = separator[1] == "cgroup2";
    if (is_v2 || (separator[1] == "cgroup" && lists_memory_controller(fields.back())))
      mounts.push_back({is_v2, decode_mount_path(fields[3]), decode_mount_path(fields[4])});
  }
  return mounts;
}

/// This process's cgroup in the v2 hierarchy, or in the v1 hierarchy of the memory controller.
std::optional<fs::path> read_own_cgroup(const fs::path& system_root, bool is_v2) {
  std::ifstream file(system_root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    if (is_v2 ? id == "0" : lists_memory_controller(controllers)) return path;
  }
  return std::nullopt;
}

}  // namespace

MemoryLimit read_memory_limit(const fs::path& system_root) {
  MemoryLimit limit{double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE))};
  for (const CgroupMount& mount : read_memory_cgroup_mounts(system_root)) {
    const std::optional<fs::path> cgroup = read_own_cgroup(system_root, mount.is_v2);
    if (!cgroup) continue;
    fs::path relative_path = cgroup->lexically_relative(mount.root);
    if (std::ranges::contains(relative_path, fs::path(".."))) continue;  // not within this mount
    if (relative_path == ".") relative_path.clear();
    for (;; relative_path = relative_path.parent_path()) {
      const fs::path file = system_root / mount.mount_point.relative_path() / relative_path /
                            (mount.is_v2 ? "memory.max" : "memory.limit_in_bytes");
      // With no limit, v2 has the text "max", and v1 a number near 2^63.
      if (double bytes = 0; std::ifstream(file) >> bytes && bytes < limit.bytes)
        limit = {bytes, file};
      if (relative_path.empty()) break;
    }
  }
  return limit;
}

}  // namespace worldfarm::driver
