// Parsing of seed lists and seed files.
#include "farm/seed_list.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "support/shell.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::int64_t> expand_seeds(const std::string& input) {
  std::vector<std::int64_t> seeds;
  const farm::SeedList list(input);
  for (const IntegerRange& range : list.ranges()) {
    for (std::int64_t seed = range.first; seed <= range.last; ++seed) seeds.push_back(seed);
  }
  return seeds;
}

TEST(SeedList, AcceptsCommonSeparatorsAndRangeSyntaxes) {
  for (const char* input :
       {"7,1..3", " 7, 1 .. 3, ", "7 1-3", "7;1–3", "[7, 1, 2, 3]", "7, 1 to 3", "7,1..2,2..3,7"}) {
    EXPECT_THAT(expand_seeds(input), ElementsAre(7, 1, 2, 3)) << input;
  }
}

TEST(SeedList, ReadsTextFilesAndTables) {
  const Sandbox sandbox;
  for (const char* content :
       {"7\n1..3", "\uFEFF7\r\n\r\n1\r\n2\r\n3\r\n", "# good ones\n7 # fjords\n1 2 3\n",
        "My seeds\nSeed\n7\n1\n2.0\n3\n", "Seeds:\n7,1\n2,3\n",
        "id;Seed;share\n70;7;0,5\n10;1;0,5\n20;2;0,1\n;;\n30;3;0,2\n",
        "seed,lakes\n7,9\n1,9\n2,9\n3,9\n"}) {
    sandbox.write("seeds.txt", content);
    EXPECT_THAT(expand_seeds(sandbox / "seeds.txt"), ElementsAre(7, 1, 2, 3)) << content;
  }
}

TEST(SeedList, RejectsInvalidOrAmbiguousLists) {
  for (const char* input : {"", "-3", "1..", "9..1", "1..10,000", "1.5", "1.000", "1.2E+15",
                            "9007199254740992", "none.txt"}) {
    EXPECT_THROW(farm::SeedList{input}, UsageError) << input;
  }
}

TEST(SeedList, RejectsInvalidOrAmbiguousFiles) {
  const Sandbox sandbox;
  const auto expect_error = [&](const char* content, const char* expected_message) {
    sandbox.write("seeds.csv", content);
    EXPECT_THAT([&] { farm::SeedList(sandbox / "seeds.csv"); },
                ThrowsMessage<UsageError>(HasSubstr(expected_message)))
        << content;
  };
  expect_error("1\n2\nthree\n", "seeds.csv:3: 'three'");
  expect_error("number,lakes\n1,2\n", "no column named 'seed'");
  for (const char* content : {"seed,lakes\n\"1,200\",3\n", "seed;lakes\n1 200;3\n",
                              "1\n\"1,200\"\n", "seed\n1\n#REF!\n"}) {
    expect_error(content, "plain digits");
  }
}

TEST(SeedList, YieldsEachSeedOnceInOrderOfFirstOccurrence) {
  for (int trial = 0; trial < 200; ++trial) {
    const Random random(trial, "ranges");
    std::string input;
    std::vector<std::int64_t> expected;
    for (int range_index = 0; range_index < 6; ++range_index) {
      const std::int64_t first = random.uniform_int(range_index, 40);
      const std::int64_t last = first + random.uniform_int(10 + range_index, 12);
      input += std::to_string(first) + ".." + std::to_string(last) + ",";
      for (std::int64_t seed = first; seed <= last; ++seed) {
        if (!std::ranges::contains(expected, seed)) expected.push_back(seed);
      }
    }
    EXPECT_EQ(expand_seeds(input), expected) << input;
  }
}

}  // namespace
}  // namespace worldfarm::test
