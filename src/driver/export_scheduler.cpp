// The root rank limits each worker's pending batches and receives the pieces in order, so its
// memory use is independent of the piece count. It generates pieces itself only when it is idle.
#include "export_scheduler.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>

#include "worldfarm/execution/threads.hpp"
#include "worldfarm/parallel/message_buffer.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {

constexpr int root_rank = 0;
constexpr int max_pending_batches_per_rank = 4;

/// Consecutive pieces, at most one per thread of the rank. An empty batch releases the worker.
struct PieceBatch {
  int output_index = 0;
  std::int64_t first_piece = 0, piece_count = 0;
};

/// The last byte of a worker's reply. It follows the piece or the error message.
enum class ReplyTag : char { piece, usage_error, failure };

std::string encode_reply(std::string_view payload, ReplyTag tag) {
  return std::string(payload) + std::to_underlying(tag);
}

/// Returns the piece, or throws the worker's error.
std::string decode_reply(std::string reply) {
  const auto tag = ReplyTag(reply.back());
  reply.pop_back();
  if (tag == ReplyTag::usage_error) throw UsageError(reply);
  if (tag == ReplyTag::failure) throw std::runtime_error(reply);
  return reply;
}

template <class T>
void send_value(const Communicator& communicator, int rank, const T& value) {
  std::string message;
  MessageBuffer::append(message, value);
  communicator.send(rank, message);
}

std::optional<Communicator::Message> poll_message(const Communicator& communicator, int rank) {
  // MPI may need one probe to make progress on a message, and a second to report it.
  std::optional<Communicator::Message> message = communicator.try_receive(rank);
  return message ? message : communicator.try_receive(rank);
}

/// Spins first, since most waits are short. Then it sleeps between polls to free the core, since
/// another rank's format may take minutes.
void wait_until(const std::function<bool()>& is_ready) {
  using namespace std::chrono_literals;
  const auto spin_deadline = std::chrono::steady_clock::now() + 50ms;
  while (!is_ready()) {
    if (std::chrono::steady_clock::now() < spin_deadline) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(200us);
    }
  }
}

/// Calls `on_idle`, if it is set, after each unsuccessful poll.
std::string wait_for_message(const Communicator& communicator, int rank,
                             const std::function<void()>& on_idle) {
  std::string bytes;
  wait_until([&] {
    std::optional<Communicator::Message> message = poll_message(communicator, rank);
    if (message) {
      bytes = std::move(message->bytes);
    } else if (on_idle) {
      on_idle();
    }
    return message.has_value();
  });
  return bytes;
}

}  // namespace

bool ExportScheduler::poll_registrations() {
  bool all_registered = true;
  for (int rank = 1; rank < communicator_.size(); ++rank) {
    int& thread_count = workers_[rank].thread_count;
    if (thread_count > 0) continue;
    if (const auto registration = poll_message(communicator_, rank))
      thread_count = MessageBuffer(registration->bytes).read<int>();
    all_registered &= thread_count > 0;
  }
  return all_registered;
}

std::optional<int> ExportScheduler::find_least_loaded_worker() const {
  std::optional<int> best_rank;
  for (int rank = 1; rank < communicator_.size(); ++rank) {
    const Worker& worker = workers_[rank];
    const bool has_capacity =
        worker.thread_count > 0 &&
        worker.pending_piece_count <= (max_pending_batches_per_rank - 1) * worker.thread_count;
    if (has_capacity &&
        (!best_rank || worker.pending_piece_count < workers_[*best_rank].pending_piece_count)) {
      best_rank = rank;
    }
  }
  return best_rank;
}

std::string ExportScheduler::receive_reply(int rank, const std::function<void()>& on_idle) {
  std::string reply = wait_for_message(communicator_, rank, on_idle);
  --workers_[rank].pending_piece_count;
  return reply;
}

