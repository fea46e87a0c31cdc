#include "worldfarm/driver/estimate.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "support/shell.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {
using testing::HasSubstr;
using testing::ThrowsMessage;

Settings make_large_world_settings() {
  return Settings::from_manifest("size = '16384x8192'", "test").resolved();
}

TEST(Estimate, DividesMemoryAndTimeAmongRanks) {
  const Settings settings = make_large_world_settings();
  const RunEstimate serial = estimate_run(settings, 1, 1), parallel = estimate_run(settings, 64, 1);
  EXPECT_EQ(parallel.tile_layout.cell_count(), 64);
  EXPECT_LT(parallel.bytes_per_rank, serial.bytes_per_rank / 32);
  EXPECT_LT(parallel.seconds, serial.seconds / 32);
}

TEST(Estimate, ALargeCheckpointVolumeRequiresAnExplicitInterval) {
  Settings settings = make_large_world_settings();
  const RunEstimate every_round = estimate_run(settings, 64, 1);
  EXPECT_THAT([&] { check_resource_limits(every_round, settings, 1); },
              ThrowsMessage<UsageError>(HasSubstr("checkpoint.every")));
  settings.set("checkpoint.every", "5 min");
  EXPECT_LT(estimate_run(settings, 64, 1).checkpoint_bytes, every_round.checkpoint_bytes / 100);
  settings.set("checkpoint.every", "1");
  EXPECT_NO_THROW(check_resource_limits(every_round, settings, 1));
}

TEST(Estimate, CountsASyncedCheckpointFromTheSyncIntervalOn) {
  const auto estimate_rounds = [](int round_count) {
    SimulationConfig config;
    config.rounds = round_count;
    return estimate_run(config, parse_run_options({}), 1, 1);
  };
  const auto get_checkpoint_disk_bytes = [](const RunEstimate& estimate) {
    return estimate.disk_bytes - estimate.output_bytes;
  };
  const RunEstimate short_run = estimate_rounds(100), long_run = estimate_rounds(34000);
  ASSERT_GT(long_run.seconds, 45);
  ASSERT_LT(long_run.seconds, 60);
  // The two slots, and one synced copy.
  EXPECT_DOUBLE_EQ(get_checkpoint_disk_bytes(long_run), 1.5 * get_checkpoint_disk_bytes(short_run));
}

Settings make_estimate_settings(const std::string& manifest) {
  return Settings::from_manifest(manifest, "test").resolved();
}

/// A mock of /proc and /sys.
class CgroupMemoryLimit : public testing::Test {
 protected:
  void mount_hierarchies(const std::string& mountinfo, const std::string& membership) const {
    root_.write("proc/self/mountinfo",
                "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n" + mountinfo);
    root_.write("proc/self/cgroup", membership);
  }

  /// The error for two ranks that need `total_mb` together, or "accepted".
  std::string check_memory(double total_mb) const {
    try {
      check_memory_limit({.bytes_per_rank = total_mb * 1e6 / 2}, {64, 32}, 2, root_ / "");
      return "accepted";
    } catch (const UsageError& error) {
      return error.what();
    }
  }

  test::Sandbox root_;
};

TEST_F(CgroupMemoryLimit, IsTheLeastOfTheAncestorsInV2) {
  mount_hierarchies("30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n",
                    "0::/slurm/job_7/step_0/task_0\n");
  root_.write("sys/fs/cgroup/slurm/memory.max", "400000000\n");
  root_.write("sys/fs/cgroup/slurm/job_7/memory.max", "200000000\n");
  root_.write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "300000000\n");
  root_.write("sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max\n");
  root_.write("sys/fs/cgroup/slurm/job_8/memory.max", "1000000\n");
  EXPECT_EQ(check_memory(199), "accepted");
  EXPECT_THAT(check_memory(201), HasSubstr("job_7/memory.max allows 200 MB"));
  EXPECT_THAT(check_memory(201), HasSubstr("slurm.memory"));
}

