// Formats the result of a query as a table, JSON or CSV.
#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>
#include <variant>

#include "columns.hpp"
#include "conditions.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/settings/csv.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

using TextSink = std::function<void(std::string_view)>;

constexpr std::array<std::string_view, 9> default_table_columns{
    "seed",  "continents", "islands", "largest_landmass", "highest_peak_m", "longest_river_km",
    "lakes", "sail_round", "fairness"};
/// Spreadsheets round a number with more digits.
constexpr std::size_t max_spreadsheet_digits = 15;

/// A finite number at full precision; empty for any other value.
std::string format_exact_number(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  const auto* real = std::get_if<double>(&value);
  return real != nullptr && std::isfinite(*real) ? text::format_number(*real) : "";
}

std::string format_json_cell(const Value& value) {
  if (const auto* string = std::get_if<std::string>(&value))
    return nlohmann::json(*string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const std::string number = format_exact_number(value);
  return number.empty() ? "null" : number;
}

/// Prefixes an apostrophe to a cell that a spreadsheet would evaluate as a formula or round.
std::string format_csv_cell(const Value& value) {
  const auto* string = std::get_if<std::string>(&value);
  std::string cell = string != nullptr ? *string : format_exact_number(value);
  const bool is_long_number = !std::holds_alternative<double>(value) &&
                              cell.size() > max_spreadsheet_digits &&
                              cell.find_first_not_of("0123456789e") == std::string::npos &&
                              std::ranges::count(cell, 'e') <= 1;
  if (string == nullptr && !is_long_number) return cell;
  if (is_long_number || cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, "'");
  std::ostringstream quoted;
  quoted << std::quoted(cell, '"', '"');
  return quoted.str();
}

std::string format_table_cell(const Value& value) {
  if (const auto* string = std::get_if<std::string>(&value)) {
    std::string printable = *string;
    std::ranges::replace_if(printable, [](unsigned char c) { return c < ' '; }, ' ');
    return printable;
  }
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && std::isfinite(*real) && *real != std::floor(*real))
    return std::format("{:.3f}", *real);
  const std::string number = format_exact_number(value);
  return number.empty() ? "-" : number;
}

std::string format_cell(ListingFormat format, const std::string& column_name, const Value& value) {
  if (format == ListingFormat::table) return format_table_cell(value);
  if (format == ListingFormat::csv) return format_csv_cell(value);
  return '"' + column_name + "\": " + format_json_cell(value);
}

/// Writes right-aligned columns in batches of rows, so that memory use is bounded. A column is as
/// wide as its widest cell so far.
class TableWriter {
 public:
  explicit TableWriter(const TextSink& write) : write_(write) {}

  void add_row(std::vector<std::string> cells) {
    constexpr std::size_t rows_per_batch = 1000;
    widths_.resize(cells.size());
    for (std::size_t k = 0; k < cells.size(); ++k)
      widths_[k] = std::max(widths_[k], cells[k].size());
    buffered_rows_.push_back(std::move(cells));
    if (buffered_rows_.size() == rows_per_batch) flush();
  }

  void flush() {
    for (const std::vector<std::string>& cells : buffered_rows_) {
      std::string line;
      for (std::size_t k = 0; k < cells.size(); ++k)
        line += std::format("{}{:>{}}", k == 0 ? "" : "  ", cells[k], widths_[k]);
      write_(line + "\n");
    }
    buffered_rows_.clear();
  }

 private:
  const TextSink& write_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> buffered_rows_;
};

/// The indices of the columns to print, in output order.
std::vector<std::size_t> select_columns(const LibraryHeader& header, const Query& query,
                                        ListingFormat format,
                                        const std::vector<std::string>& requested) {
  const std::vector<Column> columns = header.get_columns();
  const bool select_all = requested.empty()
                              ? format != ListingFormat::table
                              : requested.size() == 1 && normalize_name(requested[0]) == "all";
  std::vector<std::size_t> indices;
  if (!select_all && !requested.empty()) {
    const auto add_column = [&](std::string_view name) {
      const std::size_t index = find_column_index(columns, name);
      if (!std::ranges::contains(indices, index)) indices.push_back(index);
    };
    if (format == ListingFormat::json)
      std::ranges::for_each(std::array{"id", "seed", "digest"}, add_column);
    std::ranges::for_each(requested, add_column);
    return indices;
  }
  std::set<std::string> names = check_conditions(query.conditions, columns);
  for (const std::string_view name : default_table_columns) names.emplace(name);
  for (const Column& column : header.swept_columns) names.insert({"id", column.name});
  if (!query.sort_column.empty())
    names.insert(columns[find_column_index(columns, query.sort_column)].name);
  if (query.include_rejected) names.insert({"kept", "error"});
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (select_all || names.contains(columns[index].name)) indices.push_back(index);
  }
  return indices;
}

}  // namespace

std::int64_t list_worlds(const fs::path& library, const Query& query, ListingFormat format,
                         const std::vector<std::string>& column_names, const TextSink& write) {
  LibraryIndex index(library);
  const LibraryHeader& header = index.header();
  const std::vector<Column> columns = header.get_columns();
  const std::vector<std::size_t> selected = select_columns(header, query, format, column_names);
  std::vector<std::string> headings(selected.size());
  std::ranges::transform(selected, headings.begin(),
                         [&](std::size_t k) { return columns[k].name; });

  TableWriter table(write);
  if (format == ListingFormat::table) table.add_row(headings);
  if (format == ListingFormat::csv) write(text::join(headings, ",") + "\n");
  std::int64_t row_count = 0;
  index.for_each_match(query, [&](std::int64_t id) {
    const std::vector<Value> values = header.get_row_values(index.get_row(id));
    std::vector<std::string> cells(selected.size());
    for (std::size_t k = 0; k < selected.size(); ++k)
      cells[k] = format_cell(format, headings[k], values[selected[k]]);
    switch (format) {
      case ListingFormat::table:
        table.add_row(std::move(cells));
        break;
      case ListingFormat::json:
        write((row_count == 0 ? "[\n{" : ",\n{") + text::join(cells, ", ") + "}");
        break;
      case ListingFormat::csv:
        write(text::join(cells, ",") + "\n");
        break;
    }
    ++row_count;
  });
  if (row_count > 0) table.flush();  // an empty table has no heading line either
  if (format == ListingFormat::json) write(row_count == 0 ? "[]\n" : "\n]\n");
  return row_count;
}

}  // namespace worldfarm::catalog
