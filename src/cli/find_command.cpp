// worldfarm find
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "console.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::cli {
namespace {
namespace fs = std::filesystem;
using catalog::ListingFormat;

/// The defaults of `--limit`. A listing that goes to a file or a pipe has no default limit.
constexpr std::int64_t default_terminal_limit = 40, default_contact_sheet_limit = 48;
constexpr double max_limit = 1e15;

struct FindOptions {
  fs::path library;
  catalog::Query query;
  ListingFormat format = ListingFormat::table;
  std::vector<std::string> column_names;
  fs::path contact_sheet_path;  ///< if not empty, the sheet replaces the listing
  bool force = false;
};

FindOptions parse_find_options(const Arguments& arguments) {
  const bool is_json = arguments.has_option("json"), is_csv = arguments.has_option("csv");
  if (int(is_json) + int(is_csv) + int(arguments.has_option("sheet")) > 1)
    throw UsageError("--json, --csv and --sheet are mutually exclusive; give only one");
  return {.library = arguments.positionals.front(),
          .query = {.conditions = arguments.get_values("where"),
                    .sort_column = arguments.get_value("sort"),
                    .descending = arguments.has_option("desc"),
                    .limit = arguments.get_integer("limit", 0, max_limit).value_or(-1),
                    .include_rejected = arguments.has_option("all")},
          .format = is_json  ? ListingFormat::json
                    : is_csv ? ListingFormat::csv
                             : ListingFormat::table,
          .column_names = parse_list(arguments.get_value("columns")),
          .contact_sheet_path = arguments.get_value("sheet"),
          .force = arguments.has_option("force")};
}

/// Logs how many worlds were searched, and how many match each condition on its own.
void explain_empty_result(const fs::path& library, const catalog::Query& query) {
  if (query.limit == 0) return;
  const std::int64_t searched_count =
      catalog::count_worlds(library, {.include_rejected = query.include_rejected});
  const std::int64_t skipped_count =
      catalog::count_worlds(library, {.include_rejected = true}) - searched_count;
  std::string line = std::format("no match among {} worlds", searched_count);
  if (skipped_count > 0)
    line += std::format("; --all also searches the {} that were not kept", skipped_count);
  log_to_stderr(line);
  if (query.conditions.size() < 2) return;
  for (const std::string& condition : query.conditions) {
    const std::int64_t match_count = catalog::count_worlds(
        library, {.conditions = {condition}, .include_rejected = query.include_rejected});
    log_to_stderr(std::format("  {} match {}", match_count, condition));
  }
}

void write_contact_sheet(const FindOptions& options) {
  catalog::Query query = options.query;
  if (query.limit < 0) query.limit = default_contact_sheet_limit;
  const std::string png = catalog::render_contact_sheet(options.library, query);
  if (png.empty()) return explain_empty_result(options.library, query);
  const fs::path& path = options.contact_sheet_path;
  write_atomically(path, [&](const fs::path& temporary) {
    write_file(temporary, png);
    if (!options.force && fs::exists(path) && !has_same_content(temporary, path)) {
      throw UsageError(path.string() +
                       " exists and differs; add --force to replace it, or choose another name");
    }
  });
}

void print_listing(const FindOptions& options) {
  catalog::Query query = options.query;
  const bool is_table = options.format == ListingFormat::table;
  const bool uses_default_limit = is_table && query.limit < 0 && isatty(STDOUT_FILENO) == 1;
  if (uses_default_limit) query.limit = default_terminal_limit;
  const std::int64_t row_count = catalog::list_worlds(
      options.library, query, options.format, options.column_names,
      [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
  if (row_count == 0 && is_table) explain_empty_result(options.library, query);
  if (uses_default_limit && row_count == query.limit) {
    log_to_stderr(std::format("the first {} of {}; --limit N shows more", row_count,
                              catalog::count_worlds(options.library, query)));
  }
}

int execute_find(const Arguments& arguments, const Communicator& communicator) {
  const FindOptions options = parse_find_options(arguments);
  run_on_root(communicator, [&] {
    if (options.contact_sheet_path.empty()) {
      print_listing(options);
    } else {
      write_contact_sheet(options);
    }
  });
  return exit_done;
}

}  // namespace

Command make_find_command() {
  return {.name = "find",
          .usage =
              "LIBRARY [--where CONDITION]... [--sort COLUMN] [--desc] [--limit N] [--json | --csv "
              "| --sheet FILE]",
          .summary = "Search a seed library",
          .min_positional_count = 1,
          .max_positional_count = 1,
          .options = {{"where", "CONDITION", "An SQL expression over the columns; may be repeated"},
                      {"sort", "COLUMN", "Sort by this column; by default by seed"},
                      {"desc", "", "Sort in descending order"},
                      {"limit", "N", "List at most this many worlds"},
                      {"all", "", "Include rejected and failed seeds"},
                      {"columns", "A,B", "The columns to print, or all"},
                      {"json", "", "Print a JSON array of objects"},
                      {"csv", "", "Print CSV"},
                      {"sheet", "FILE", "Write the thumbnails as a contact sheet, in PNG format"},
                      {"force", "", "Replace the contact sheet if it exists and differs"}},
          .execute = execute_find};
}

}  // namespace worldfarm::cli
