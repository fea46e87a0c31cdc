// Köppen-Geiger classes, as Kottek et al. (2006) define them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm {

// clang-format off
enum class Koppen : std::uint8_t {
  sea, Af, Am, As, Aw, BSh, BSk, BWh, BWk, Cfa, Cfb, Cfc, Csa, Csb, Csc, Cwa, Cwb, Cwc,
  Dfa, Dfb, Dfc, Dfd, Dsa, Dsb, Dsc, Dsd, Dwa, Dwb, Dwc, Dwd, EF, ET };
inline constexpr std::array<std::string_view, 32> koppen_names{
  "sea", "Af", "Am", "As", "Aw", "BSh", "BSk", "BWh", "BWk", "Cfa", "Cfb", "Cfc", "Csa", "Csb",
  "Csc", "Cwa", "Cwb", "Cwc", "Dfa", "Dfb", "Dfc", "Dfd", "Dsa", "Dsb", "Dsc", "Dsd", "Dwa", "Dwb",
  "Dwc", "Dwd", "EF", "ET"};
// clang-format on

/// In °C: the annual mean, and the means of the warmest and the coldest month.
struct AnnualTemperature {
  float mean, warmest, coldest;
};

/// In mm: the total of a half year, and its driest and wettest month.
struct HalfYearPrecipitation {
  float total, driest, wettest;
};

/// Returns the `Koppen` value, by the paper's thresholds. The function is branch-free and returns
/// an int, so that a loop over it vectorizes at full width.
constexpr int classify_koppen(AnnualTemperature celsius, HalfYearPrecipitation summer,
                              HalfYearPrecipitation winter) {
  using enum Koppen;
  const auto select = [](bool condition, auto a, auto b) { return condition ? int(a) : int(b); };
  const float rain = summer.total + winter.total;
  const float driest = exact::min(summer.driest, winter.driest);
  const bool drier_summer = summer.driest < winter.driest;

  const int polar = select(celsius.warmest < 0, EF, ET);

  const float seasonal_offset = 3 * winter.total >= 2 * rain   ? 0
                                : 3 * summer.total >= 2 * rain ? 28
                                                               : 14;
  const float dryness_threshold = 2 * celsius.mean + seasonal_offset;
  const int arid =
      select(rain > 5 * dryness_threshold, BSh, BWh) + select(celsius.mean >= 18, 0, 1);

  const int seasonal = select(rain >= 25 * (100 - driest), Am, select(drier_summer, As, Aw));
  const int equatorial = select(driest >= 60, Af, seasonal);

  // For a sinusoidal annual cycle, the fourth warmest month is 45 degrees from the peak.
  const float fourth_warmest = exact::lerp(celsius.mean, celsius.warmest, 0.7071f);
  const int cool = select(fourth_warmest >= 10, 1, select(celsius.coldest > -38, 2, 3));
  const int third_letter = select(celsius.warmest >= 22, 0, cool);
  const bool snow = celsius.coldest <= -3;
  const int humid = select(snow, Dfa, Cfa);
  const int if_drier_summer =
      select(summer.driest < exact::min(winter.wettest / 3, 40), select(snow, Dsa, Csa), humid);
  const int if_drier_winter =
      select(summer.wettest > 10 * winter.driest, select(snow, Dwa, Cwa), humid);
  const int temperate = select(drier_summer, if_drier_summer, if_drier_winter) + third_letter;

  const int moist = select(celsius.coldest >= 18, equatorial, temperate);
  return select(celsius.warmest < 10, polar, select(rain < 10 * dryness_threshold, arid, moist));
}

}  // namespace worldfarm
