// Collective helpers for work that only the root rank does.
#pragma once

#include <functional>
#include <vector>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm {

/// Runs `work` on the root, and rethrows its error on every rank.
inline void run_on_root(const Communicator& communicator, const std::function<void()>& work) {
  communicator.run_collectively([&] {
    if (communicator.is_root()) work();
  });
}

/// Returns the root's `items` on every rank.
template <class T>
std::vector<T> broadcast_vector(const Communicator& communicator, const std::vector<T>& items) {
  std::vector<T> received;
  append_from_bytes(received, communicator.broadcast(to_bytes(items)));
  return received;
}

}  // namespace worldfarm
