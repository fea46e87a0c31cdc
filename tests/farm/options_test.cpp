// Parsing of the farm keys into FarmOptions.
#include <gmock/gmock.h>

#include "worldfarm/settings/farm_options.hpp"

namespace worldfarm::test {
namespace {
using testing::ElementsAre;
using testing::IsEmpty;

TEST(FarmOptions, DefaultToStoringEveryWorld) {
  const FarmOptions options = parse_farm_options({});
  EXPECT_FALSE(options.seeds);
  EXPECT_THAT(options.keep_conditions, IsEmpty());
  EXPECT_FALSE(options.target_kept_count);
  EXPECT_EQ(options.store_mode, StoreMode::worlds);
  EXPECT_FALSE(options.group_size);
}

TEST(FarmOptions, ReflectEveryFarmKey) {
  const FarmOptions options = parse_farm_options(Settings::from_manifest(
      "seeds = '1..9'\nkeep = 'lakes IN (5, 6), sail_round'\nuntil = 3\nstore = 'stats'\ngroup = 2",
      "test manifest"));
  EXPECT_EQ(options.seeds, "1..9");
  EXPECT_THAT(options.keep_conditions, ElementsAre("lakes IN (5, 6)", "sail_round"));
  EXPECT_EQ(options.target_kept_count, 3);
  EXPECT_EQ(options.store_mode, StoreMode::statistics);
  EXPECT_EQ(options.group_size, 2);
}

}  // namespace
}  // namespace worldfarm::test
