#include "worldfarm/slurm/pending_reason.hpp"

#include <chrono>
#include <format>
#include <string_view>
#include <thread>

#include "job_state.hpp"
#include "subprocess.hpp"

namespace worldfarm::slurm {
namespace {

/// The settings that determine the request that a limit's reason code names.
std::string_view get_limit_remedy(const std::string& reason) {
  if (reason.contains("Wall") || reason.contains("Time") || reason.contains("Minutes"))
    return "a shorter --slurm.time (the job requeues itself until it is done)";
  if (reason.contains("Mem")) return "another --slurm.memory";
  if (reason.contains("Cpu")) return "another --slurm.ranks-per-node or --slurm.cpus-per-rank";
  if (reason.contains("Node") && !reason.contains("PerNode")) return "another --slurm.nodes";
  return "other --slurm.options";
}

}  // namespace

std::optional<std::string> query_pending_reason(const SubmittedJob& job) {
  Environment environment = get_slurm_client_environment();
  if (!job.cluster.empty()) environment["SLURM_CLUSTERS"] = job.cluster;
  std::optional<std::string> reason;
  for (const int delay_ms : {0, 250, 750, 1000}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(delay_ms));
    const std::optional<JobState> state = query_job_state(job.id, environment);
    if (state && state->name != "PENDING") return std::nullopt;
    if (!state || state->reason == "None") continue;
    reason = state->reason;
    // The scheduler's next pass replaces this reason with the specific limit.
    if (reason != "PartitionConfig") break;
  }
  return reason;
}

std::string get_pending_hint(const std::string& reason, const std::string& job_id) {
  if (reason == "Resources" || reason == "Priority" || reason.starts_with("Nodes required"))
    return "It starts when nodes are available.";
  if (reason == "BeginTime" || reason == "Dependency" || reason == "Reservation")
    return "It starts when the condition in its sbatch options is met.";
  if (reason == "JobHeldUser") return std::format("Start it with scontrol release {}.", job_id);

  const auto format_resubmit_hint = [&](std::string_view remedy) {
    return std::format("It cannot start as submitted. Run scancel {}, and submit it with {}.",
                       job_id, remedy);
  };
  const bool is_accounting_limit = reason.starts_with("QOS") || reason.starts_with("Assoc");
  if (reason == "PartitionTimeLimit" || reason == "PartitionNodeLimit" ||
      (is_accounting_limit &&
       (reason.contains("PerJob") || reason.contains("PerNode") || reason.starts_with("QOSMin"))))
    return format_resubmit_hint(get_limit_remedy(reason));
  if (reason == "PartitionConfig")
    return format_resubmit_hint("a time limit and a node count that the partition allows");
  if (reason.starts_with("Partition")) return format_resubmit_hint("another --slurm.partition");
  if (reason == "InvalidAccount" || reason == "AccountNotAllowed")
    return format_resubmit_hint("another --slurm.account");
  if (reason == "InvalidQOS" || reason == "QOSNotAllowed")
    return format_resubmit_hint("another --qos in --slurm.options");
  if (is_accounting_limit || reason.starts_with("Max")) {
    return "It exceeds a limit that it shares with other jobs, so it may start when those end. "
           "sacctmgr show qos and sacctmgr show assoc list the limits.";
  }
  return "JOB REASON CODES in man squeue explains the reason.";
}

}  // namespace worldfarm::slurm
