#include "worldfarm/settings/keys.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <iterator>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "toml_string.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

constexpr std::size_t max_value_bytes = 4096;
constexpr std::size_t max_excerpt_bytes = 80;

/// Converts to lower case and removes `-`, `_` and spaces, for lenient comparison.
std::string fold_name(std::string_view word) {
  std::string folded = text::to_lower(word);
  std::erase_if(folded, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return folded;
}

/// The Levenshtein distance.
std::size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution_cost = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution_cost, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// Truncates `input` for use in an error message.
std::string make_excerpt(std::string_view input) {
  if (input.empty()) return "\"\"";
  if (input.size() <= max_excerpt_bytes) return std::string(input);
  return std::string(input.substr(0, max_excerpt_bytes)) + "...";
}

bool has_range(const Key& key) { return key.min != 0 || key.max != 0; }

void check_range(const Key& key, double number) {
  if (has_range(key) && (number < key.min || number > key.max)) {
    throw UsageError("is out of range; use " + describe_accepted_values(key));
  }
}

std::string describe_choices(const Key& key) {
  if (key.choices.size() == 1) return key.choices.front();
  const std::vector<std::string> leading_choices(key.choices.begin(), key.choices.end() - 1);
  return std::format("{} {} {}", text::join(leading_choices, ", "),
                     key.type == ValueType::list ? "and" : "or", key.choices.back());
}

const std::string* find_choice(const Key& key, std::string_view input) {
  const auto found = std::ranges::find(key.choices, fold_name(text::trim(input)), fold_name);
  return found == key.choices.end() ? nullptr : &*found;
}

std::string normalize_list(const Key& key, std::string_view input) {
  if (key.choices.empty()) return format_list(parse_list(input));
  std::vector<std::string> items;
  for (const std::string& item : text::split(input, ",; \n")) {
    if (item.empty()) continue;
    const std::string* choice = find_choice(key, item);
    if (choice == nullptr) {
      throw UsageError(std::format("contains {}, which is not known; the nearest is {}. Use {}",
                                   make_excerpt(item), find_closest_match(item, key.choices),
                                   describe_accepted_values(key)));
    }
    if (!std::ranges::contains(items, *choice)) items.push_back(*choice);
  }
  return format_list(items);
}

std::string normalize_by_type(const Key& key, std::string_view input) {
  switch (key.type) {
    case ValueType::text:
      break;
    case ValueType::path:
      if (input.empty()) throw UsageError("is empty; give a file path");
      return std::filesystem::absolute(input);
    case ValueType::flag:
      return parse_bool(input) ? "true" : "false";
    case ValueType::integer: {
      const std::int64_t number = parse_integer(input);
      check_range(key, double(number));
      return std::to_string(number);
    }
    case ValueType::percent:
      input = text::trim(input);
      if (input.ends_with('%')) input.remove_suffix(1);
      [[fallthrough]];
    case ValueType::real: {
      const double number = parse_real(input);
      check_range(key, number);
      return text::format_number(number);
    }
    case ValueType::choice:
      if (const std::string* choice = find_choice(key, input)) return *choice;
      throw UsageError("is not known; use " + describe_accepted_values(key));
    case ValueType::size: {
      const Size size = parse_size(input);
      check_range(key, size.width);
      check_range(key, size.height);
      return format_size(size);
    }
    case ValueType::box:
      return format_box(parse_box(input));
    case ValueType::duration: {
      const double seconds = parse_duration(input);
      check_range(key, seconds);
      return format_duration(seconds);
    }
    case ValueType::list:
      return normalize_list(key, input);
  }
  return std::string(input);
}

}  // namespace

const std::vector<Key>& get_all_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all;
    for (const auto table : {get_world_keys, get_relief_keys, get_format_keys, get_map_keys,
                             get_freeciv_keys, get_run_keys, get_farm_keys, get_slurm_keys}) {
      std::ranges::move(table(), std::back_inserter(all));
    }
    return all;
  }();
  return keys;
}

const Key& find_key(std::string_view name) {
  const std::vector<Key>& keys = get_all_keys();
  auto found = std::ranges::find(keys, name, &Key::name);
  if (found == keys.end()) {
    found = std::ranges::find(keys, fold_name(name),
                              [](const Key& key) { return fold_name(key.name); });
  }
  if (found != keys.end()) return *found;
  std::vector<std::string> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Key::name);
  throw UsageError(std::format("{} is not a setting; the nearest is {}", make_excerpt(name),
                               find_closest_match(name, names)));
}

std::string find_closest_match(std::string_view input, const std::vector<std::string>& candidates) {
  const auto strip_table_prefix = [](std::string_view name) {
    return name.substr(name.rfind('.') + 1);
  };
  const std::string word = fold_name(input.substr(0, max_excerpt_bytes));
  // Also compare without the table prefix, so that `ruleset` matches `freeciv.ruleset`.
  return std::ranges::min(candidates, {}, [&](const std::string& candidate) {
    const std::string folded_candidate = fold_name(candidate);
    return std::min(
        2 * compute_edit_distance(word, folded_candidate),
        2 * compute_edit_distance(strip_table_prefix(word), strip_table_prefix(folded_candidate)) +
            1);
  });
}

std::string normalize_value(const Key& key, std::string_view input) {
  if (input.size() > max_value_bytes) {
    throw UsageError(
        std::format("{} has {} bytes; use at most {}", key.name, input.size(), max_value_bytes));
  }
  std::string normalized;
  try {
    if (key.normalize == nullptr) {
      normalized = normalize_by_type(key, input);
    } else {
      normalized = key.type == ValueType::list ? key.normalize(normalize_list(key, input))
                                               : key.normalize(input);
    }
  } catch (const UsageError& error) {
    const std::string_view message = error.what();
    if (message.starts_with(key.name)) throw;
    const bool is_predicate = key.normalize == nullptr || message.starts_with("is ");
    throw UsageError(std::format("{} = {}{}{}", key.name, make_excerpt(input),
                                 is_predicate ? " " : ": ", message));
  }
  if (!is_valid_toml_string(normalized)) {
    throw UsageError(key.name +
                     " is not valid UTF-8 text; convert it, or use only ASCII characters");
  }
  return normalized;
}

std::string describe_accepted_values(const Key& key) {
  const auto describe_range_or = [&](const char* unbounded) -> std::string {
    if (!has_range(key)) return unbounded;
    const auto format_bound = [](double number) {
      if (std::abs(number) < 0x1p63) return std::format("{:.16g}", number);
      return std::string(number < 0 ? "-2^63" : "2^63");
    };
    return format_bound(key.min) + " to " + format_bound(key.max);
  };
  switch (key.type) {
    case ValueType::text:
      break;
    case ValueType::path:
      return "a file";
    case ValueType::flag:
      return "true or false";
    case ValueType::integer:
      return describe_range_or("an integer");
    case ValueType::real:
    case ValueType::percent:
      return describe_range_or("a number");
    case ValueType::choice:
      return describe_choices(key);
    case ValueType::size:
      return has_range(key) ? "WxH, each " + describe_range_or("") : "WxH";
    case ValueType::box:
      return "X,Y,W,H";
    case ValueType::duration:
      return has_range(key) ? format_duration(key.min) + " to " + format_duration(key.max)
                            : "a duration";
    case ValueType::list:
      return key.choices.empty() ? "a list" : "any of " + describe_choices(key);
  }
  return "text";
}

}  // namespace worldfarm
