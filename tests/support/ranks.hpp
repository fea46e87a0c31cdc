#pragma once

#include <functional>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::test {

/// Runs `check` on one rank, then reruns the current test under mpirun for each of `rank_counts`.
void run_on_ranks(std::initializer_list<int> rank_counts,
                  const std::function<void(const Communicator&)>& check);

}  // namespace worldfarm::test
