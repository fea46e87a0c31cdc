// HTTP requests, responses and errors, independent of the HTTP library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace worldfarm::web {

using Json = nlohmann::ordered_json;
/// The values of an HTML form, by field name.
using FormFields = std::map<std::string, std::string>;

inline constexpr std::size_t max_upload_bytes = std::size_t{64} << 20;

enum class HttpStatus {
  ok = 200,
  permanent_redirect = 308,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  content_too_large = 413,
  too_many_requests = 429,
  internal_server_error = 500
};

/// Fails a request with `status`. A UsageError gives status 400, and any other exception 500.
struct HttpError : std::runtime_error {
  HttpError(HttpStatus error_status, const std::string& message)
      : std::runtime_error(message), status(error_status) {}
  HttpStatus status;
};

struct Request {
  std::string method;
  std::vector<std::string> path_segments;  ///< without the token
  std::map<std::string, std::string> query;
  std::string body;

  /// Each throws a UsageError if the query parameter is missing, malformed or out of range.
  const std::string& get_string_parameter(const std::string& name) const;
  std::int64_t get_integer_parameter(const std::string& name, std::int64_t min,
                                     std::int64_t max) const;
  double get_real_parameter(const std::string& name) const;

  /// Parses `body`, which must be a JSON object of scalars and at most 64 KiB long.
  FormFields parse_form_fields() const;
};

/// Throws a UsageError that cites `name` unless `text` is an integer in [min, max].
std::int64_t parse_bounded_integer(std::string_view name, std::string_view text, std::int64_t min,
                                   std::int64_t max);

enum class CachePolicy { no_store, cacheable };

struct Response {
  HttpStatus status = HttpStatus::ok;
  std::string content_type;
  CachePolicy cache_policy = CachePolicy::no_store;
  std::string body{};
  std::filesystem::path body_file{};  ///< if set, streamed instead of `body`
  /// If set, the response is an attachment. Not escaped: use only letters, digits and `-_.`.
  std::string download_filename{};
};

/// Writes NaN and infinity as null, and replaces invalid UTF-8 with U+FFFD.
Response make_json_response(const Json& value);
Response make_png_response(std::string png, CachePolicy cache_policy);
/// The body is `{"error": message}`.
Response make_error_response(HttpStatus status, const std::string& message);

}  // namespace worldfarm::web
