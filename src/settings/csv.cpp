#include "worldfarm/settings/csv.hpp"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/tokenizer.hpp>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

using CsvRow = std::vector<std::string>;

/// Selects the separator that occurs on the most lines. A comma loses ties, because it may be a
/// decimal separator.
char detect_csv_separator(std::string_view content) {
  constexpr std::size_t sample_bytes = 1 << 14;
  const std::vector<std::string> lines = text::split(content.substr(0, sample_bytes), "\r\n");
  return std::ranges::max(std::string_view("\t;,"), {}, [&](char separator) {
    return std::ranges::count_if(lines,
                                 [&](const std::string& line) { return line.contains(separator); });
  });
}

/// Removes the first row from `content` and returns it. A quoted newline is part of a cell.
std::string_view consume_csv_row(std::string_view& content) {
  bool is_quoted = false;
  const auto* end = std::ranges::find_if(content, [&](char c) {
    if (c == '"') is_quoted = !is_quoted;
    return !is_quoted && (c == '\n' || c == '\r');
  });
  if (is_quoted) throw UsageError("unterminated quotation mark; close or remove it");
  const std::string_view row(content.begin(), end);
  content.remove_prefix(std::min(row.size() + 1, content.size()));
  return row;
}

CsvRow split_csv_row(std::string_view row, char separator) {
  using Separator = boost::escaped_list_separator<char>;
  CsvRow cells;
  const Separator no_escapes("", {separator}, "\"");
  for (const std::string& cell :
       boost::tokenizer<Separator, const char*>(row.begin(), row.end(), no_escapes)) {
    cells.emplace_back(text::trim(cell));
  }
  return cells;
}

}  // namespace

void read_csv_rows(const std::filesystem::path& path, std::uintmax_t max_bytes,
                   const std::function<void(const CsvRow&)>& visit) {
  std::string content(text::strip_utf8_bom(read_file(path, max_bytes)));
  if (content.contains('\0')) {
    throw UsageError(path.string() +
                     " is a workbook, UTF-16 text or a binary file; save it as CSV (UTF-8)");
  }
  // Normalize the line endings, so that row numbers match the spreadsheet's.
  if (content.contains('\n')) std::erase(content, '\r');

  const char separator = detect_csv_separator(content);
  std::string_view remaining = content;
  for (std::int64_t row_number = 1; !remaining.empty(); ++row_number) {
    try {
      const CsvRow cells = split_csv_row(consume_csv_row(remaining), separator);
      if (!std::ranges::all_of(cells, &std::string::empty)) visit(cells);
    } catch (const UsageError& error) {
      throw UsageError(std::format("{}:{}: {}", path.string(), row_number, error.what()));
    }
  }
}

std::string normalize_name(std::string_view input) {
  std::string name = text::to_lower(input);
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0; });
  return name;
}

}  // namespace worldfarm
