#include "worldfarm/parallel/communicator.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "persistent_requests.hpp"
#include "segments.hpp"
#include "worldfarm/parallel/mpi.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

Communicator adopt_subgroup(const MpiCommHandle& parent, MPI_Comm subgroup) {
  return Communicator(
      std::make_shared<const MpiCommHandle>(subgroup, int(parent.max_segment_bytes)));
}

void allreduce_in_place(const MpiCommHandle& communicator, std::span<std::int64_t> values,
                        MPI_Op operation) {
  for_each_segment(communicator, values, [&](std::int64_t* data, int count) {
    MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT64_T, operation, communicator.handle);
  });
}

void broadcast_in_place(const MpiCommHandle& communicator, std::span<char> bytes, int root) {
  for_each_segment(communicator, bytes, [&](char* data, int count) {
    MPI_Bcast(data, count, MPI_BYTE, root, communicator.handle);
  });
}

struct GatheredBytes {
  std::string bytes;                   ///< of all ranks, in rank order
  std::vector<std::uint64_t> offsets;  ///< where each rank's bytes start, and then the total
};

GatheredBytes all_gather_bytes(const Communicator& communicator, const std::string& bytes) {
  const MpiCommHandle& handle = *communicator.handle();
  const std::uint64_t length = bytes.size();
  std::vector<std::uint64_t> offsets(communicator.size() + 1);
  MPI_Allgather(&length, 1, MPI_UINT64_T, &offsets[1], 1, MPI_UINT64_T, handle.handle);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::string gathered(offsets.back(), '\0');
  if (gathered.size() <= handle.max_segment_bytes) {
    std::vector<int> counts, displacements;
    for (int r = 0; r < communicator.size(); ++r) {
      counts.push_back(int(offsets[r + 1] - offsets[r]));
      displacements.push_back(int(offsets[r]));
    }
    MPI_Allgatherv(bytes.data(), int(length), MPI_BYTE, gathered.data(), counts.data(),
                   displacements.data(), MPI_BYTE, handle.handle);
  } else {
    bytes.copy(gathered.data() + offsets[communicator.rank()], length);
    for (int r = 0; r < communicator.size(); ++r)
      broadcast_in_place(handle, {gathered.data() + offsets[r], gathered.data() + offsets[r + 1]},
                         r);
  }
  return {std::move(gathered), std::move(offsets)};
}

/// Starts sending `bytes`. A message ends with its first segment that is shorter than
/// `max_segment_bytes`, which may be empty.
std::vector<MPI_Request> start_send(const MpiCommHandle& communicator, int destination,
                                    std::span<const char> bytes) {
  std::vector<MPI_Request> requests;
  const auto send_segment = [&](const char* data, int count) {
    MPI_Isend(data, count, MPI_BYTE, destination, message_tag, communicator.handle,
              &requests.emplace_back());
  };
  for_each_segment(communicator, bytes, send_segment);
  if (bytes.size() % communicator.max_segment_bytes == 0) send_segment(bytes.data(), 0);
  return requests;
}

void wait_for_requests(std::vector<MPI_Request> requests) {
  for (MPI_Request& request : requests) MPI_Wait(&request, MPI_STATUS_IGNORE);
}

}  // namespace

Communicator duplicate_communicator(MPI_Comm communicator) {
  MPI_Comm duplicate = MPI_COMM_NULL;
  MPI_Comm_dup(communicator, &duplicate);
  return Communicator(std::make_shared<const MpiCommHandle>(duplicate));
}

Communicator::Communicator(std::shared_ptr<const MpiCommHandle> communicator)
    : handle_(std::move(communicator)) {
  MPI_Comm_rank(handle_->handle, &rank_);
  MPI_Comm_size(handle_->handle, &size_);
}

Communicator Communicator::split(int color) const {
  if (size_ == 1) return {};
  MPI_Comm subgroup = MPI_COMM_NULL;
  MPI_Comm_split(handle_->handle, color, rank_, &subgroup);
  return adopt_subgroup(*handle_, subgroup);
}

Communicator Communicator::split_by_node() const {
  if (size_ == 1) return {};
  MPI_Comm subgroup = MPI_COMM_NULL;
  MPI_Comm_split_type(handle_->handle, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &subgroup);
  return adopt_subgroup(*handle_, subgroup);
}

void Communicator::barrier() const {
  if (size_ > 1) MPI_Barrier(handle_->handle);
}

void Communicator::allreduce_sum(std::span<std::int64_t> values) const {
  if (size_ > 1) allreduce_in_place(*handle_, values, MPI_SUM);
}

void Communicator::allreduce_max(std::span<std::int64_t> values) const {
  if (size_ > 1) allreduce_in_place(*handle_, values, MPI_MAX);
}

std::int64_t Communicator::allreduce_sum(std::int64_t value) const {
  allreduce_sum({&value, 1});
  return value;
}

std::int64_t Communicator::allreduce_max(std::int64_t value) const {
  allreduce_max({&value, 1});
  return value;
}

