#include "worldfarm/slurm/job_sizing.hpp"

#include <gmock/gmock.h>

#include <string>

#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::slurm {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double node_memory_mb = 64000;
constexpr const char* huge_world =
    "size = '131072x65536'\nbase = '512x256'\ncheckpoint.every = '1h'\n";

Resources size_job(const std::string& manifest) {
  return size_world_job(
      Settings::from_manifest(manifest, "test").resolved(),
      {.name = "p", .node_count = 100, .cpus_per_node = 32, .memory_mb = node_memory_mb});
}

TEST(JobSizing, FollowsTheEstimatedTimeAndMemory) {
  EXPECT_EQ(size_job("").rank_count(), 1);
  const Resources job = size_job(huge_world);
  EXPECT_GT(job.node_count, 4);
  EXPECT_LE(job.memory_mb, node_memory_mb);
}

TEST(JobSizing, RejectsAJobThatExceedsALimit) {
  EXPECT_THAT([] { size_job(std::string(huge_world) + "slurm.nodes = 1"); },
              ThrowsMessage<UsageError>(HasSubstr("MB per node")));
  EXPECT_THAT([] { size_job("slurm.nodes = 101"); },
              ThrowsMessage<UsageError>(HasSubstr("allows 1 to 100")));
  EXPECT_THAT([] { size_job("size = '32768x16384'"); },
              ThrowsMessage<UsageError>(HasSubstr("checkpoint.every")));
}

TEST(SlurmOptions, SplitTheLauncherAndRejoinCommasInOptionValues) {
  Settings settings;
  settings.set("slurm.launcher", "mpirun  --bind-to none");
  settings.set("slurm.options", "--mail-type=END,FAIL,--qos=long");
  const SlurmOptions options = parse_slurm_options(settings);
  EXPECT_THAT(options.launcher, ElementsAre("mpirun", "--bind-to", "none"));
  EXPECT_THAT(options.sbatch_options, ElementsAre("--mail-type=END,FAIL", "--qos=long"));

  settings.set("slurm.options", "qos=long");
  EXPECT_THROW(parse_slurm_options(settings), UsageError);
}

TEST(SlurmOptions, CpusPerRankDefaultsToThreads) {
  Settings settings;
  EXPECT_FALSE(parse_slurm_options(settings).cpus_per_rank);
  settings.set("threads", "3");
  EXPECT_EQ(parse_slurm_options(settings).cpus_per_rank, 3);
  settings.set("slurm.cpus-per-rank", "5");
  EXPECT_EQ(parse_slurm_options(settings).cpus_per_rank, 5);
}

}  // namespace
}  // namespace worldfarm::slurm
