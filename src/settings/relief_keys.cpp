#include "worldfarm/settings/relief_keys.hpp"

#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/range.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

/// With more, some could not have the 3% of the land that defines a continent.
constexpr int max_continent_count = 16;

IntegerRange parse_continent_range(std::string_view input) {
  const auto range = parse_integer_range(input);
  if (!range || range->first < 1 || range->first > range->last ||
      range->last > max_continent_count) {
    throw UsageError(std::format("use a number from 1 to {}, or an ascending range such as 4..7",
                                 max_continent_count));
  }
  return *range;
}

std::string normalize_continent_range(std::string_view input) {
  const auto [min_count, max_count] = parse_continent_range(input);
  return min_count == max_count ? std::to_string(max_count)
                                : std::format("{}..{}", min_count, max_count);
}

}  // namespace

std::vector<Key> get_relief_keys() {
  std::vector<std::string> method_names;
  for (const relief::Method& method : relief::get_methods()) method_names.emplace_back(method.name);
  return {
      {.name = "relief.method",
       .type = ValueType::choice,
       .default_value = "noise",
       .help = "The method that generates the initial heights",
       .choices = method_names},
      {.name = "relief.roughness",
       .type = ValueType::percent,
       .default_value = "50",
       .help = "diamond-square, blend: the amplitude of small features relative to large ones",
       .max = 100},
      {.name = "relief.passes",
       .type = ValueType::integer,
       .help =
           "averaging: the number of smoothing passes over the random heights; by default more on "
           "larger maps",
       .max = 100'000},
      {.name = "relief.shores",
       .type = ValueType::percent,
       .default_value = "50",
       .help = "blend: how strongly the shores of seas and lakes are roughened",
       .max = 100},
      {.name = "relief.continents",
       .default_value = "4..7",
       .help = "pangaea: the number of continents, or a range from which the seed selects it",
       .normalize = normalize_continent_range},
      {.name = "relief.smaller-part",
       .type = ValueType::percent,
       .default_value = "25",
       .help = "pangaea: the minimum percentage of a split continent's land that its smaller part "
               "keeps",
       .min = 1,
       .max = 50},
      {.name = "relief.ocean",
       .type = ValueType::percent,
       .default_value = "15",
       .help =
           "pangaea: the percentage of a split continent that becomes the ocean between its parts",
       .min = 1,
       .max = 60},
      {.name = "relief.shapes",
       .type = ValueType::choice,
       .default_value = "irregular",
       .help = "pangaea: the outlines of the continents",
       .choices = {"irregular", "rectangles"}},
      {.name = "relief.rules",
       .scope = Scope::invocation,
       .type = ValueType::path,
       .help = "pangaea: a CSV file of its rules, in two columns (rule, value)"},
  };
}

relief::Params parse_relief_params(const Settings& settings) {
  relief::Params params;
  params.method = settings.get_string("relief.method");
  params.roughness = settings.get_real("relief.roughness") / 100;
  if (settings.has_value("relief.passes")) {
    params.pass_count = int(settings.get_integer("relief.passes"));
  }
  params.shore_roughness = settings.get_real("relief.shores") / 100;
  const IntegerRange continents = parse_continent_range(settings.get_string("relief.continents"));
  params.pangaea = {.min_continents = int(continents.first),
                    .max_continents = int(continents.last),
                    .min_part_fraction = settings.get_real("relief.smaller-part") / 100,
                    .ocean_fraction = settings.get_real("relief.ocean") / 100,
                    .use_rectangles = settings.get_string("relief.shapes") == "rectangles"};
  return params;
}

}  // namespace worldfarm