std::string Communicator::broadcast(std::string bytes) const {
  if (size_ == 1) return bytes;
  std::uint64_t length = bytes.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, 0, handle_->handle);
  bytes.resize(length);
  broadcast_in_place(*handle_, bytes, 0);
  return bytes;
}

std::vector<std::string> Communicator::gather(const std::string& bytes) const {
  std::vector<std::string> outgoing(size_);
  outgoing[0] = bytes;
  std::vector<std::string> incoming = all_to_all(std::move(outgoing));
  if (!is_root()) incoming.clear();
  return incoming;
}

std::string Communicator::all_gather_concatenated(const std::string& bytes) const {
  if (size_ == 1) return bytes;
  return all_gather_bytes(*this, bytes).bytes;
}

std::vector<std::string> Communicator::all_gather(const std::string& bytes) const {
  if (size_ == 1) return {bytes};
  const auto [gathered, offsets] = all_gather_bytes(*this, bytes);
  std::vector<std::string> buffers;
  buffers.reserve(size_);
  for (int r = 0; r < size_; ++r)
    buffers.push_back(gathered.substr(offsets[r], offsets[r + 1] - offsets[r]));
  return buffers;
}

std::vector<std::string> Communicator::all_to_all(std::vector<std::string> outgoing) const {
  if (size_ == 1) return outgoing;
  std::vector<std::int64_t> send_counts(size_), receive_counts(size_);
  for (int r = 0; r < size_; ++r) send_counts[r] = std::ssize(outgoing[r]);
  MPI_Alltoall(send_counts.data(), 1, MPI_INT64_T, receive_counts.data(), 1, MPI_INT64_T,
               handle_->handle);
  std::vector<std::string> incoming(size_);
  incoming[rank_] = std::move(outgoing[rank_]);
  PersistentRequests requests(*this);
  for (int r = 0; r < size_; ++r) {
    if (r == rank_) continue;
    incoming[r].resize(receive_counts[r]);
    requests.add_receive(r, incoming[r]);
    requests.add_send(r, outgoing[r]);
  }
  requests.start_and_wait();
  return incoming;
}

void Communicator::run_collectively(const std::function<void()>& work) const {
  if (size_ == 1) return work();
  constexpr char usage_error_tag = 'u', failure_tag = 'f';
  std::string error;
  try {
    work();
  } catch (const UsageError& exception) {
    error = usage_error_tag + std::string(exception.what());
  } catch (const std::exception& exception) {
    error = failure_tag + std::string(exception.what());
  }
  if (!allreduce_or(!error.empty())) return;
  for (const std::string& rank_error : all_gather(error)) {
    if (rank_error.starts_with(usage_error_tag)) throw UsageError(rank_error.substr(1));
    if (rank_error.starts_with(failure_tag)) throw CollectiveError(rank_error.substr(1));
  }
}

void Communicator::abort(int status) const {
  if (handle_) MPI_Abort(handle_->handle, status);
  std::_Exit(status);
}

void Communicator::send(int destination, const std::string& bytes) const {
  wait_for_requests(start_send(*handle_, destination, bytes));
}

std::shared_ptr<void> Communicator::isend(int destination, std::string bytes) const {
  struct PendingSend {
    std::string bytes;
    std::vector<MPI_Request> requests;
    ~PendingSend() { wait_for_requests(std::move(requests)); }
  };
  const auto pending = std::make_shared<PendingSend>();
  pending->bytes = std::move(bytes);
  pending->requests = start_send(*handle_, destination, pending->bytes);
  return pending;
}

std::optional<Communicator::Message> Communicator::try_receive(std::optional<int> source) const {
  if (size_ == 1) return std::nullopt;
  int has_message = 0;
  MPI_Status status;
  MPI_Iprobe(source.value_or(MPI_ANY_SOURCE), message_tag, handle_->handle, &has_message, &status);
  if (has_message == 0) return std::nullopt;
  Message message{status.MPI_SOURCE, {}};
  for (;;) {
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    const std::size_t offset = message.bytes.size();
    message.bytes.resize(offset + count);
    MPI_Recv(message.bytes.data() + offset, count, MPI_BYTE, message.source, message_tag,
             handle_->handle, MPI_STATUS_IGNORE);
    if (std::cmp_less(count, handle_->max_segment_bytes)) return message;
    // MPI matches the messages of one source and tag in the order in which they were sent.
    MPI_Probe(message.source, message_tag, handle_->handle, &status);
  }
}

MpiEnvironment::MpiEnvironment() {
  // MPI_Init takes a third of a second, so it is skipped unless a launcher started the process.
  constexpr std::array launcher_variables{"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK"};
  if (std::ranges::none_of(launcher_variables,
                           [](const char* name) { return std::getenv(name); })) {
    return;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  communicator_ = duplicate_communicator(MPI_COMM_WORLD);
}

MpiEnvironment::~MpiEnvironment() {
  if (communicator_.handle() == nullptr) return;
  communicator_ = {};
  MPI_Finalize();
}

}  // namespace worldfarm
