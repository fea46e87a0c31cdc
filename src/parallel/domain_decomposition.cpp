#include "worldfarm/parallel/domain_decomposition.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "communication_plan.hpp"

namespace worldfarm {
namespace {

/// The halo cells that are direct neighbors of `tile`, including the corners.
std::vector<WrappedBox> compute_halo_boxes(const Grid& grid, Box tile) {
  const int halo_rows = grid.neighborhood().row_radius();
  const Box outer = tile.expand(1, halo_rows);
  std::vector<WrappedBox> parts;
  for (const Box side :
       {Box{outer.x, outer.y, outer.width, halo_rows}, Box{outer.x, tile.y, 1, tile.height},
        Box{tile.right(), tile.y, 1, tile.height},
        Box{outer.x, tile.bottom(), outer.width, halo_rows}}) {
    std::ranges::copy(split_wrapped_box(side, grid.size(), grid.wrap), std::back_inserter(parts));
  }
  return parts;
}

}  // namespace

DomainDecomposition::DomainDecomposition(const Grid& grid, const Communicator& communicator)
    : DomainDecomposition(grid, communicator, Tiling::make_uniform(grid, communicator.size())) {}

DomainDecomposition::DomainDecomposition(const Grid& grid, Communicator communicator, Tiling tiling)
    : grid_(grid),
      communicator_(std::move(communicator)),
      tiling_(std::make_shared<const Tiling>(std::move(tiling))),
      box_(get_rank_box(communicator_.rank())) {
  const auto get_halo_boxes = [&](int rank) {
    return compute_halo_boxes(grid_, get_rank_box(rank));
  };
  halo_plan_ = std::make_shared<const CommunicationPlan>(
      *this, get_halo_boxes, find_source_ranks(*tiling_, get_halo_boxes(communicator_.rank())));
}

void DomainDecomposition::exchange(std::span<UntypedField* const> fields) const {
  halo_plan_->execute(fields, fields);
}

UntypedField DomainDecomposition::fetch_untyped(const UntypedField& field,
                                                Box requested_box) const {
  const std::vector<Box> requested_boxes =
      communicator_.all_gather_vector(std::vector{requested_box});
  std::vector<int> all_ranks(communicator_.size());
  std::iota(all_ranks.begin(), all_ranks.end(), 0);
  UntypedField result(requested_box, field.element_size());
  CommunicationPlan(
      *this,
      [&](int rank) { return split_wrapped_box(requested_boxes[rank], grid_.size(), grid_.wrap); },
      all_ranks)
      .execute(std::array{&field}, std::array{&result});
  return result;
}

void DomainDecomposition::redistribute_untyped(const UntypedField& source,
                                               const DomainDecomposition& target_domain,
                                               UntypedField& destination, Cell origin) const {
  const auto get_requested_boxes = [&](int rank) {
    std::vector<WrappedBox> parts = split_wrapped_box(
        target_domain.get_rank_box(rank).translate(origin.x, origin.y), grid_.size(), grid_.wrap);
    for (WrappedBox& part : parts) part = {part.source, part.dx - origin.x, part.dy - origin.y};
    return parts;
  };
  const auto sent_boxes =
      split_wrapped_box(box_.translate(-origin.x, -origin.y), grid_.size(), grid_.wrap);
  CommunicationPlan(*this, get_requested_boxes,
                    find_source_ranks(target_domain.tiling(), sent_boxes))
      .execute(std::array{&source}, std::array{&destination});
}

}  // namespace worldfarm
