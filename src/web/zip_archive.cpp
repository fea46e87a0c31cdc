#include "zip_archive.hpp"

#include <cstddef>
#include <format>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>

#include <zip.h>

namespace worldfarm::web {

namespace fs = std::filesystem;

void write_zip_archive(const fs::path& archive_path, const fs::path& directory,
                       const fs::path& root_name) {
  const auto check_success = [&](bool is_success) {
    if (is_success) return;
    throw std::runtime_error(
        std::format("cannot write {}; check the free space in $TMPDIR", archive_path.string()));
  };
  const auto close_archive = [](zipFile handle) { return zipClose(handle, nullptr); };
  std::unique_ptr<void, decltype(close_archive)> archive(
      zipOpen64(archive_path.c_str(), APPEND_STATUS_CREATE));
  check_success(archive != nullptr);

  zip_fileinfo file_info{};  // dated 1980-01-01, the ZIP epoch
  file_info.tmz_date.tm_mday = 1;
  constexpr std::size_t buffer_bytes = 1 << 16;
  std::string buffer(buffer_bytes, '\0');
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (!entry.is_regular_file()) continue;
    const fs::path name = root_name / entry.path().lexically_relative(directory);
    check_success(zipOpenNewFileInZip(archive.get(), name.c_str(), &file_info, nullptr, 0, nullptr,
                                      0, nullptr, /*method=*/0, /*level=*/0) == ZIP_OK);
    std::ifstream input(entry.path(), std::ios::binary);
    while (input.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
      check_success(zipWriteInFileInZip(archive.get(), buffer.data(), unsigned(input.gcount())) ==
                    ZIP_OK);
    }
    check_success(input.eof() && zipCloseFileInZip(archive.get()) == ZIP_OK);
  }
  check_success(close_archive(archive.release()) == ZIP_OK);
}

}  // namespace worldfarm::web
