// Reads CSV files as spreadsheet programs write them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace worldfarm {

/// Calls `visit` with the trimmed cells of each non-blank row. Detects the separator: a tab, a
/// semicolon or a comma. Prepends the path and the row number to a UsageError from `visit`.
void read_csv_rows(const std::filesystem::path& path, std::uintmax_t max_bytes,
                   const std::function<void(const std::vector<std::string>& cells)>& visit);

/// Converts `input` to lower case, and removes all but its letters and digits.
std::string normalize_name(std::string_view input);

}  // namespace worldfarm
