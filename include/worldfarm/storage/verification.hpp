// The result of `worldfarm verify`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace worldfarm::storage {

struct VerificationProblem {
  std::filesystem::path path;
  std::string description;  ///< continues the path, such as "is damaged: /rain fails its checksum"
  std::string remedy{};     ///< what to do; storage leaves it to its caller
  /// Whether the file could not be read, so that it may be intact.
  bool is_io_error = false;
};

struct VerificationReport {
  std::int64_t file_count = 0;  ///< checked, with or without a problem
  std::vector<VerificationProblem> problems{};

  void merge(const VerificationReport& other) {
    file_count += other.file_count;
    problems.append_range(other.problems);
  }
};

}  // namespace worldfarm::storage
