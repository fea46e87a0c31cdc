#include "collective_file.hpp"

#include <fcntl.h>

#include <utility>

#include "worldfarm/parallel/message_buffer.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace {

/// The root rank holds this much in its queue and as much in its writer thread, plus a message in
/// each, for any map size and rank count.
constexpr std::size_t max_queued_bytes = 16 << 20;
/// Less is written on the calling thread, so that a small world starts no thread.
constexpr std::size_t min_background_write_bytes = 1 << 20;

ChunkMessage receive_chunk_message(const Communicator& communicator, int source) {
  while (true) {
    if (auto message = communicator.try_receive(source)) return std::move(message->bytes);
  }
}

}  // namespace

void append_chunk(ChunkMessage& message, const ChunkKey& key, std::string_view compressed) {
  MessageBuffer::append(message, key);
  MessageBuffer::append_bytes(message, compressed);
}

CollectiveFile::CollectiveFile(std::filesystem::path file, Communicator communicator)
    : name_(std::move(file)), communicator_(std::move(communicator)) {
  run_write_on_root([&] {
    const std::filesystem::path& temporary = atomic_file_.emplace(name_).path();
    // Opened before HDF5 writes, so that its sync reports every failed writeback.
    descriptor_.emplace(temporary, O_WRONLY | O_CREAT | O_EXCL);
    const auto lock = hdf5::lock_library();
    file_ = hdf5::create_file(temporary);
  });
}

CollectiveFile::CollectiveFile(std::string& image) : name_("a world in memory") {
  run_write_on_root([&] {
    const auto lock = hdf5::lock_library();
    file_ = hdf5::create_file_in_memory(image);
  });
}

void CollectiveFile::run_write_on_root(const std::function<void()>& function) const {
  int error_number = 0;
  run_on_root(communicator_, [&] {
    try {
      hdf5::run_write(name_, function);
    } catch (const FileError& error) {
      error_number = error.error_number;
    }
  });
  error_number = int(communicator_.allreduce_max(error_number));
  if (error_number != 0) throw_file_error("write", name_, error_number);
}

void CollectiveFile::create_objects(const std::function<Datasets(hid_t)>& create) {
  run_write_on_root([&] {
    const auto lock = hdf5::lock_library();
    datasets_ = create(file_);
  });
}

void CollectiveFile::write_chunks(std::vector<ChunkMessage> messages) {
  // Errors are checked here and not at the end, so that a rank can compress its next batch while
  // the root rank receives those of the others.
  run_write_on_root([&] {
    if (write_error_) std::rethrow_exception(write_error_);
  });
  if (!communicator_.is_root()) {
    for (const ChunkMessage& message : messages) communicator_.send(0, message);
    return;
  }
  for (int source = 1; source < communicator_.size(); ++source) {
    for (std::size_t i = 0; i < messages.size(); ++i)
      enqueue_message(receive_chunk_message(communicator_, source));
  }
  for (ChunkMessage& message : messages) enqueue_message(std::move(message));
  flush_queue();
}

void CollectiveFile::enqueue_message(ChunkMessage message) {
  queued_bytes_ += message.size();
  queue_.push_back(std::move(message));
  if (queued_bytes_ >= max_queued_bytes) flush_queue();
}

void CollectiveFile::flush_queue() {
  wait_for_write();
  std::vector<ChunkMessage> messages = std::exchange(queue_, {});
  const bool use_thread = std::exchange(queued_bytes_, 0) >= min_background_write_bytes;
  // The senders do not know of an error yet, so their messages are received and discarded.
  if (write_error_) return;
  pending_write_ = std::async(use_thread ? std::launch::async : std::launch::deferred,
                              &CollectiveFile::write_messages, this, std::move(messages));
}

void CollectiveFile::wait_for_write() {
  try {
    if (pending_write_.valid()) pending_write_.get();
  } catch (...) {
    write_error_ = std::current_exception();
  }
}

void CollectiveFile::write_messages(const std::vector<ChunkMessage>& messages) {
  for (const ChunkMessage& message : messages) {
    for (MessageBuffer buffer(message); !buffer.empty();) {
      const auto key = buffer.read<ChunkKey>();
      datasets_[key.field_index][key.level].write_chunk(key.corner, buffer.read_bytes());
    }
  }
  if (!descriptor_) return;
  const std::int64_t offset = std::exchange(writeback_offset_, descriptor_->size());
  descriptor_->start_writeback(offset, writeback_offset_ - offset);
}

void CollectiveFile::close() {
  run_write_on_root([&] {
    wait_for_write();
    if (write_error_) std::rethrow_exception(write_error_);
    datasets_.clear();
    {
      // Only a flush extends an image to the size that its superblock records.
      const auto lock = hdf5::lock_library();
      hdf5::check(H5Fflush(file_, H5F_SCOPE_LOCAL));
    }
    file_.close();
    if (!descriptor_) return;
    descriptor_->sync();
    descriptor_->close();
  });
}

void CollectiveFile::commit(const CommitCallback& before_commit) const {
  run_on_root(communicator_, [&] {
    if (before_commit) before_commit(atomic_file_->path());
  });
  run_write_on_root([&] { atomic_file_->commit(); });
}

}  // namespace worldfarm::storage
