#include "conditions.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <string_view>

#include "columns.hpp"
#include "sqlite.hpp"
#include "worldfarm/settings/csv.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::catalog {
namespace {

constexpr std::size_t max_condition_bytes = 10'000, max_condition_count = 200;

/// None is random, reads the clock or can produce a long string. Each name has a space on both
/// sides.
constexpr std::string_view allowed_functions =
    " abs ceil coalesce exp floor glob ifnull iif instr length like ln log log10 log2 lower max"
    " min mod nullif pow power round sign sqrt substr upper ";

/// What the authorizer callback has recorded while SQLite compiled a statement.
struct AuthorizerState {
  int select_count = 0;
  std::set<std::string> columns_read;
  std::string denial_reason;
};

int authorize(void* user_data, int action, const char* /*table*/, const char* name,
              const char* /*database*/, const char* /*view*/) {
  AuthorizerState& state = *static_cast<AuthorizerState*>(user_data);
  if (action == SQLITE_READ) {
    state.columns_read.emplace(name);
    return SQLITE_OK;
  }
  if (action == SQLITE_FUNCTION) {
    if (allowed_functions.contains(std::format(" {} ", name))) return SQLITE_OK;
    state.denial_reason =
        std::format("function {}() is not allowed; use any of:{}", name, allowed_functions);
    return SQLITE_DENY;
  }
  if (action == SQLITE_SELECT && ++state.select_count == 1) return SQLITE_OK;
  state.denial_reason = "subqueries are not allowed; use only the columns of one world";
  return SQLITE_DENY;
}

/// Rejects valid SQL that never has the intended meaning: `a || b`, `1 < x < 2` and `25%`.
void check_common_mistakes(std::string_view condition) {
  constexpr std::string_view comparison_chars = "<>=!";
  constexpr std::string_view identifier_chars =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  constexpr std::array<std::string_view, 6> separator_keywords{"and",  "or",   "when",
                                                               "then", "else", "end"};
  // For each open parenthesis, the comparisons since the last comma or separator keyword.
  std::vector<int> comparison_counts{0};
  for (std::size_t start = 0; start < condition.size();) {
    const char first = condition[start];
    std::size_t end = start + 1;
    if (first == '\'' || first == '"') {
      end = std::min(condition.find(first, end), condition.size()) + 1;
    } else if (first == '(') {
      comparison_counts.push_back(0);
    } else if (first == ')' && comparison_counts.size() > 1) {
      comparison_counts.pop_back();
    } else if (first == '|' || first == '&') {
      throw UsageError(
          std::format("'{}' is not a logical operator in SQL; write AND or OR", first));
    } else if (first == ',') {
      comparison_counts.back() = 0;
    } else if (comparison_chars.contains(first)) {
      end = condition.find_first_not_of(comparison_chars, start);
      if (++comparison_counts.back() > 1)
        throw UsageError("SQL does not chain comparisons; write: x BETWEEN 5 AND 8");
    } else if (std::isalpha(static_cast<unsigned char>(first)) != 0) {
      end = condition.find_first_not_of(identifier_chars, start);
      const std::string identifier = normalize_name(condition.substr(start, end - start));
      if (std::ranges::contains(separator_keywords, identifier)) comparison_counts.back() = 0;
    } else if (first == '%' && start > 0 &&
               std::isdigit(static_cast<unsigned char>(condition[start - 1])) != 0) {
      throw UsageError("fractions range from 0 to 1; write 0.25 for 25%");
    }
    start = end;
  }
}

/// Returns the names of the columns that `condition` reads.
std::set<std::string> check_condition(const std::string& condition,
                                      const std::vector<Column>& columns) {
  check_common_mistakes(condition);
  AuthorizerState state;
  const Database database = create_empty_table(columns);
  sqlite3_set_authorizer(database.handle(), authorize, &state);
  try {
    // Only a single complete expression compiles both with and without parentheses.
    for (const std::string& expression : {condition + "\n", parenthesize(condition)}) {
      state.select_count = 0;
      const Statement statement = database.prepare("SELECT 1 FROM worlds WHERE " + expression);
      if (sqlite3_bind_parameter_count(statement.handle()) > 0)
        throw UsageError("SQL parameters are not allowed; write a literal value");
    }
  } catch (const SqlError& error) {
    constexpr std::string_view unknown_column_prefix = "no such column: ";
    const std::string_view message = error.what();
    if (!state.denial_reason.empty()) throw UsageError(state.denial_reason);
    if (message.starts_with(unknown_column_prefix)) {
      const std::size_t index =
          find_column_index(columns, message.substr(unknown_column_prefix.size()));
      throw UsageError(std::format("{}; write {}", message, columns[index].name));
    }
    throw UsageError(std::format(
        "{}; write one SQL expression, such as: continents >= 5 AND fairness > 0.9", message));
  }
  state.columns_read.erase("");
  if (state.columns_read.empty() && condition.find_first_of("'\"") != std::string::npos)
    throw UsageError("it is a string literal and reads no column; remove the inner quotes");
  return state.columns_read;
}

}  // namespace

std::set<std::string> check_conditions(const std::vector<std::string>& conditions,
                                       const std::vector<Column>& columns) {
  if (conditions.size() > max_condition_count) {
    throw UsageError(std::format("{} conditions were given; use at most {}", conditions.size(),
                                 max_condition_count));
  }
  std::set<std::string> columns_read;
  for (const std::string& condition : conditions) {
    if (condition.size() > max_condition_bytes) {
      throw UsageError(std::format("a condition has {} bytes; use at most {}", condition.size(),
                                   max_condition_bytes));
    }
    try {
      columns_read.merge(check_condition(condition, columns));
    } catch (const UsageError& error) {
      throw UsageError(std::format("in the condition \"{}\": {}", condition, error.what()));
    }
  }
  return columns_read;
}

}  // namespace worldfarm::catalog
