#include "run_timings.hpp"

#include <cstdint>
#include <format>
#include <string_view>

namespace worldfarm::driver {
namespace {

constexpr double ns_per_s = 1e9;

double allreduce_sum_seconds(const Communicator& communicator, double seconds) {
  return double(communicator.allreduce_sum(std::int64_t(seconds * ns_per_s))) / ns_per_s;
}

std::string format_count(int count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

Statistics RunTimings::compute_ns_per_cell_round(const Communicator& communicator) const {
  Statistics costs;
  if (cell_round_count == 0) return costs;
  Timings phases = simulation_phases;
  phases.emplace_back("checkpoints", checkpoints_s);
  for (const auto& [name, seconds] : phases) {
    costs.emplace_back(name,
                       allreduce_sum_seconds(communicator, seconds) * ns_per_s / cell_round_count);
  }
  return costs;
}

std::vector<std::string> RunTimings::format_report(const Communicator& communicator,
                                                   int thread_count, double elapsed_s) const {
  double compute_s = 0, halo_exchange_s = 0;
  for (const auto& [name, seconds] : simulation_phases)
    (name == "halos" ? halo_exchange_s : compute_s) += seconds;
  const auto allreduce_mean = [&](double seconds) {
    return allreduce_sum_seconds(communicator, seconds) / communicator.size();
  };
  const double mean_compute_s = allreduce_mean(compute_s);
  const double max_compute_s =
      double(communicator.allreduce_max(std::int64_t(compute_s * ns_per_s))) / ns_per_s;
  const double mean_wait_s = allreduce_mean(halo_exchange_s + control_reduction_s);
  const double mean_checkpoints_s = allreduce_mean(checkpoints_s);
  const double imbalance_percent =
      mean_compute_s > 0 ? 100 * (max_compute_s / mean_compute_s - 1) : 0;
  std::vector lines{std::format(
      "Time: {:.2f} s on {} of {}: computing {:.2f} s, waiting for halos {:.2f} s, checkpointing "
      "{:.2f} s, world.h5 {:.2f} s, outputs {:.2f} s; imbalance {:.0f}%",
      elapsed_s, format_count(communicator.size(), "rank"), format_count(thread_count, "thread"),
      mean_compute_s, mean_wait_s, mean_checkpoints_s, world_file_s, outputs_s, imbalance_percent)};

  std::string phase_list;
  for (const auto& [name, ns] : compute_ns_per_cell_round(communicator)) {
    if (ns > 0) phase_list += std::format("{}{} {:.2f}", phase_list.empty() ? "" : ", ", name, ns);
  }
  if (!phase_list.empty()) lines.push_back("ns per cell-round: " + phase_list);
  return lines;
}

}  // namespace worldfarm::driver
