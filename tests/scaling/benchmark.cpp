// Times the real set-up, rounds and finish by MPI's clock, which under SimGrid is the simulated
// one. Prints one JSON object. A cycle is the rounds from one plate drift to the next.
// scripts/scaling runs it; it also runs under mpirun.
#include <algorithm>
#include <format>
#include <print>
#include <string>

#include "worldfarm/parallel/mpi.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/tectonics/plates.hpp"

namespace worldfarm {
namespace {

using tectonics::rounds_per_drift;

/// Seconds until the slowest rank has done the work.
template <class Work>
double measure_seconds(const Communicator& communicator, const Work& work) {
  communicator.barrier();
  const double start = MPI_Wtime();
  work();
  communicator.barrier();
  return MPI_Wtime() - start;
}

/// The wall-clock time that this rank has spent in the round's kernels.
std::int64_t get_kernel_ns(const Simulation& simulation) {
  double seconds = 0;
  for (const auto& [phase, phase_seconds] : simulation.timings()) {
    if (phase == "plates" || phase == "weather" || phase == "water") seconds += phase_seconds;
  }
  return std::int64_t(seconds * 1e9);
}

void run_benchmark(const Communicator& communicator, const SimulationConfig& config,
                   int cycle_count) {
  std::optional<Simulation> simulation;
  const auto run_cycle = [&] {
    const std::int64_t before = get_kernel_ns(*simulation);
    for (int round = 0; round < rounds_per_drift; ++round) {
      simulation->advance();
      if (simulation->is_sync_due())
        communicator.allreduce_or(false);  // as a run does between checkpoints
    }
    return get_kernel_ns(*simulation) - before;
  };
  // The first cycle does what a run does only once: partitioning and first-touch page faults.
  const double setup_s = measure_seconds(communicator, [&] {
    simulation.emplace(config, communicator);
    run_cycle();
  });
  std::vector<std::int64_t> cycles_ns(cycle_count);
  const double rounds_s =
      measure_seconds(communicator, [&] { std::ranges::generate(cycles_ns, run_cycle); });
  // The median, since wall-clock time includes other processes.
  std::ranges::sort(cycles_ns);
  const std::int64_t cycle_ns = cycles_ns[cycle_count / 2];
  std::optional<World> world;
  const double finish_s = measure_seconds(communicator, [&] { world = simulation->finish(); });

  const double to_round_s = 1e-9 / rounds_per_drift;
  const double kernel_mean_s =
      double(communicator.allreduce_sum(cycle_ns)) / communicator.size() * to_round_s;
  const double kernel_max_s = double(communicator.allreduce_max(cycle_ns)) * to_round_s;
  const std::string world_digest = digest(*world);
  if (!communicator.is_root()) return;
  std::print(R"({{"ranks": {}, "side": {}, "setup_s": {}, "round_s": {}, "finish_s": {}, )"
             R"("kernels_mean_s": {}, "kernels_max_s": {}, "sweeps": {}, "digest": "{}"}})"
             "\n",
             communicator.size(), config.size.width, setup_s,
             rounds_s / (cycle_count * rounds_per_drift), finish_s, kernel_mean_s, kernel_max_s,
             simulation->sweep_count(), world_digest);
}

}  // namespace
}  // namespace worldfarm

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error cannot be printed
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    if (argc != 3) throw std::invalid_argument("usage: scaling-benchmark SIDE CYCLES");
    worldfarm::SimulationConfig config;
    config.size = {std::stoi(argv[1]), std::stoi(argv[1])};
    const int cycle_count = std::stoi(argv[2]);
    config.rounds =
        std::max(config.size.width, (cycle_count + 1) * worldfarm::tectonics::rounds_per_drift);
    worldfarm::run_benchmark(worldfarm::duplicate_communicator(MPI_COMM_WORLD), config,
                             cycle_count);
  } catch (const std::exception& error) {
    std::print(stderr, "{}\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
