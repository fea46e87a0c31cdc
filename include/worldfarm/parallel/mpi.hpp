// For applications that initialize MPI themselves and generate worlds on their own communicator.
#pragma once

#include <mpi.h>

#include <cstddef>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm {

/// Owns an MPI communicator.
struct MpiCommHandle {
  explicit MpiCommHandle(MPI_Comm owned_handle, int max_bytes = 1 << 30)
      : handle(owned_handle), max_segment_bytes(max_bytes) {}
  ~MpiCommHandle() { MPI_Comm_free(&handle); }
  MpiCommHandle(const MpiCommHandle&) = delete;
  MpiCommHandle& operator=(const MpiCommHandle&) = delete;
  MPI_Comm handle;
  /// MPI's counts are ints, so a longer buffer is transferred in several segments. This must be at
  /// least 8, and the same on every rank.
  std::size_t max_segment_bytes;
};

/// Wraps a duplicate of `communicator`. The result must be destroyed before MPI_Finalize.
Communicator duplicate_communicator(MPI_Comm communicator);

}  // namespace worldfarm
