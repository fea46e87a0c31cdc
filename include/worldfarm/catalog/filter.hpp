// Evaluates a farm's `keep` conditions on single rows.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::catalog {

/// Not thread-safe: each thread needs its own.
class Filter {
 public:
  /// Throws a UsageError if a condition is invalid. `header` must outlive the filter.
  Filter(const LibraryHeader& header, const std::vector<std::string>& conditions);
  ~Filter();

  /// The indices of the conditions that `row` does not satisfy.
  std::vector<std::size_t> get_failed_conditions(const Row& row);
  bool accepts(const Row& row) { return get_failed_conditions(row).empty(); }

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Throws the UsageError that constructing a Filter would.
void check_filter_conditions(const LibraryHeader& header,
                             const std::vector<std::string>& conditions);

}  // namespace worldfarm::catalog
