// Splits a buffer of any length into segments whose lengths fit MPI's int counts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "worldfarm/parallel/mpi.hpp"

namespace worldfarm {

/// The tag of `Communicator::send` and `isend`. `PersistentRequests` uses all higher tags.
inline constexpr int message_tag = 0;

/// Calls `visit(data, count)` for each segment of `items`, in order. No segment is empty.
template <class T, class Visit>
void for_each_segment(const MpiCommHandle& communicator, std::span<T> items, const Visit& visit) {
  const std::size_t max_count = communicator.max_segment_bytes / sizeof(T);
  for (std::size_t offset = 0; offset < items.size(); offset += max_count)
    visit(&items[offset], int(std::min(items.size() - offset, max_count)));
}

}  // namespace worldfarm
