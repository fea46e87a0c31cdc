#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "worldfarm/climate/koppen.hpp"

namespace worldfarm::test {
namespace {

TEST(Koppen, EachRuleGivesItsClass) {
  struct Case {
    std::string_view name;
    AnnualTemperature celsius;
    HalfYearPrecipitation summer, winter;
  };
  const std::vector<Case> cases{{"Af", {26, 27, 18}, {1200, 60, 300}, {1000, 60, 200}},
                                {"Am", {26, 28, 24}, {1500, 100, 400}, {500, 20, 150}},
                                {"Aw", {26, 28, 24}, {1499, 100, 400}, {500, 20, 150}},
                                {"As", {26, 28, 24}, {300, 10, 90}, {800, 70, 200}},
                                {"BSh", {18, 28, 8}, {500, 40, 120}, {139, 5, 40}},
                                {"BSk", {10, 24, -5}, {170, 20, 40}, {169, 20, 40}},
                                {"BWh", {25, 35, 15}, {50, 0, 20}, {200, 10, 50}},
                                {"BWk", {8, 24, -9}, {60, 5, 15}, {60, 5, 15}},
                                {"Csa", {17, 26, 9}, {80, 2, 30}, {270, 30, 60}},
                                {"Cfa", {16, 22, 4}, {700, 90, 150}, {500, 60, 100}},
                                {"Cfb", {11, 19, -2.9f}, {300, 40, 60}, {600, 70, 130}},
                                {"Cfc", {5, 11, 0}, {400, 50, 80}, {500, 70, 90}},
                                {"Cwb", {16, 20, 12}, {900, 60, 250}, {100, 5, 40}},
                                {"Dfb", {6, 19, -3}, {400, 50, 80}, {300, 40, 60}},
                                {"Dsb", {6, 19, -8}, {150, 15, 40}, {600, 70, 130}},
                                {"Dwa", {10, 26, -8}, {600, 30, 200}, {60, 3, 20}},
                                {"Dwd", {-15, 16, -45}, {200, 10, 60}, {30, 3, 9}},
                                {"ET", {-5, 9.9f, -20}, {20, 2, 5}, {20, 2, 5}},
                                {"EF", {-30, -0.1f, -50}, {50, 5, 9}, {50, 5, 9}}};
  for (const Case& test_case : cases) {
    EXPECT_EQ(
        koppen_names.at(classify_koppen(test_case.celsius, test_case.summer, test_case.winter)),
        test_case.name);
  }
}

}  // namespace
}  // namespace worldfarm::test
