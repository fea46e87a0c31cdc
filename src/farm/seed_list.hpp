// The seeds of a farm, without duplicates, in order of first occurrence.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/range.hpp"

namespace worldfarm::farm {

/// The upper limit of the key `seed`.
std::int64_t get_max_valid_seed();

class SeedList {
 public:
  /// `input` is a list of seeds and ranges, separated by commas, semicolons or whitespace. Or it is
  /// the path of a file that holds such lists, or a table with a `seed` column. Throws a UsageError
  /// if it is invalid or empty.
  explicit SeedList(const std::string& input);

  /// Disjoint, in input order.
  const std::vector<IntegerRange>& ranges() const { return ranges_; }
  std::int64_t count() const { return count_; }
  std::int64_t max() const { return intervals_.rbegin()->second; }
  bool contains(std::int64_t seed) const;

 private:
  void add_file(const std::string& path);
  void add_list(std::string_view list);
  void add_token(std::string_view token);
  void add_range(IntegerRange range);

  std::vector<IntegerRange> ranges_;
  /// The same seeds as sorted, disjoint, inclusive intervals: first seed to last seed.
  std::map<std::int64_t, std::int64_t> intervals_;
  std::int64_t count_ = 0;
};

}  // namespace worldfarm::farm
