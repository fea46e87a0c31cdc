// A precomputed schedule of messages that copies boxes of cells from their owners to the ranks that
// request them.
#pragma once

#include <array>
#include <functional>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "persistent_requests.hpp"
#include "worldfarm/grid/wrapped_box.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

class CommunicationPlan {
 public:
  /// Returns the boxes that `rank` requests. It is called for this rank and for each requester.
  using GetRequestedBoxes = std::function<std::vector<WrappedBox>(int rank)>;

  /// `requesters` must include every rank that requests cells of this rank's tile.
  CommunicationPlan(const DomainDecomposition& domain, const GetRequestedBoxes& get_requested_boxes,
                    std::span<const int> requesters);

  /// Copies `sources[i]` to `destinations[i]`, with one message per pair of ranks. A field with a
  /// fixed boundary receives nothing beyond a non-periodic edge. Collective.
  void execute(std::span<const UntypedField* const> sources,
               std::span<UntypedField* const> destinations) const;

 private:
  /// A box and the peer rank. The transfers of one peer are contiguous in each list.
  struct Transfer : WrappedBox {
    int rank;
  };
  /// The buffers and requests for one value of `cell_bytes`: the bytes per cell of all fields, and
  /// of those without a fixed boundary.
  struct Channel {
    Channel(const Communicator& communicator, std::array<int, 2> bytes_per_cell)
        : cell_bytes(bytes_per_cell), requests(communicator) {}
    std::array<int, 2> cell_bytes;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would zero-fill them
    std::unique_ptr<char[]> receive_buffer, send_buffer;
    PersistentRequests requests;
  };
  Channel& get_channel(std::span<UntypedField* const> fields) const;

  Communicator communicator_;
  Box tile_;
  std::vector<Transfer> receives_, sends_, local_copies_;
  mutable std::list<Channel> channels_;
};

/// The ranks that own any cell of `parts`, sorted and unique.
std::vector<int> find_source_ranks(const Tiling& tiling, std::span<const WrappedBox> parts);

}  // namespace worldfarm
