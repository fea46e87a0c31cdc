#include "http_message.hpp"

#include <charconv>
#include <cmath>
#include <format>
#include <optional>
#include <system_error>
#include <utility>

#include <nlohmann/json.hpp>

#include "worldfarm/util/errors.hpp"

namespace worldfarm::web {
namespace {

constexpr std::size_t max_json_body_bytes = std::size_t{64} << 10;

/// Returns nothing unless all of `text` is a number.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

std::int64_t parse_bounded_integer(std::string_view name, std::string_view text, std::int64_t min,
                                   std::int64_t max) {
  const auto value = parse_number<std::int64_t>(text);
  if (!value || *value < min || *value > max) {
    throw UsageError(std::format("{} = {} is not an integer from {} to {}", name, text, min, max));
  }
  return *value;
}

const std::string& Request::get_string_parameter(const std::string& name) const {
  const auto parameter = query.find(name);
  if (parameter == query.end()) {
    throw UsageError(std::format("the query parameter `{}` is missing", name));
  }
  return parameter->second;
}

std::int64_t Request::get_integer_parameter(const std::string& name, std::int64_t min,
                                            std::int64_t max) const {
  return parse_bounded_integer(name, get_string_parameter(name), min, max);
}

double Request::get_real_parameter(const std::string& name) const {
  const std::string& text = get_string_parameter(name);
  const auto value = parse_number<double>(text);
  if (!value || !std::isfinite(*value)) {
    throw UsageError(std::format("{} = {} is not a finite number", name, text));
  }
  return *value;
}

FormFields Request::parse_form_fields() const {
  if (body.size() > max_json_body_bytes) {
    throw HttpError(HttpStatus::content_too_large,
                    std::format("the JSON body of {} bytes exceeds the limit of {} KiB",
                                body.size(), max_json_body_bytes >> 10));
  }
  // An ordered_json object copies its values recursively when it grows, so deeply nested input
  // could overflow the stack.
  const auto object = nlohmann::json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (!object.is_object()) throw UsageError("the request body must be a JSON object");
  FormFields fields;
  for (const auto& [name, value] : object.items()) {
    if (value.is_structured() || value.is_null()) {
      throw UsageError(std::format("`{}` must be a string, a number or a boolean", name));
    }
    fields[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return fields;
}

Response make_json_response(const Json& value) {
  // File names, and request text quoted in an error message, need not be valid UTF-8.
  return {.content_type = "application/json",
          .body = value.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Response make_png_response(std::string png, CachePolicy cache_policy) {
  return {.content_type = "image/png", .cache_policy = cache_policy, .body = std::move(png)};
}

Response make_error_response(HttpStatus status, const std::string& message) {
  Response response = make_json_response({{"error", message}});
  response.status = status;
  return response;
}

}  // namespace worldfarm::web
