// An MPI communicator of the ranks that generate one world. Every operation is collective, except
// send, isend and try_receive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace worldfarm {

struct MpiCommHandle;  // defined in mpi.hpp

class Communicator {
 public:
  /// A single-process communicator, which never calls MPI.
  Communicator() = default;
  explicit Communicator(std::shared_ptr<const MpiCommHandle> communicator);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  const MpiCommHandle* handle() const { return handle_.get(); }

  /// MPI_Comm_split: ranks that pass the same `color` form one communicator.
  Communicator split(int color) const;
  /// The communicator of the ranks on this shared-memory node.
  Communicator split_by_node() const;

  void barrier() const;
  void allreduce_sum(std::span<std::int64_t> values) const;
  void allreduce_max(std::span<std::int64_t> values) const;
  std::int64_t allreduce_sum(std::int64_t value) const;
  std::int64_t allreduce_max(std::int64_t value) const;
  std::int64_t allreduce_min(std::int64_t value) const { return ~allreduce_max(~value); }
  bool allreduce_or(bool flag) const { return allreduce_max(flag ? 1 : 0) != 0; }

  /// Returns the root's `bytes` on every rank.
  std::string broadcast(std::string bytes) const;
  /// Returns each rank's `bytes`, indexed by rank: on the root only (gather) or on all ranks.
  std::vector<std::string> gather(const std::string& bytes) const;
  std::vector<std::string> all_gather(const std::string& bytes) const;
  /// Sends `outgoing[r]` to rank r, and returns the received buffers, indexed by source rank.
  std::vector<std::string> all_to_all(std::vector<std::string> outgoing) const;

  /// Concatenates every rank's `items` in rank order.
  template <class T>
  std::vector<T> all_gather_vector(const std::vector<T>& items) const;

  /// Runs `work`, which must not communicate. If it throws on any rank, every rank throws the error
  /// of the lowest such rank: a `UsageError` as itself, any other as a `CollectiveError`.
  void run_collectively(const std::function<void()>& work) const;
  /// Terminates all ranks immediately. Use it for an error that the other ranks cannot detect.
  [[noreturn]] void abort(int status) const;

  struct Message {
    int source;
    std::string bytes;
  };
  void send(int destination, const std::string& bytes) const;
  /// Nonblocking send. Destroying the returned request blocks until the send completes.
  [[nodiscard]] std::shared_ptr<void> isend(int destination, std::string bytes) const;
  /// Receives a pending message from `source` (default: any rank), if there is one.
  std::optional<Message> try_receive(std::optional<int> source = {}) const;

 private:
  /// Concatenates every rank's `bytes` in rank order.
  std::string all_gather_concatenated(const std::string& bytes) const;

  std::shared_ptr<const MpiCommHandle> handle_;
  int rank_ = 0, size_ = 1;
};

/// An error thrown on every rank, so that one rank can report it and all can exit cleanly.
struct CollectiveError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Initializes MPI for the object's lifetime, if a launcher (mpirun, srun) started this process.
class MpiEnvironment {
 public:
  MpiEnvironment();
  ~MpiEnvironment();
  MpiEnvironment(const MpiEnvironment&) = delete;
  MpiEnvironment& operator=(const MpiEnvironment&) = delete;
  const Communicator& communicator() const { return communicator_; }

 private:
  Communicator communicator_;
};

template <class T>
std::string to_bytes(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T>
void append_from_bytes(std::vector<T>& items, const std::string& bytes) {
  if (bytes.empty()) return;
  const std::size_t old_size = items.size();
  items.resize(old_size + bytes.size() / sizeof(T));
  std::memcpy(static_cast<void*>(&items[old_size]), bytes.data(), bytes.size());
}

template <class T>
std::vector<T> Communicator::all_gather_vector(const std::vector<T>& items) const {
  std::vector<T> gathered;
  append_from_bytes(gathered, all_gather_concatenated(to_bytes(items)));
  return gathered;
}

}  // namespace worldfarm
