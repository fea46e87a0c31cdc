#include "worldfarm/catalog/filter.hpp"

#include <span>
#include <utility>

#include "columns.hpp"
#include "conditions.hpp"
#include "sqlite.hpp"

namespace worldfarm::catalog {
namespace {

/// The columns up to `digest`. The later ones hold the result of filtering.
std::vector<Column> get_filterable_columns(const LibraryHeader& header) {
  std::vector<Column> columns = header.get_columns();
  columns.resize(find_column_index(columns, "digest") + 1);
  return columns;
}

}  // namespace

/// A table that holds one row at a time, and a query with one result column per condition.
struct Filter::Impl {
  const LibraryHeader& header;
  std::size_t condition_count, column_count;
  Database database;
  Statement insert, evaluate;
};

Filter::Filter(const LibraryHeader& header, const std::vector<std::string>& conditions) {
  check_filter_conditions(header, conditions);
  const std::vector<Column> columns = get_filterable_columns(header);
  Database database = create_empty_table(columns);
  std::string select = "SELECT 1";
  for (const std::string& condition : conditions)
    select += ", " + parenthesize(condition) + " IS TRUE";
  Statement insert =
      database.prepare("INSERT INTO worlds VALUES " + format_placeholders(columns.size()));
  Statement evaluate = database.prepare(select + " FROM worlds");
  impl_ = std::make_unique<Impl>(header, conditions.size(), columns.size(), std::move(database),
                                 std::move(insert), std::move(evaluate));
}

Filter::~Filter() = default;

std::vector<std::size_t> Filter::get_failed_conditions(const Row& row) {
  std::vector<std::size_t> failed;
  if (impl_->condition_count == 0) return failed;
  const std::vector<Value> values = impl_->header.get_row_values(row);
  impl_->evaluate.reset();
  impl_->database.execute("DELETE FROM worlds");
  impl_->insert.bind(std::span(values).first(impl_->column_count)).step();
  impl_->evaluate.step();
  for (std::size_t index = 0; index < impl_->condition_count; ++index) {
    if (impl_->evaluate.get_integer(int(index) + 1) == 0) failed.push_back(index);
  }
  return failed;
}

void check_filter_conditions(const LibraryHeader& header,
                             const std::vector<std::string>& conditions) {
  check_conditions(conditions, get_filterable_columns(header));
}

}  // namespace worldfarm::catalog
