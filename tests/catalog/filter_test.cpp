// Validation and evaluation of SQL conditions.
#include "worldfarm/catalog/filter.hpp"

#include <gmock/gmock.h>

#include <string>

#include "synthetic_rows.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Filter : public testing::Test {
 protected:
  void expect_rejected(const std::string& condition, const std::string& expected_message) const {
    EXPECT_THAT([&] { catalog::Filter(header, {condition}); },
                ThrowsMessage<UsageError>(HasSubstr(expected_message)))
        << condition;
  }

  catalog::LibraryHeader header = catalog::LibraryHeader::from_settings({});
};

TEST_F(Filter, AcceptsExpressionsOverOneRow) {
  for (const char* condition :
       {"continents BETWEEN 5 AND 8", "Lakes/islands>=0.5 or not sail_round -- or so",
        "\"lakes\" IN (1, 2)", "abs(land_share - 0.3) < 0.1", "digest LIKE 'a|%'",
        "(lakes > 1) = (islands > 1)", "seed % 2 = 0"}) {
    EXPECT_NO_THROW(catalog::Filter(header, {condition})) << condition;
  }
}

TEST_F(Filter, RejectsAllOtherSql) {
  for (const char* condition :
       {"", "1; DROP TABLE worlds", "1) OR (1", "1 LIMIT 1", "1 UNION SELECT 2", "1 /*",
        "random() > 0", "length(zeroblob(1e9)) > 0", "load_extension('x')",
        "lakes > (SELECT avg(lakes) FROM worlds)",
        "(WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x FROM r) SELECT max(x) FROM r)",
        "lakes > ?", "\"lake\" > 1", "'lakes > 1'", "kept", "lakes > 1 || islands > 1",
        "max(lakes) > 1"}) {
    expect_rejected(condition, "in the condition");
  }
}

TEST_F(Filter, SuggestsTheFixForCommonMistakes) {
  expect_rejected("5 <= continents <= 8", "BETWEEN");
  expect_rejected("fairness > 90% - 1", "0.25 for 25%");
}

TEST_F(Filter, ReturnsTheIndicesOfTheFailedConditions) {
  catalog::Filter filter(header, {"seed > 20", "continents = 3", "seed % 2 = 1"});
  EXPECT_THAT(filter.get_failed_conditions(make_synthetic_row(header, 13)), ElementsAre(0));
  EXPECT_THAT(filter.get_failed_conditions(make_synthetic_row(header, 24)), ElementsAre(1, 2));
  EXPECT_TRUE(filter.accepts(make_synthetic_row(header, 23)));
}

}  // namespace
}  // namespace worldfarm::test
