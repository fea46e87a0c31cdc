// Reads the rules of the `pangaea` method from a CSV file with the columns (rule, value).
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldfarm/settings/csv.hpp"
#include "worldfarm/settings/range.hpp"
#include "worldfarm/settings/relief_keys.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

constexpr std::uintmax_t max_rules_file_bytes = 1 << 20;
/// Together, these two rules set `relief.continents`.
constexpr std::string_view min_continents_rule = "minimum continents",
                           max_continents_rule = "maximum continents";

struct ReliefRule {
  std::string_view name, target_key;
};
constexpr std::array relief_rules{
    ReliefRule{"continents", "relief.continents"},
    ReliefRule{"number of continents", "relief.continents"},
    ReliefRule{min_continents_rule, min_continents_rule},
    ReliefRule{"min continents", min_continents_rule},
    ReliefRule{max_continents_rule, max_continents_rule},
    ReliefRule{"max continents", max_continents_rule},
    ReliefRule{"smaller part", "relief.smaller-part"},
    ReliefRule{"minimum continent size", "relief.smaller-part"},
    ReliefRule{"ocean", "relief.ocean"},
    ReliefRule{"ocean size", "relief.ocean"},
    ReliefRule{"shapes", "relief.shapes"},
    ReliefRule{"land", "land"},
};

const ReliefRule* find_relief_rule(std::string_view input) {
  const std::string name = normalize_name(input);
  const auto* found = std::ranges::find_if(relief_rules, [&](const ReliefRule& rule) {
    return name == normalize_name(rule.name) || name == normalize_name(rule.target_key);
  });
  return found == relief_rules.end() ? nullptr : found;
}

/// No rule exceeds 100, so a comma followed by one or two digits is a decimal separator.
std::string replace_decimal_comma(std::string value) {
  const std::size_t comma = value.find(',');
  if (comma == std::string::npos) return value;
  const std::size_t end = std::min(value.find_first_not_of("0123456789", comma + 1), value.size());
  if (end - comma <= 3) value[comma] = '.';
  return value;
}

class ReliefRuleTable {
 public:
  void add_row(std::vector<std::string> cells) {
    cells.erase(cells.begin(), std::ranges::find_if_not(cells, &std::string::empty));
    cells.resize(std::max<std::size_t>(cells.size(), 3));
    if (find_relief_rule(cells[0]) == nullptr && find_relief_rule(cells[1]) != nullptr &&
        is_rule_value(cells[0])) {
      std::swap(cells[0], cells[1]);
    }
    const std::string &name = cells[0], &value = cells[1];
    const ReliefRule* rule = find_relief_rule(name);
    if (rule == nullptr) {
      // Skip titles, headings and comments, which have no valid rule value in the next column.
      if (name.starts_with('#') || value.empty() || (values_.empty() && !is_rule_value(value))) {
        return;
      }
      std::vector<std::string> names;
      names.reserve(relief_rules.size());
      for (const ReliefRule& known : relief_rules) names.emplace_back(known.name);
      throw UsageError(std::format("'{}' is not a rule; the nearest is '{}'", name,
                                   find_closest_match(name, names)));
    }
    if (value.empty()) {
      throw UsageError(name + " has no value in the next column; add one, or remove the row");
    }
    if (is_rule_value(cells[2])) {
      throw UsageError(std::format(
          "{} has two values, {} and {}; give one, with a point as the decimal separator", name,
          value, cells[2]));
    }
    const bool is_bound =
        rule->target_key == min_continents_rule || rule->target_key == max_continents_rule;
    const std::string normalized = normalize_value(
        find_key(is_bound ? "relief.continents" : rule->target_key), replace_decimal_comma(value));
    if (values_.emplace(rule->target_key, normalized).first->second != normalized) {
      throw UsageError(name + " is set twice, to different values; remove one");
    }
  }

  Settings to_settings() const {
    if (values_.empty()) {
      throw UsageError("the file has no rules; write one per row, such as: continents,5");
    }
    Settings settings;
    for (const auto& [key, value] : values_) {
      if (key != min_continents_rule && key != max_continents_rule) settings.set(key, value);
    }
    const int bound_count =
        int(values_.count(min_continents_rule) + values_.count(max_continents_rule));
    if (bound_count == 0) return settings;
    if (bound_count == 1 || settings.is_explicit("relief.continents")) {
      throw UsageError(std::format("give either 'continents', or both '{}' and '{}'",
                                   min_continents_rule, max_continents_rule));
    }
    settings.set("relief.continents",
                 values_.at(min_continents_rule) + ".." + values_.at(max_continents_rule));
    return settings;
  }

 private:
  static bool is_rule_value(const std::string& cell) {
    const bool is_number =
        !cell.empty() && cell.find_first_not_of("0123456789.,% ") == std::string::npos;
    const std::vector<std::string>& shapes = find_key("relief.shapes").choices;
    return is_number || parse_integer_range(cell) ||
           std::ranges::contains(shapes, text::to_lower(cell));
  }

  std::map<std::string_view, std::string> values_;
};

}  // namespace

void resolve_relief_rules(Settings& settings) {
  if (!settings.has_value("relief.rules")) return;
  const std::string file = settings.get_string("relief.rules");
  if (settings.is_explicit("relief.method") && settings.get_string("relief.method") != "pangaea") {
    throw UsageError(std::format(
        "relief.rules is for the pangaea method, but relief.method is {}; remove one of them",
        settings.get_string("relief.method")));
  }
  ReliefRuleTable table;
  read_csv_rows(file, max_rules_file_bytes,
                [&](const std::vector<std::string>& cells) { table.add_row(cells); });
  Settings merged;
  try {
    merged = table.to_settings();
  } catch (const UsageError& error) {
    throw UsageError(file + ": " + error.what());
  }
  merged.set("relief.method", "pangaea");
  merged.merge(settings);
  merged.unset("relief.rules");
  settings = merged;
}

}  // namespace worldfarm
