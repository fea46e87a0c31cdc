// A library for LD_PRELOAD that simulates a step that outlasts a job: renaming anything to the
// filename in STALLED_FILENAME never returns.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

extern "C" [[gnu::visibility("default")]] int renameat2(int old_directory_fd, const char* old_path,
                                                        int new_directory_fd, const char* new_path,
                                                        unsigned flags) noexcept {
  const char* stalled_filename = std::getenv("STALLED_FILENAME");
  std::string_view filename = new_path;
  filename.remove_prefix(filename.rfind('/') + 1);
  constexpr std::string_view message = "The rename is stalled.\n";
  if (stalled_filename != nullptr && filename == stalled_filename &&
      write(STDERR_FILENO, message.data(), message.size()) > 0) {
    for (;;) pause();
  }
  return int(syscall(SYS_renameat2, old_directory_fd, old_path, new_directory_fd, new_path, flags));
}

extern "C" [[gnu::visibility("default")]] int rename(const char* old_path,
                                                     const char* new_path) noexcept {
  return renameat2(AT_FDCWD, old_path, AT_FDCWD, new_path, 0);
}
