#include "worldfarm/slurm/pending_reason.hpp"

#include <gmock/gmock.h>

namespace worldfarm::slurm {
namespace {
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The private cluster has no accounting database, so it cannot produce these reasons.
TEST(PendingHint, APerJobLimitNamesTheSettingToChange) {
  EXPECT_THAT(get_pending_hint("QOSMaxWallDurationPerJobLimit", "7"),
              AllOf(HasSubstr("scancel 7"), HasSubstr("--slurm.time")));
  EXPECT_THAT(get_pending_hint("AssocMaxWallDurationPerJobLimit", "7"), HasSubstr("--slurm.time"));
  EXPECT_THAT(get_pending_hint("QOSMaxNodePerJobLimit", "7"), HasSubstr("--slurm.nodes"));
  EXPECT_THAT(get_pending_hint("QOSMaxMemoryPerNode", "7"), HasSubstr("--slurm.memory"));
  EXPECT_THAT(get_pending_hint("QOSMaxCpuPerNode", "7"), HasSubstr("--slurm.cpus-per-rank"));
  EXPECT_THAT(get_pending_hint("QOSMinCpuNotSatisfied", "7"), HasSubstr("--slurm.cpus-per-rank"));
  EXPECT_THAT(get_pending_hint("InvalidAccount", "7"), HasSubstr("--slurm.account"));
}

TEST(PendingHint, ATransientReasonDoesNotSuggestCanceling) {
  for (const char* reason : {"Priority", "QOSMaxJobsPerUserLimit", "AssocGrpCpuLimit", "Licenses"})
    EXPECT_THAT(get_pending_hint(reason, "7"), Not(HasSubstr("scancel"))) << reason;
}

}  // namespace
}  // namespace worldfarm::slurm
