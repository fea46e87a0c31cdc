#include "worldfarm/settings/run_options.hpp"

#include <gmock/gmock.h>

namespace worldfarm {
namespace {

TEST(RunOptions, DefaultToACheckpointEveryRoundAndNoLimits) {
  const RunOptions options = parse_run_options({});
  EXPECT_EQ(options.checkpoint_interval.round_count, 1);
  EXPECT_FALSE(options.is_checkpoint_interval_explicit);
  EXPECT_FALSE(options.stop_after_rounds || options.time_limit_s || options.thread_count ||
               options.window);
  EXPECT_THAT(options.format_names, testing::ElementsAre("freeciv", "map", "elevation"));
}

TEST(RunOptions, CheckpointIntervalIsRoundsADurationOrNever) {
  const auto parse_interval = [](const char* input) {
    Settings settings;
    settings.set("checkpoint.every", input);
    const CheckpointInterval interval = parse_run_options(settings).checkpoint_interval;
    EXPECT_EQ(format_checkpoint_interval(interval), settings.get_string("checkpoint.every"));
    return interval;
  };
  EXPECT_EQ(parse_interval("10 Rounds").round_count, 10);
  EXPECT_EQ(parse_interval("1h30min").seconds, 5400);
  EXPECT_EQ(parse_interval("0.5s").seconds, 0.5);
  EXPECT_EQ(parse_interval("0.0001s").seconds, 0.001);
  EXPECT_FALSE(parse_interval("Never").is_periodic());
}

}  // namespace
}  // namespace worldfarm
