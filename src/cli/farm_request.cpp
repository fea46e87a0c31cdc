#include "farm_request.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "worldfarm/settings/range.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::cli {
namespace {

constexpr int max_task_count = 1'000'000;

/// `--sweep KEY=A,B` replaces any earlier sweep of that key. Duplicate values are dropped.
void apply_sweep_option(const std::string& text, Settings& settings) {
  const std::size_t equals = text.find('=');
  const std::vector<std::string> values = equals == std::string::npos
                                              ? std::vector<std::string>{}
                                              : parse_list(text.substr(equals + 1));
  if (values.empty())
    throw UsageError(std::format("--sweep {} has no values; write it as land=25,33,50", text));
  const Key& key = find_key(text.substr(0, equals));
  if (key.scope != Scope::world || key.name == "seed") {
    throw UsageError(key.name +
                     " cannot be swept; --sweep takes keys of scope world, and --seeds the seeds");
  }
  std::vector<std::string> distinct_values;
  for (const std::string& value : values) {
    std::string normalized = normalize_value(key, value);
    if (!std::ranges::contains(distinct_values, normalized))
      distinct_values.push_back(std::move(normalized));
  }
  settings.sweep[key.name] = std::move(distinct_values);
}

/// `--share K/N`
void apply_share_option(const std::string& text, farm::FarmRequest& request) {
  std::string as_range = text;
  std::ranges::replace(as_range, '/', ':');
  const std::optional<IntegerRange> range =
      text.contains('/') ? parse_integer_range(as_range) : std::nullopt;
  if (!range || range->first < 1 || range->first > range->last || range->last > max_task_count) {
    throw UsageError(std::format("--share {} is not K/N with 1 <= K <= N <= {}; write it as 2/8",
                                 text, max_task_count));
  }
  request.task_number = int(range->first);
  request.task_count = int(range->last);
}

}  // namespace

farm::FarmRequest make_farm_request(const Arguments& arguments, Settings settings) {
  for (const std::string& sweep : arguments.get_values("sweep"))
    apply_sweep_option(sweep, settings);
  if (arguments.has_option("seeds"))
    settings.set("seeds", text::join(arguments.get_values("seeds"), ","));
  farm::FarmRequest request{.settings = std::move(settings), .library = arguments.get_value("out")};
  // Each --keep is one condition, whatever commas it contains, so it bypasses the list key.
  if (arguments.has_option("keep")) request.options.keep_conditions = arguments.get_values("keep");
  if (arguments.has_option("share")) apply_share_option(arguments.get_value("share"), request);
  request.is_repair = arguments.has_option("repair");
  return request;
}

}  // namespace worldfarm::cli
