#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace worldfarm::web {

/// A new directory of mode 0700 in $TMPDIR. The destructor removes it recursively.
class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    const std::filesystem::path parent = std::filesystem::temp_directory_path();
    std::string path_template = parent / "worldfarm-serve-XXXXXX";
    if (mkdtemp(path_template.data()) == nullptr) {
      const int error_number = errno;
      throw std::system_error(error_number, std::generic_category(),
                              "cannot create a temporary directory in " + parent.string());
    }
    path_ = path_template;
  }

  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace worldfarm::web
