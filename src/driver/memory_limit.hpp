// The memory that this process's job may use on this node.
#pragma once

#include <filesystem>

namespace worldfarm::driver {

struct MemoryLimit {
  double bytes = 0;
  std::filesystem::path cgroup_file{};  ///< sets the limit; empty if the physical memory does
};

/// The least of the physical memory and the limits of this process's cgroup (v1 or v2) and its
/// ancestors. `system_root` contains `proc` and `sys`. A limit that cannot be read does not apply.
MemoryLimit read_memory_limit(const std::filesystem::path& system_root = "/");

}  // namespace worldfarm::driver
