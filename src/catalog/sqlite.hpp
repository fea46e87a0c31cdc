// RAII wrappers of SQLite's connection and statement handles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "worldfarm/catalog/value.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace worldfarm::catalog {

struct SqlError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The database file cannot be opened or read, or is corrupt. SQLite reports EIO as corruption, so
/// only a checksum distinguishes these.
struct DatabaseFileError : SqlError {
  using SqlError::SqlError;
};

class Statement {
 public:
  /// Throws an SqlError unless `sql` is exactly one statement.
  Statement(sqlite3* database, const std::string& sql);

  void reset();
  /// Resets the statement and binds `values` to its parameters.
  Statement& bind(std::span<const Value> values);
  Statement& bind(const Value& value) { return bind({&value, 1}); }
  /// Advances to the next result row. Returns false if there is none.
  bool step();
  Value get_value(int column) const;
  std::int64_t get_integer(int column) const;
  std::string get_text(int column) const;
  sqlite3_stmt* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// A connection; not thread-safe. It takes no file locks, which are unreliable on shared file
/// systems, so a file must not change while another process has it open.
class Database {
 public:
  enum class Access { read, write };
  static constexpr const char* in_memory = ":memory:";

  explicit Database(const std::string& filename = in_memory, Access access = Access::write);

  void execute(const std::string& sql) const;
  Statement prepare(const std::string& sql) const { return {handle(), sql}; }
  sqlite3* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// `(?, ?, ...)` with `count` placeholders; `count` is at least 1.
std::string format_placeholders(std::size_t count);

}  // namespace worldfarm::catalog