void ExportScheduler::distribute_pieces(int output_index, const formats::Pieces& pieces,
                                        const formats::PieceSink& sink) {
  std::deque<int> assigned_ranks;  // one for each piece that is assigned but not yet consumed
  std::deque<std::string> local_pieces;
  std::int64_t next_piece = 0;
  const auto assign_batch = [&](int rank, std::int64_t thread_count) {
    const std::int64_t piece_count = std::min(thread_count, pieces.count - next_piece);
    assigned_ranks.insert(assigned_ranks.end(), piece_count, rank);
    return PieceBatch{output_index, std::exchange(next_piece, next_piece + piece_count),
                      piece_count};
  };
  const auto generate_local_batch = [&] {
    const int thread_count = get_thread_count();
    if (std::ssize(local_pieces) >= max_pending_batches_per_rank * thread_count) return;
    const PieceBatch batch = assign_batch(root_rank, thread_count);
    formats::generate_pieces(
        pieces, batch.first_piece, batch.piece_count,
        [&](auto, std::string_view bytes) { local_pieces.emplace_back(bytes); });
  };

  for (std::int64_t index = 0; index < pieces.count; ++index) {
    poll_registrations();
    while (next_piece < pieces.count) {
      const std::optional<int> rank = find_least_loaded_worker();
      if (!rank) break;
      const PieceBatch batch = assign_batch(*rank, workers_[*rank].thread_count);
      workers_[*rank].pending_piece_count += batch.piece_count;
      send_value(communicator_, *rank, batch);
    }
    if (assigned_ranks.empty()) generate_local_batch();
    if (assigned_ranks.front() == root_rank) {
      sink(index, local_pieces.front());
      local_pieces.pop_front();
    } else {
      sink(index, decode_reply(receive_reply(assigned_ranks.front(), generate_local_batch)));
    }
    assigned_ranks.pop_front();
  }
}

void ExportScheduler::generate_output(int output_index, const formats::Pieces& pieces,
                                      const formats::PieceSink& sink) try {
  if (communicator_.size() == 1) return formats::generate_pieces(pieces, 0, pieces.count, sink);
  distribute_pieces(output_index, pieces, sink);
} catch (const std::exception&) {
  // Drains the pending replies, which would otherwise be mistaken for the next output's.
  for (int rank = 1; rank < communicator_.size(); ++rank) {
    while (workers_[rank].pending_piece_count > 0) receive_reply(rank, {});
  }
  throw;
}

void ExportScheduler::release_workers() {
  wait_until([&] { return poll_registrations(); });
  for (int rank = 1; rank < communicator_.size(); ++rank)
    send_value(communicator_, rank, PieceBatch{});
}

void run_export_worker(const Communicator& communicator,
                       const std::function<formats::Pieces(int)>& get_pieces) {
  const int thread_count = get_thread_count();
  send_value(communicator, root_rank, thread_count);
  int output_index = -1;
  formats::Pieces pieces;
  std::deque<std::shared_ptr<void>> send_requests;
  for (;;) {
    const auto batch =
        MessageBuffer(wait_for_message(communicator, root_rank, {})).read<PieceBatch>();
    if (batch.piece_count == 0) return;
    std::vector<std::string> replies;
    try {
      if (batch.output_index != output_index) pieces = get_pieces(batch.output_index);
      output_index = batch.output_index;
      formats::generate_pieces(pieces, batch.first_piece, batch.piece_count,
                               [&](auto, std::string_view bytes) {
                                 replies.push_back(encode_reply(bytes, ReplyTag::piece));
                               });
    } catch (const UsageError& error) {
      replies.resize(batch.piece_count, encode_reply(error.what(), ReplyTag::usage_error));
    } catch (const std::exception& error) {
      replies.resize(batch.piece_count, encode_reply(error.what(), ReplyTag::failure));
    }
    for (std::string& reply : replies)
      send_requests.push_back(communicator.isend(root_rank, std::move(reply)));
    // The older sends are complete, or the root rank would not have assigned this batch.
    while (std::ssize(send_requests) > max_pending_batches_per_rank * thread_count)
      send_requests.pop_front();
  }
}

}  // namespace worldfarm::driver
