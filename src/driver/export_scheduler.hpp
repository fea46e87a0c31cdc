// Distributes the pieces of an output over the ranks. A worker rank registers when it has finished
// its other work, so the protocol uses point-to-point messages and no collectives. Only the root
// rank writes the output files.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/formats/formats.hpp"
#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::driver {

/// Runs on the root rank.
class ExportScheduler {
 public:
  explicit ExportScheduler(const Communicator& communicator)
      : communicator_(communicator), workers_(communicator.size()) {}

  /// Passes every piece to `sink`, in order. `output_index` identifies the output to the workers.
  /// A worker's error is rethrown here, after which the scheduler can take the next output.
  void generate_output(int output_index, const formats::Pieces& pieces,
                       const formats::PieceSink& sink);
  /// Waits until every worker has registered, and tells each to return.
  void release_workers();

 private:
  struct Worker {
    int thread_count = 0;  ///< 0 until it has registered
    std::int64_t pending_piece_count = 0;
  };

  /// Returns whether all workers have registered.
  bool poll_registrations();
  /// The rank with the fewest pending pieces among those that can accept another batch.
  std::optional<int> find_least_loaded_worker() const;
  std::string receive_reply(int rank, const std::function<void()>& on_idle);
  void distribute_pieces(int output_index, const formats::Pieces& pieces,
                         const formats::PieceSink& sink);

  const Communicator& communicator_;
  std::vector<Worker> workers_;  ///< indexed by rank; the root's entry is unused
};

/// Runs on every other rank, and returns after ExportScheduler::release_workers.
void run_export_worker(const Communicator& communicator,
                       const std::function<formats::Pieces(int output_index)>& get_pieces);

}  // namespace worldfarm::driver