TEST_F(CgroupMemoryLimit, ComesFromTheMemoryControllerInV1) {
  mount_hierarchies(
      "30 22 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
      "31 22 0:27 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
      "32 22 0:28 / /cgroup/memory rw - cgroup cgroup rw,blkio,memory\n",
      "5:cpu:/other\n4:blkio,memory:/slurm/job_7/step_0\n0::/\n");
  root_.write("cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root_.write("cgroup/memory/other/memory.limit_in_bytes", "1000000\n");
  root_.write("cgroup/memory/slurm/job_7/memory.limit_in_bytes", "200000000\n");
  root_.write("cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "100000000\n");
  EXPECT_EQ(check_memory(99), "accepted");
  EXPECT_THAT(check_memory(101), HasSubstr("step_0/memory.limit_in_bytes allows 100 MB"));
}

TEST_F(CgroupMemoryLimit, IsAtTheMountPointInAContainer) {
  root_.write("sys/fs/cgroup/memory.max", "100000000\n");
  // With a cgroup namespace, and then with a mounted subtree whose name contains a space.
  mount_hierarchies("30 22 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n", "0::/\n");
  EXPECT_THAT(check_memory(101), HasSubstr("allows 100 MB"));
  const std::string subtree = "30 22 0:26 /pods/a\\040b /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n";
  mount_hierarchies(subtree, "0::/pods/a b\n");
  EXPECT_THAT(check_memory(101), HasSubstr("allows 100 MB"));
  mount_hierarchies(subtree, "0::/pods/c\n");
  EXPECT_EQ(check_memory(101), "accepted");
}

TEST_F(CgroupMemoryLimit, IsThePhysicalMemoryWithoutCgroups) {
  EXPECT_EQ(check_memory(100), "accepted");
  EXPECT_THAT(check_memory(1e12), HasSubstr("on this machine, which has"));
}

TEST(Estimate, PricesCheckpointsAtTheRateThatAllRanksShare) {
  const Settings settings = make_estimate_settings("size = '8192x4096'");
  const FileSystemProfile file_system{"/scratch", 2e9, 1e9, 100e9};
  const RunEstimate estimate = estimate_run(settings, 32, 1, file_system);
  EXPECT_NEAR(estimate.checkpoint_bytes, 4.7e12, 0.1e12);
  // Every byte is written at 2 GB/s, and a checkpoint of 0.9 GB is synced every 45 s.
  EXPECT_NEAR(estimate.checkpoint_seconds,
              estimate.checkpoint_bytes / 2e9 + estimate.seconds / 45 * 0.906, 1);
  const RunEstimate unmeasured = estimate_run(settings, 32, 1);
  EXPECT_NEAR(estimate.seconds - estimate.checkpoint_seconds,
              unmeasured.seconds - unmeasured.checkpoint_seconds, 1e-6);
  EXPECT_GT(estimate_run(settings, 256, 1, file_system).checkpoint_seconds,
            estimate.checkpoint_bytes / 2e9);
  EXPECT_THAT(format_estimate(estimate, settings),
              HasSubstr("2.0 GB/s overwriting and 1.0 GB/s synced, measured in /scratch"));
}

TEST(Estimate, PricesCheckpointsThatExceedThePageCacheAtTheSyncRate) {
  const RunEstimate estimate = estimate_run(make_estimate_settings("size = '8192x4096'"), 32, 1,
                                            FileSystemProfile{"", 2e9, 1e8, 1e9});
  EXPECT_NEAR(estimate.checkpoint_seconds, estimate.checkpoint_bytes / 1e8, 1);
}

TEST(Estimate, SyncsEveryCheckpointIfASyncOutlastsTheSyncInterval) {
  const RunEstimate estimate = estimate_run(make_estimate_settings("size = '8192x4096'"), 32, 1,
                                            FileSystemProfile{"", 2e9, 1e7, 100e9});
  EXPECT_NEAR(estimate.checkpoint_seconds, estimate.checkpoint_bytes / 2e9 + 8192 * 90.6, 100);
}

TEST(Estimate, ADryRunMeasuresTheNearestExistingDirectoryAndLeavesNothing) {
  const test::Sandbox sandbox;
  std::filesystem::create_directory(sandbox / "scratch");
  const std::string dry_run = "worldfarm run --dry-run --ranks 32 --out scratch/a/b --size ";
  EXPECT_THAT(sandbox.run(dry_run + "8192x4096").out,
              testing::ContainsRegex("B/s synced, measured in [^\n]*/scratch\n"));
  EXPECT_TRUE(std::filesystem::is_empty(sandbox / "scratch"));

  const test::CommandResult unwritable = sandbox.run("ulimit -f 100; " + dry_run + "8192x4096");
  EXPECT_EQ(unwritable.status, 0);
  EXPECT_THAT(unwritable.err, HasSubstr("Warning: cannot write a test file in"));
  EXPECT_THAT(unwritable.out, HasSubstr("4.7 TB written in all\n"));
}

TEST(Estimate, ASmallCheckpointVolumeIsNotMeasured) {
  const test::Sandbox sandbox;
  for (const char* manifest : {"", "size = '8192x4096'\ncheckpoint.every = 'never'"})
    EXPECT_FALSE(probe_checkpoint_file_system(make_estimate_settings(manifest), sandbox / ""));
}

double get_tree_bytes(const std::filesystem::path& directory) {
  double bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    const std::filesystem::path top_name = *entry.path().lexically_relative(directory).begin();
    if (entry.is_regular_file() && !top_name.string().starts_with('.'))
      bytes += double(entry.file_size());
  }
  return bytes;
}

/// The estimate of an export of a 320x160 world, with flags given as "KEY=VALUE".
OutputEstimate estimate_export(const std::vector<std::string>& flags, int rank_count = 1) {
  Settings settings = make_estimate_settings("size = '320x160'");
  for (const std::string& flag : flags)
    settings.set(flag.substr(0, flag.find('=')), flag.substr(flag.find('=') + 1));
  return estimate_outputs({320, 160}, parse_run_options(settings), settings, rank_count, 1);
}

TEST(Estimate, PredictsTheBytesOfEveryFormatWithinAFactorOfTwo) {
  const test::Sandbox sandbox;
  ASSERT_EQ(sandbox.run("worldfarm run --size 320x160 --base 80x40 --seed 7 --formats raw --out w")
                .status,
            0);
  const auto expect_within_factor_of_two = [&](double predicted_bytes,
                                               const std::string& directory) {
    const double ratio = predicted_bytes / get_tree_bytes(sandbox / directory);
    EXPECT_GT(ratio, 0.5);
    EXPECT_LT(ratio, 2);
  };
  expect_within_factor_of_two(
      estimate_run(make_estimate_settings("size = '320x160'\nformats = ['raw']"), 1, 1)
          .output_bytes,
      "w");

  ASSERT_EQ(sandbox
                .run("worldfarm run --size 64x32 --rounds 12 --seed 7 --formats raw --time-lapse "
                     "--out animated")
                .status,
            0);
  expect_within_factor_of_two(
      estimate_run(make_estimate_settings(
                       "size = '64x32'\nrounds = 12\nformats = ['raw']\ntime-lapse = true"),
                   1, 1)
          .output_bytes,
      "animated");

  std::vector<std::vector<std::string>> cases{
      {"formats=map", "map.pixels=2600"},
      {"formats=map", "map.pixels=700", "map.style=fantasy"},
      {"formats=map", "map.pixels=700", "map.style=satellite"},
      {"formats=tiles", "tiles.magnify=4"},
      {"formats=gltf", "mesh.side=16", "window=0,40,40,20"},
      {"formats=height-tiles", "height-tiles.side=17"},
      {"formats=height-tiles", "height-tiles.side=1025"},
      {"formats=height-tiles", "height-tiles.side=1025", "window=100,40,80,80"},
      {"formats=height-tiles", "height-tiles.side=1025", "height-tiles.type=r16"},
      {"formats=freeciv", "freeciv.size=64x32"},
      {"formats=freeciv", "freeciv.compress=xz"},
      {"formats=geotiff,asc", "window=100,40,80,80"}};
  for (const formats::Format& format : formats::get_writable_formats())
    cases.push_back({"formats=" + format.name, "map.pixels=400"});
  for (const std::vector<std::string>& flags : cases) {
    std::string command = "rm -rf out && worldfarm export w --out out";
    for (const std::string& flag : flags) command += " --" + flag;
    SCOPED_TRACE(command);
    const test::CommandResult result = sandbox.run(command);
    ASSERT_EQ(result.status, 0) << result.err;
    expect_within_factor_of_two(estimate_export(flags).bytes, "out");
  }
}

TEST(Estimate, OutputTimeFollowsTheKeysThatScaleAFormat) {
  const auto get_time_ratio = [](const std::string& format, const std::string& large,
                                 const std::string& small) {
    return estimate_export({"formats=" + format, large}).seconds /
           estimate_export({"formats=" + format, small}).seconds;
  };
  for (const char* format : {"map", "layers", "textures"})
    EXPECT_NEAR(get_time_ratio(format, "map.pixels=8000", "map.pixels=2000"), 16, 0.5) << format;
  EXPECT_NEAR(get_time_ratio("tiles", "tiles.magnify=16", "tiles.magnify=4"), 16, 0.5);
  for (const char* format : {"map", "tiles", "gltf"})
    EXPECT_NEAR(get_time_ratio(format, "map.style=fantasy", "map.style=atlas"), 2, 0.5) << format;
  EXPECT_GT(get_time_ratio("gltf", "mesh.side=320", "mesh.side=8"), 1);
  EXPECT_GT(get_time_ratio("height-tiles", "height-tiles.side=8193", "height-tiles.side=129"), 100);
  EXPECT_NEAR(get_time_ratio("geotiff", "window=0,0,320,160", "window=0,0,80,40"), 16, 0.5);
}

TEST(Estimate, OnlyMapTilesScaleToManyRanks) {
  const auto get_speedup = [](const std::string& format) {
    return estimate_export({"formats=" + format}).seconds /
           estimate_export({"formats=" + format}, 32).seconds;
  };
  EXPECT_GT(get_speedup("tiles"), 25);
  EXPECT_DOUBLE_EQ(get_speedup("map"), 3);
  EXPECT_DOUBLE_EQ(get_speedup("gltf"), 1);
}

TEST(Estimate, ARunIncludesItsLargeImages) {
  // Measured: 12.6 s and 43 MB.
  for (const char* manifest : {"map.pixels = 8000", "formats = ['tiles']\ntiles.magnify = 16"}) {
    SCOPED_TRACE(manifest);
    const RunEstimate estimate = estimate_run(make_estimate_settings(manifest), 1, 1);
    EXPECT_THAT(estimate.seconds, testing::AllOf(testing::Gt(12.6 / 2), testing::Lt(12.6 * 2)));
    EXPECT_THAT(estimate.output_bytes,
                testing::AllOf(testing::Gt(43e6 / 2), testing::Lt(43e6 * 2)));
  }
}

}  // namespace
}  // namespace worldfarm::driver
