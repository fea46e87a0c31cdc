#include "support/shell.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <cstdlib>
#include <format>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include "worldfarm/settings/values.hpp"

namespace worldfarm::test {
namespace fs = std::filesystem;

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "worldfarm-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  directory_ = fs::path(name) / "here";
  fs::create_directory(directory_);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(directory_.parent_path(), ignored);
}

CommandResult Sandbox::run(const std::string& command, int timeout_s) const {
  write("../command",
        std::format(R"(export PATH="{0}:{1}/scripts:$PATH" OMP_NUM_THREADS=1
export OMP_WAIT_POLICY=passive OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_btl=self,vader
export OMPI_MCA_oob_tcp_if_include=lo WORLDFARM_SOURCE="{1}"
export SLURM_CONF=/dev/null
{2})",
                    fs::path(WORLDFARM_PROGRAM).parent_path().string(), WORLDFARM_SOURCE, command));
  // NOLINTNEXTLINE(bugprone-command-processor): running a shell is the purpose
  const int status = std::system(
      std::format("cd '{}' && timeout -k 5 {} bash ../command </dev/null >../out 2>../err",
                  directory_.string(), WORLDFARM_TIMEOUT_FACTOR * timeout_s)
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

CommandResult Sandbox::run_script(const std::string& script,
                                  const std::vector<std::string>& arguments, int timeout_s) const {
  std::string command =
      "bash " + quote_for_shell((get_source_directory() / "tests" / script).string());
  for (const std::string& argument : arguments) command += " " + quote_for_shell(argument);
  return run(command, timeout_s);
}

std::string Sandbox::expect_script_passes(const std::string& script,
                                          const std::vector<std::string>& arguments,
                                          int timeout_s) const {
  const CommandResult result = run_script(script, arguments, timeout_s);
  EXPECT_EQ(result.status, 0) << script << "\n" << result.out << result.err;
  return result.out;
}

void Sandbox::write(const std::string& name, const std::string& content) const {
  fs::create_directories((directory_ / name).parent_path());
  std::ofstream(directory_ / name, std::ios::binary) << content;
}

std::string Sandbox::read(const std::string& name) const {
  std::ifstream file(directory_ / name, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + name);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

fs::path get_source_directory() { return WORLDFARM_SOURCE; }

}  // namespace worldfarm::test
