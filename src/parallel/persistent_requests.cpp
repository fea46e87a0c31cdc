#include "persistent_requests.hpp"

#include <span>

#include "segments.hpp"

namespace worldfarm {

PersistentRequests::~PersistentRequests() {
  for (MPI_Request& request : requests_) MPI_Request_free(&request);
}

/// Each segment has its own tag, since MPI_Startall may start them in any order.
template <class InitRequest>
void PersistentRequests::add_requests(InitRequest* init_request, int rank, std::span<char> bytes) {
  int tag = message_tag;
  for_each_segment(*communicator_, bytes, [&](char* data, int count) {
    init_request(data, count, MPI_BYTE, rank, ++tag, communicator_->handle,
                 &requests_.emplace_back());
  });
}

void PersistentRequests::add_receive(int source, std::span<char> bytes) {
  add_requests(MPI_Recv_init, source, bytes);
}
void PersistentRequests::add_send(int destination, std::span<char> bytes) {
  add_requests(MPI_Send_init, destination, bytes);
}

void PersistentRequests::start_and_wait() {
  if (requests_.empty()) return;
  MPI_Startall(int(requests_.size()), requests_.data());
  MPI_Waitall(int(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace worldfarm
