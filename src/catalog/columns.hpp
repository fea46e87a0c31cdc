// Column lookup, and the SQL schema of the table of worlds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sqlite.hpp"
#include "worldfarm/catalog/value.hpp"

namespace worldfarm::catalog {

/// Every table starts with `id` and `seed`.
inline constexpr int key_column_count = 2;

/// Case-insensitive. Throws a UsageError that lists the columns if `name` is not among them.
std::size_t find_column_index(const std::vector<Column>& columns, std::string_view name);

/// The column definitions of a CREATE TABLE statement. `id` is the primary key.
std::string format_column_definitions(const std::vector<Column>& columns);

/// An in-memory database with an empty table `worlds`.
Database create_empty_table(const std::vector<Column>& columns);

}  // namespace worldfarm::catalog
