#include "communication_plan.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

bool should_copy(const WrappedBox& part, const UntypedField& field) {
  return !part.repeats_edge || !field.has_fixed_boundary();
}

}  // namespace

std::vector<int> find_source_ranks(const Tiling& tiling, std::span<const WrappedBox> parts) {
  std::vector<int> ranks;
  for (const WrappedBox& part : parts)
    std::ranges::copy(tiling.find_owners(part.source), std::back_inserter(ranks));
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

CommunicationPlan::CommunicationPlan(const DomainDecomposition& domain,
                                     const GetRequestedBoxes& get_requested_boxes,
                                     std::span<const int> requesters)
    : communicator_(domain.communicator()), tile_(domain.box()) {
  const auto add_transfers = [](std::vector<Transfer>& transfers, int rank, Box tile,
                                const auto& parts) {
    for (WrappedBox part : parts) {
      part.source = part.source.intersect(tile);
      if (!part.source.empty()) transfers.push_back({part, rank});
    }
  };
  const int own_rank = communicator_.rank();
  const std::vector<WrappedBox> own_boxes = get_requested_boxes(own_rank);
  for (const int rank : find_source_ranks(domain.tiling(), own_boxes))
    add_transfers(rank == own_rank ? local_copies_ : receives_, rank, domain.get_rank_box(rank),
                  own_boxes);
  for (const int rank : requesters) {
    if (rank != own_rank) add_transfers(sends_, rank, domain.box(), get_requested_boxes(rank));
  }
}

CommunicationPlan::Channel& CommunicationPlan::get_channel(
    std::span<UntypedField* const> fields) const {
  std::array<int, 2> cell_bytes{};
  for (const UntypedField* field : fields) {
    cell_bytes[0] += field->element_size();
    cell_bytes[1] += field->has_fixed_boundary() ? 0 : field->element_size();
  }
  const auto cached = std::ranges::find(channels_, cell_bytes, &Channel::cell_bytes);
  if (cached != channels_.end()) return *cached;

  Channel& channel = channels_.emplace_front(communicator_, cell_bytes);
  const auto allocate_buffer = [&](const std::vector<Transfer>& transfers, auto add_request) {
    std::vector<std::size_t> offsets{0};
    for (const Transfer& transfer : transfers)
      offsets.push_back(offsets.back() +
                        transfer.source.cell_count() * cell_bytes[transfer.repeats_edge]);
    auto bytes = std::make_unique_for_overwrite<char[]>(offsets.back());  // NOLINT(*-c-arrays)
    for (std::size_t first = 0, end = 1; end <= transfers.size(); ++end) {
      if (end < transfers.size() && transfers[end].rank == transfers[first].rank) continue;
      (channel.requests.*add_request)(transfers[first].rank,
                                      {bytes.get() + offsets[first], bytes.get() + offsets[end]});
      first = end;
    }
    return bytes;
  };
  channel.receive_buffer = allocate_buffer(receives_, &PersistentRequests::add_receive);
  channel.send_buffer = allocate_buffer(sends_, &PersistentRequests::add_send);
  return channel;
}

void CommunicationPlan::execute(std::span<const UntypedField* const> sources,
                                std::span<UntypedField* const> destinations) const {
  const auto for_each_transfer = [&](const std::vector<Transfer>& transfers, const auto& visit) {
    for (const Transfer& transfer : transfers) {
      for (std::size_t f = 0; f < destinations.size(); ++f) {
        if (should_copy(transfer, *destinations[f])) visit(transfer, *sources[f], *destinations[f]);
      }
    }
  };
  for_row_ranges(tile_, [&](RowRange band) {
    // Field by field, since the end of one row shares a cache line with the start of the next.
    for (std::size_t f = 0; f < destinations.size(); ++f) {
      for (const WrappedBox& part : local_copies_) {
        if (should_copy(part, *destinations[f]))
          destinations[f]->copy_from(*sources[f], part.source.intersect(band.to_box(tile_)),
                                     part.dx, part.dy);
      }
    }
  });
  if (receives_.empty() && sends_.empty()) return;
  Channel& channel = get_channel(destinations);
  char* end = channel.send_buffer.get();
  for_each_transfer(sends_, [&](const WrappedBox& part, const UntypedField& source, UntypedField&) {
    end = source.pack(part.source, end);
  });
  channel.requests.start_and_wait();
  const char* next = channel.receive_buffer.get();
  for_each_transfer(receives_,
                    [&](const WrappedBox& part, const UntypedField&, UntypedField& target) {
                      next = target.unpack(part.source.translate(part.dx, part.dy), next);
                    });
}

}  // namespace worldfarm
