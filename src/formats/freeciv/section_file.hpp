// A parser for Freeciv's section file format. Each entry of a section is a value, a list or a
// table.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace worldfarm::formats::freeciv {

class SectionFile {
 public:
  struct Value {
    std::string_view raw;  ///< a view of the source, without quotes and still escaped
    int line = 0;
    std::string unescape() const;
  };
  using Row = std::vector<Value>;
  /// A value or a list is one row. A table's first row names its columns.
  using Entry = std::vector<Row>;

  /// Validates all of `text`, which must outlive this object, but stores only `kept_sections`.
  SectionFile(std::string_view text, std::string source_name,
              std::span<const std::string_view> kept_sections);

  const Entry* find(std::string_view section, std::string_view key) const;
  /// The line number of the section's last entry, or of the end of the file if it has none.
  int get_last_line(std::string_view section) const;
  /// Throws a UsageError that names the file and the line.
  [[noreturn]] void throw_error(int line, std::string_view cause) const;

 private:
  class Parser;
  struct Section {
    std::map<std::string_view, Entry> entries;
    int last_line = 0;
  };
  std::string source_name_;
  std::map<std::string_view, Section> sections_;
  int current_line_ = 1;
};

}  // namespace worldfarm::formats::freeciv
