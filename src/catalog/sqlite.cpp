#include "sqlite.hpp"

#include <sqlite3.h>

#include <variant>

namespace worldfarm::catalog {
namespace {

void check_status(sqlite3* database, int status) {
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_IOERR ||
      status == SQLITE_CANTOPEN) {
    throw DatabaseFileError(sqlite3_errmsg(database));
  }
  if (status != SQLITE_OK) throw SqlError(sqlite3_errmsg(database));
}

int bind_value(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value))
    return sqlite3_bind_int64(statement, index, *integer);
  if (const auto* real = std::get_if<double>(&value))
    return sqlite3_bind_double(statement, index, *real);
  if (const auto* text = std::get_if<std::string>(&value)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT makes SQLite copy the text
    return sqlite3_bind_text(statement, index, text->data(), int(text->size()), SQLITE_TRANSIENT);
  }
  return sqlite3_bind_null(statement, index);
}

}  // namespace

Statement::Statement(sqlite3* database, const std::string& sql)
    : handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const char* tail = nullptr;
  check_status(database, sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, &tail));
  handle_.reset(prepared);
  if (tail != sql.c_str() + sql.size())
    throw SqlError("unexpected text after the end of the statement");
}

void Statement::reset() { sqlite3_reset(handle()); }

Statement& Statement::bind(std::span<const Value> values) {
  reset();
  int index = 0;
  for (const Value& value : values)
    check_status(sqlite3_db_handle(handle()), bind_value(handle(), ++index, value));
  return *this;
}

bool Statement::step() {
  const int status = sqlite3_step(handle());
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    check_status(sqlite3_db_handle(handle()), status);
  return status == SQLITE_ROW;
}

Value Statement::get_value(int column) const {
  switch (sqlite3_column_type(handle(), column)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return get_integer(column);
    case SQLITE_FLOAT:
      return sqlite3_column_double(handle(), column);
    default:
      return get_text(column);
  }
}

std::string Statement::get_text(int column) const {
  const unsigned char* chars = sqlite3_column_text(handle(), column);
  return chars == nullptr ? "" : reinterpret_cast<const char*>(chars);
}

std::int64_t Statement::get_integer(int column) const {
  return sqlite3_column_int64(handle(), column);
}

Database::Database(const std::string& filename, Access access)
    : handle_(nullptr, sqlite3_close_v2) {
  const int mode =
      access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(filename.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, "unix-none");
  handle_.reset(connection);
  check_status(handle(), status);
  // Otherwise a misspelled "column" is silently treated as a string literal.
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  // A library's index is untrusted input.
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(handle(), SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

void Database::execute(const std::string& sql) const {
  check_status(handle(), sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::string format_placeholders(std::size_t count) {
  std::string list = "(?";
  while (--count > 0) list += ", ?";
  return list + ")";
}

}  // namespace worldfarm::catalog
