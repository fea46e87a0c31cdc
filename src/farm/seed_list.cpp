#include "seed_list.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <format>
#include <iterator>
#include <optional>
#include <system_error>

#include "worldfarm/settings/csv.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::farm {
namespace {

constexpr std::uintmax_t max_seed_file_bytes = 1 << 30;
constexpr std::size_t max_quoted_token_bytes = 60;

/// A spreadsheet error value, such as #N/A or #REF!, is not a comment.
bool is_comment(std::string_view cell) {
  const bool is_error_value = cell == "#N/A" || (!cell.contains(' ') && cell.ends_with('!'));
  return cell.starts_with('#') && !is_error_value;
}

bool is_seed_heading(const std::string& cell) {
  const std::string name = normalize_name(cell);
  return name == "seed" || name == "seeds";
}

/// Prevents `1..10,000` from being read as the seeds 1 to 10 and 0.
void check_not_digit_group(std::string_view token) {
  if (token.size() == 3 && token[0] == '0' &&
      token.find_first_not_of("0123456789") == std::string_view::npos) {
    throw UsageError(std::format(
        "{} looks like part of a longer number; write numbers without thousands separators",
        token));
  }
}

}  // namespace

std::int64_t get_max_valid_seed() {
  static const auto max_seed = std::int64_t(find_key("seed").max);
  return max_seed;
}

SeedList::SeedList(const std::string& input) {
  std::error_code ignored;
  const bool is_numeric_list = input.find_first_not_of("0123456789.,- ") == std::string::npos;
  if (!is_numeric_list && std::filesystem::exists(input, ignored)) {
    add_file(input);
  } else {
    try {
      add_list(input);
    } catch (const UsageError& error) {
      // These characters occur in paths and in the extensions .csv, .tsv and .txt.
      const bool looks_like_path = input.find_first_of("/_cstvx") != std::string::npos;
      throw UsageError(std::format(
          "seeds: {}{}", looks_like_path ? "there is no such file, and " : "", error.what()));
    }
  }
  if (count_ == 0) {
    throw UsageError(
        std::format("seeds = {} contains no seeds; give a list, such as 1..1000", input));
  }
}

void SeedList::add_file(const std::string& path) {
  std::optional<std::size_t> seed_column;  // set if the file is a table with several columns
  bool lacks_seed_heading = false;         // it has a heading row, but no `seed` column
  read_csv_rows(path, max_seed_file_bytes, [&](const std::vector<std::string>& cells) {
    const std::string& first = *std::ranges::find_if_not(cells, &std::string::empty);
    if (is_comment(first)) return;
    const bool has_several_cells =
        std::ssize(cells) - std::ranges::count_if(cells, &std::string::empty) > 1;
    if (const auto heading = std::ranges::find_if(cells, is_seed_heading); heading != cells.end()) {
      lacks_seed_heading = false;
      if (has_several_cells) seed_column = heading - cells.begin();
    } else if (seed_column) {
      if (*seed_column < cells.size() && !cells[*seed_column].empty())
        add_token(cells[*seed_column]);
    } else if (count_ == 0 && std::isalpha(static_cast<unsigned char>(first[0])) != 0) {
      lacks_seed_heading = has_several_cells;
    } else if (lacks_seed_heading && has_several_cells) {
      throw UsageError("the table has no column named 'seed'; rename the column of seeds");
    } else if (!has_several_cells &&
               (first.starts_with('#') || first.find(',') < first.find('#'))) {
      add_token(first);  // rejects a spreadsheet's #N/A or "1,200"
    } else {
      add_list(text::join(cells, ","));
    }
  });
}

void SeedList::add_list(std::string_view list) {
  for (const std::string& line : text::split(list, "\n")) {
    const std::string_view uncommented = std::string_view(line).substr(0, line.find('#'));
    for (const std::string& item : text::split(uncommented, ",;[]")) {
      // Whitespace separates tokens, unless the item is one range, such as `1 .. 3`.
      const std::vector<std::string> tokens =
          parse_integer_range(item) ? std::vector{item} : text::split(item, " \t");
      for (const std::string& token : tokens) {
        if (!token.empty()) add_token(token);
      }
    }
  }
}

void SeedList::add_token(std::string_view token) {
  // `find --csv` prefixes an apostrophe to long seeds, so that spreadsheets do not round them.
  if (token.starts_with('\'')) token.remove_prefix(1);
  check_not_digit_group(token);
  const std::optional<IntegerRange> range = parse_integer_range(token);
  if (!range) {
    throw UsageError(
        std::format("'{}' is not a seed or a range; use plain digits, such as 7 or 100..2000",
                    token.substr(0, max_quoted_token_bytes)));
  }
  add_range(*range);
}

void SeedList::add_range(IntegerRange range) {
  if (range.first > range.last) {
    throw UsageError(std::format(
        "the range {}..{} is descending; put the lower seed first, and use no thousands separators",
        range.first, range.last));
  }
  if (range.last > get_max_valid_seed()) {
    throw UsageError(
        std::format("seed {} is out of range; use 0 to {}", range.last, get_max_valid_seed()));
  }
  const auto append_range = [&](std::int64_t first, std::int64_t last) {
    if (first > last) return;
    count_ += last - first + 1;
    ranges_.push_back({first, last});
  };
  // Appends the gaps between the intervals that `range` overlaps, and merges those intervals.
  IntegerRange merged = range;
  std::int64_t gap_start = range.first;
  auto interval = intervals_.upper_bound(range.first);
  if (contains(range.first)) --interval;
  while (interval != intervals_.end() && interval->first <= range.last) {
    const auto [first, last] = *interval;
    append_range(gap_start, first - 1);
    gap_start = last + 1;
    merged = {std::min(merged.first, first), std::max(merged.last, last)};
    interval = intervals_.erase(interval);
  }
  append_range(gap_start, range.last);
  intervals_[merged.first] = merged.last;
}

bool SeedList::contains(std::int64_t seed) const {
  const auto next = intervals_.upper_bound(seed);
  return next != intervals_.begin() && std::prev(next)->second >= seed;
}

}  // namespace worldfarm::farm
