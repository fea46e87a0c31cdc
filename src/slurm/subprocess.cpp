#include "subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <format>
#include <memory>
#include <string_view>
#include <system_error>

namespace worldfarm::slurm {
namespace {

/// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> make_pointer_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

int to_exit_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

Environment get_environment() {
  Environment environment;
  for (char** pointer = environ; *pointer != nullptr; ++pointer) {
    const std::string_view entry = *pointer;
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos)
      environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return environment;
}

Environment get_slurm_client_environment() {
  Environment environment = get_environment();
  for (const char* prefix : {"SINFO_", "SQUEUE_", "SCONTROL_", "SCANCEL_"})
    std::erase_if(environment, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  return environment;
}

pid_t spawn_process(std::vector<std::string> command, int stdout_fd,
                    const Environment& environment) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : environment)
    entries.push_back(std::format("{}={}", name, value));
  const std::vector<char*> argv = make_pointer_array(command);
  const std::vector<char*> envp = make_pointer_array(entries);

  sigset_t empty_mask;
  sigemptyset(&empty_mask);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &empty_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, stdout_fd, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), envp.data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  return error == 0 ? child : -1;
}

ProcessResult run_process(const std::vector<std::string>& command, const Environment& environment) {
  // popen would start dash, which drops exported bash functions such as the `module` of a job.
  std::array<int, 2> pipe_fds{};
  if (pipe2(pipe_fds.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
  const auto [read_fd, write_fd] = pipe_fds;
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(fdopen(read_fd, "r"), &std::fclose);
  const pid_t child = spawn_process(command, write_fd, environment);
  close(write_fd);
  constexpr int command_not_found_status = 127;  // as a shell reports it
  if (child < 0) return {command_not_found_status, ""};

  std::string output;
  for (int byte = 0; stream && (byte = std::fgetc(stream.get())) != EOF;) output += char(byte);
  int wait_status = 0;
  while (waitpid(child, &wait_status, 0) < 0 && errno == EINTR) {
  }
  return {to_exit_status(wait_status), output};
}

}  // namespace worldfarm::slurm
