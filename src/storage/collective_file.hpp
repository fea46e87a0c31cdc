// A new HDF5 file that receives compressed chunks from every rank. Only the root rank opens it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chunked_dataset.hpp"
#include "hdf5.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/file_descriptor.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {

/// Indexed by field, then by overview level.
using Datasets = std::vector<std::vector<ChunkedDataset>>;

struct ChunkKey {
  int field_index, level;  ///< indices into `Datasets`
  Cell corner;
};

/// Serialized chunks, which are sent to the root rank as one message.
using ChunkMessage = std::string;
void append_chunk(ChunkMessage& message, const ChunkKey& key, std::string_view compressed);

/// Every method is collective. A failed system call is thrown on all ranks as the same FileError,
/// which names the target file. After an error the object can only be destroyed.
class CollectiveFile {
 public:
  /// Writes a temporary file, which `commit` renames to `file` and the destructor otherwise
  /// removes.
  CollectiveFile(std::filesystem::path file, Communicator communicator);
  /// Writes to `image` in memory, on one process.
  explicit CollectiveFile(std::string& image);

  const Communicator& communicator() const { return communicator_; }

  /// The root rank calls `create` under the HDF5 lock, to create everything except the chunks.
  void create_objects(const std::function<Datasets(hid_t file)>& create);
  /// Every rank passes the same number of messages, which may be empty. They may still be in flight
  /// on return, so a later call reports a failure to write them.
  void write_chunks(std::vector<ChunkMessage> messages);
  /// Completes the file and syncs it.
  void close();
  /// Renames the closed file, unless `before_commit` throws on the root rank.
  void commit(const CommitCallback& before_commit) const;

 private:
  void run_write_on_root(const std::function<void()>& function) const;
  void enqueue_message(ChunkMessage message);
  /// Waits for the previous write, and starts to write the queued messages.
  void flush_queue();
  void wait_for_write();
  void write_messages(const std::vector<ChunkMessage>& messages);

  std::filesystem::path name_;
  Communicator communicator_;

  // The root rank's state. Each member is destroyed before those that it uses.
  std::optional<AtomicFile> atomic_file_;
  std::optional<FileDescriptor> descriptor_;  ///< only for writeback and sync
  std::int64_t writeback_offset_ = 0;
  hdf5::Handle file_;
  Datasets datasets_;
  std::vector<ChunkMessage> queue_;
  std::size_t queued_bytes_ = 0;
  std::exception_ptr write_error_;
  std::future<void> pending_write_;
};

}  // namespace worldfarm::storage
