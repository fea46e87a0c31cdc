// Persistent MPI point-to-point requests of any length: created once, started repeatedly.
#pragma once

#include <span>
#include <vector>

#include "worldfarm/parallel/mpi.hpp"

namespace worldfarm {

/// The buffers must remain valid for the lifetime of this object.
class PersistentRequests {
 public:
  explicit PersistentRequests(const Communicator& communicator)
      : communicator_(communicator.handle()) {}
  ~PersistentRequests();
  PersistentRequests(const PersistentRequests&) = delete;
  PersistentRequests& operator=(const PersistentRequests&) = delete;

  void add_receive(int source, std::span<char> bytes);
  void add_send(int destination, std::span<char> bytes);
  /// Starts all requests and waits for their completion.
  void start_and_wait();

 private:
  template <class InitRequest>
  void add_requests(InitRequest* init_request, int rank, std::span<char> bytes);

  const MpiCommHandle* communicator_;
  std::vector<MPI_Request> requests_;
};

}  // namespace worldfarm
