#include "directory_queries.hpp"

#include <system_error>

#include "worldfarm/util/file_error.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;

std::set<std::string> list_filenames(const fs::path& directory) {
  return retry_io([&] {
    std::set<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
      names.insert(entry->path().filename());
    }
    if (error && !is_missing_file(error.value()))
      throw_file_error("read", directory, error.value());
    return names;
  });
}

}  // namespace worldfarm::catalog
