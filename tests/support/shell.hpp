// Runs the real program as a user would, in a temporary directory.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace worldfarm::test {

struct CommandResult {
  int status;
  std::string out, err;
};

class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return directory_ / name; }

  /// Runs a bash command here, with `worldfarm` and `scripts/` on the PATH, one thread, and
  /// `mpirun` allowed more ranks than cores. Slurm commands reach no cluster but that of
  /// `local-slurm`.
  CommandResult run(const std::string& command, int timeout_s = 200) const;
  /// As `run`, for a bash script whose path is relative to tests/.
  CommandResult run_script(const std::string& script,
                           const std::vector<std::string>& arguments = {},
                           int timeout_s = 200) const;
  /// Fails the test unless the script exits with status 0. Returns its standard output.
  std::string expect_script_passes(const std::string& script,
                                   const std::vector<std::string>& arguments = {},
                                   int timeout_s = 200) const;
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

 private:
  std::filesystem::path directory_;
};

/// The root of the checkout.
std::filesystem::path get_source_directory();

}  // namespace worldfarm::test
