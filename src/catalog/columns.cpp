#include "columns.hpp"

#include <format>
#include <span>

#include "worldfarm/settings/csv.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::catalog {

std::size_t find_column_index(const std::vector<Column>& columns, std::string_view name) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (normalize_name(column.name) == normalize_name(name)) return names.size();
    names.push_back(column.name);
  }
  throw UsageError(std::format("{} is not a column; the nearest is {}. The columns are: {}", name,
                               find_closest_match(name, names), text::join(names, ", ")));
}

std::string format_column_definitions(const std::vector<Column>& columns) {
  // Counts are REAL too, so that conditions never use integer division.
  std::string definitions = "id INTEGER PRIMARY KEY, seed INTEGER";
  for (const Column& column : std::span(columns).subspan(key_column_count)) {
    definitions +=
        std::format(", \"{}\" {}", column.name, column.is_text ? "TEXT COLLATE NOCASE" : "REAL");
  }
  return definitions;
}

Database create_empty_table(const std::vector<Column>& columns) {
  Database database;
  database.execute("CREATE TABLE worlds (" + format_column_definitions(columns) + ")");
  return database;
}

}  // namespace worldfarm::catalog
