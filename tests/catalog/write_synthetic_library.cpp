// Writes an indexed library of synthetic rows, for timing `worldfarm find`.
#include <cstdio>
#include <exception>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "synthetic_rows.hpp"
#include "worldfarm/catalog/library_index.hpp"

int main(int argc, char** argv) try {
  using namespace worldfarm;
  if (argc != 3) throw std::invalid_argument("usage: write_synthetic_library LIBRARY ROW_COUNT");
  const std::filesystem::path library = argv[1];
  const std::int64_t row_count = std::stoll(argv[2]);
  if (std::filesystem::exists(library))
    throw std::invalid_argument(library.string() + " exists; choose a new directory");
  const auto header = catalog::LibraryHeader::from_settings({});
  header.initialize_library(library);
  test::write_synthetic_shard(library, header, 1, row_count);
  catalog::update_index(library, header);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
