#include <gmock/gmock.h>

#include <string>

#include "support/shell.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class RulesFile : public testing::Test {
 protected:
  Settings resolve_with_rules(const std::string& table, Settings settings = {}) const {
    sandbox.write("rules.csv", table);
    settings.set("relief.rules", (sandbox / "rules.csv").string());
    settings.set("seed", "1");
    return settings.resolved();
  }
  std::string get_error_message(const std::string& table) const try {
    return "accepted: " + resolve_with_rules(table).to_manifest();
  } catch (const UsageError& error) {
    return error.what();
  }
  Sandbox sandbox;
};

TEST_F(RulesFile, AcceptsCommonCsvDialects) {
  const std::string expected =
      resolve_with_rules("continents,3..6\nsmaller part,30\nocean,12.5\nshapes,rectangles\n")
          .to_manifest();
  EXPECT_THAT(expected, AllOf(HasSubstr("\"pangaea\""), HasSubstr("\"3..6\""),
                              HasSubstr("ocean = 12.5"), Not(HasSubstr(".csv"))));
  for (const char* table :
       {"\xef\xbb\xbfRule;Value\r\nContinents;3-6\r\nSmaller part;30 %\r\nOcean "
        "size;12,5%\r\nShapes;Rectangles\r\n;\r\n",
        "sep=,\n\"My rules,\nfor Friday\",,\n,,\n,Min continents,3\n,Max "
        "continents,6.0\n,\"smaller_part\",\"30\"\n,ocean,12.5,wide\n,shapes,rectangles",
        "continents\t3 to 6\rrelief.smaller-part\t30\rocean\t12.5\rshapes\trectangles\r"}) {
    EXPECT_EQ(resolve_with_rules(table).to_manifest(), expected) << table;
  }
}

TEST_F(RulesFile, IsOverriddenByFlags) {
  Settings flags;
  flags.set("relief.continents", "2");
  const Settings settings = resolve_with_rules("continents,5\nocean,30\n", flags);
  EXPECT_EQ(settings.get_string("relief.continents"), "2");
  EXPECT_EQ(settings.get_real("relief.ocean"), 30);
}

TEST_F(RulesFile, InvalidOrAmbiguousRulesAreRejectedWithTheirRow) {
  EXPECT_THAT(get_error_message("contnents,5\n"),
              AllOf(HasSubstr("rules.csv:1:"), HasSubstr("'continents'")));
  EXPECT_THAT(get_error_message("rule,value\r\n\r\nocean,0.15\r\n"),
              AllOf(HasSubstr("rules.csv:3:"), HasSubstr("1 to 60")));
  EXPECT_THAT(get_error_message("continents,5\nocean,12,5\n"), HasSubstr("two values"));
  EXPECT_THAT(get_error_message("continents,5\ncontinents,6\n"), HasSubstr("twice"));
  EXPECT_THAT(get_error_message("continents,07-Mar\n"), HasSubstr("4..7"));
  EXPECT_THAT(get_error_message("min continents,3\n"), HasSubstr("both"));
  EXPECT_THAT(get_error_message("ocean,\n"), HasSubstr("no value"));
  EXPECT_THAT(get_error_message("rule,value\n"), HasSubstr("no rules"));
  EXPECT_THAT(get_error_message(std::string("PK\3\4\0\0", 6)), HasSubstr("save it as CSV"));
}

}  // namespace
}  // namespace worldfarm::test
