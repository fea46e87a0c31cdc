#include "worldfarm/catalog/library_index.hpp"

#include <algorithm>
#include <deque>
#include <format>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "columns.hpp"
#include "conditions.hpp"
#include "index_database.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;

class LibraryIndex::Impl {
 public:
  Impl(fs::path library, LibraryHeader header, UpdatePolicy policy,
       std::set<std::string> excluded_shards)
      : library_(std::move(library)),
        header_(std::move(header)),
        columns_(header_.get_columns()),
        database_(library_, header_, policy, std::move(excluded_shards)) {}

  const LibraryHeader& header() const { return header_; }

  /// Returns `operation()`. If the index file fails, reopens it and retries.
  auto run_with_recovery(const auto& operation) try {
    for (int failure_count = 1;; ++failure_count) {
      try {
        return operation();
      } catch (const DatabaseFileError&) {
        lookup_.reset();
        if (!database_.reopen(failure_count)) throw;
      }
    }
  } catch (const SqlError& error) {
    throw make_error(error.what());
  }

  QueryError make_error(std::string_view cause) const {
    return QueryError(std::format("cannot query {}: {}", library_.string(), cause));
  }

  void verify_file() {
    if (database_.is_verified()) return;
    lookup_.reset();
    database_.reopen_verified();
  }

  std::optional<Row> select_verified_row(std::int64_t id) {
    if (!database_.is_verified()) {
      try {
        const int checksum_column = int(columns_.size()) + internal_column_count - 1;
        std::optional<Row> row = select_row(id);
        if (row && compute_row_checksum(*row) == lookup_->get_integer(checksum_column)) return row;
      } catch (const SqlError&) {
        // Ignored: corruption can cause any error, and one with another cause recurs below.
      }
      verify_file();
    }
    return select_row(id);
  }

  std::optional<Row> select_row(std::int64_t id) {
    if (!lookup_) lookup_ = database_.prepare(format_lookup_sql("*"));
    Statement& result = lookup_->bind(id);
    if (!result.step()) return std::nullopt;
    const int first_internal_column = int(columns_.size());
    Row row{.id = id};
    read_internal_columns(result, first_internal_column, row);
    if (row.status == WorldStatus::failed) {
      const int error_column = first_internal_column - 1;
      row.error = result.get_text(error_column);
      return row;
    }
    const int first_statistic_column = key_column_count + int(header_.swept_columns.size());
    const int digest_column = first_statistic_column + int(header_.statistic_count());
    for (int column = first_statistic_column; column < digest_column; ++column) {
      const Value value = result.get_value(column);
      // SQLite stores NaN as NULL.
      row.statistics.push_back(std::holds_alternative<double>(value)
                                   ? std::get<double>(value)
                                   : std::numeric_limits<double>::quiet_NaN());
    }
    row.digest = result.get_text(digest_column);
    return row;
  }

  std::int64_t select_count(const Query& query) const {
    std::int64_t count = 0;
    // The result has one row for each of the two tables.
    for (Statement result = database_.prepare(format_select_sql(query, "count(*)")); result.step();)
      count += result.get_integer(0);
    return count;
  }

  /// Selects only ids and the sort key, so that sorting a million rows does not move all columns.
  std::deque<std::int64_t> select_ids(const Query& query) const {
    const std::string sort_column =
        query.sort_column.empty() ? "id"
                                  : columns_[find_column_index(columns_, query.sort_column)].name;
    const std::string direction = query.descending ? "DESC" : "ASC";
    const bool is_id_order = sort_column == "id" || (sort_column == "seed" && !query.descending);
    const std::string sql = std::format(
        "{} ORDER BY {} LIMIT {} OFFSET {}",
        format_select_sql(query, is_id_order ? "id" : std::format("id, \"{}\"", sort_column)),
        is_id_order ? "1 " + direction : "2 " + direction + " NULLS LAST, 1", query.limit,
        query.offset);
    std::deque<std::int64_t> ids;
    for (Statement result = database_.prepare(sql); result.step();)
      ids.push_back(result.get_integer(0));
    return ids;
  }

 private:
  std::string format_select_sql(const Query& query, const std::string& result_columns) const {
    const std::set<std::string> columns_read = check_conditions(query.conditions, columns_);
    const bool include_rejected =
        query.include_rejected || columns_read.contains("kept") || columns_read.contains("error");
    std::string where;
    for (const std::string& condition : query.conditions)
      where += parenthesize(condition) + " AND ";
    where += include_rejected ? "1" : "kept";
    return std::format(
        "SELECT {0} FROM main.worlds WHERE {1} AND id NOT IN (SELECT id FROM temp.recent) "
        "UNION ALL SELECT {0} FROM temp.recent AS worlds WHERE {1}",
        result_columns, where);
  }

  fs::path library_;
  LibraryHeader header_;
  std::vector<Column> columns_;
  IndexDatabase database_;
  std::optional<Statement> lookup_;  ///< prepared on first use
};

LibraryIndex::LibraryIndex(fs::path library, LibraryHeader header, UpdatePolicy policy,
                           std::set<std::string> excluded_shards)
    : impl_(std::make_unique<Impl>(std::move(library), std::move(header), policy,
                                   std::move(excluded_shards))) {}

LibraryIndex::LibraryIndex(const fs::path& library)
    : LibraryIndex(library, LibraryHeader::read(library)) {}

LibraryIndex::LibraryIndex(LibraryIndex&&) noexcept = default;
LibraryIndex& LibraryIndex::operator=(LibraryIndex&&) noexcept = default;
LibraryIndex::~LibraryIndex() = default;

const LibraryHeader& LibraryIndex::header() const { return impl_->header(); }

std::optional<Row> LibraryIndex::find_row(std::int64_t id) {
  return impl_->run_with_recovery([&] { return impl_->select_verified_row(id); });
}

Row LibraryIndex::get_row(std::int64_t id) {
  if (std::optional<Row> row = find_row(id)) return std::move(*row);
  throw impl_->make_error(std::format("id {} has no row", id));
}

std::int64_t LibraryIndex::count_matches(const Query& query) {
  impl_->verify_file();
  return impl_->run_with_recovery([&] { return impl_->select_count(query); });
}

void LibraryIndex::for_each_match(const Query& query,
                                  const std::function<void(std::int64_t)>& visit) {
  impl_->verify_file();
  // All ids are collected before any is visited, so that a retry visits none twice.
  std::ranges::for_each(impl_->run_with_recovery([&] { return impl_->select_ids(query); }), visit);
}

void update_index(const fs::path& library, const LibraryHeader& header) {
  const IndexDatabase database(library, header, LibraryIndex::UpdatePolicy::replace_if_stale);
}

}  // namespace worldfarm::catalog
