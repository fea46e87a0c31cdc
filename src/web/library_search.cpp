#include "library_search.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <ranges>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

#include "worldfarm/catalog/library.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::web {
namespace {

constexpr std::int64_t max_page_row_count = 500;
constexpr std::int64_t max_row_offset = 1'000'000'000;

/// No request text reaches the SQL, except names that are in `columns`. Numbers are reformatted.
catalog::Query parse_library_query(const Request& request,
                                   const std::vector<std::string>& columns) {
  const auto validate_column = [&](const std::string& column) {
    if (!std::ranges::contains(columns, column)) {
      throw UsageError(std::format("{} is not a column; use {}", column, format_list(columns)));
    }
    return column;
  };
  catalog::Query query{.conditions = {}, .sort_column = "id", .limit = max_page_row_count};
  for (const auto& [name, value] : request.query) {
    if (name == "sort") {
      query.sort_column = validate_column(value);
    } else if (name == "descending") {
      query.descending = request.get_integer_parameter(name, 0, 1) == 1;
    } else if (name == "offset") {
      query.offset = request.get_integer_parameter(name, 0, max_row_offset);
    } else if (name == "limit") {
      query.limit = request.get_integer_parameter(name, 1, max_page_row_count);
    } else if (name.starts_with("min.") || name.starts_with("max.")) {
      const std::string column = validate_column(name.substr(name.find('.') + 1));
      query.conditions.push_back(
          std::format("\"{}\" {} {}", column, name.starts_with("min.") ? ">=" : "<=",
                      text::format_number(request.get_real_parameter(name))));
    } else {
      throw UsageError(std::format("{} is not a filter; use min.COLUMN or max.COLUMN", name));
    }
  }
  return query;
}

/// Visits the variant of one column's value, in which std::monostate is SQL's NULL.
constexpr auto column_value_to_json = []<class T>(const T& value) -> Json {
  if constexpr (std::is_same_v<T, std::monostate>) {
    return nullptr;
  } else {
    return value;
  }
};

}  // namespace

Json search_library(const std::filesystem::path& library, const Request& request) {
  const catalog::Query query = parse_library_query(request, catalog::get_numeric_columns(library));
  const catalog::QueryResult result = catalog::find_worlds(library, query);
  Json worlds = Json::array();
  for (const auto& row : result.rows) {
    Json& world = worlds.emplace_back(Json::object());
    for (const auto& [column, value] : std::views::zip(result.column_names, row)) {
      world[column] = std::visit(column_value_to_json, value);
    }
  }
  return {{"count", catalog::count_worlds(library, query)}, {"worlds", worlds}};
}

}  // namespace worldfarm::web
