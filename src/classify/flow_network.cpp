#include "worldfarm/classify/flow_network.hpp"

namespace worldfarm::classify {

Grid get_overview_grid(const WorldView& world, int level) {
  if (level == 0) return world.grid();
  const Size size = world.get_level_size(level);
  return {size.width, size.height, Topology::square, world.grid().wrap, world.grid().placement};
}

FlowNetwork::FlowNetwork(const WorldView& world, Box box, int level)
    : neighborhood_(&get_overview_grid(world, level).neighborhood()),
      discharge_(world.read(Layer::discharge, box, level)) {
  if (level == 0) flow_ = world.read(Layer::flow, box);
}

std::optional<Cell> FlowNetwork::find_receiver(Cell cell) const {
  if (flow_) {
    const int direction = int((*flow_)[cell]);
    return direction < neighborhood_->neighbor_count
               ? std::optional(apply_offset(cell, neighborhood_->offsets[direction]))
               : std::nullopt;
  }
  // An overview has no flow directions, but its discharge still increases downstream.
  std::optional<Cell> receiver;
  for (int k = 0; k < neighborhood_->neighbor_count; ++k) {
    const Cell neighbor = apply_offset(cell, neighborhood_->offsets[k]);
    if (discharge_[neighbor] > discharge_[receiver.value_or(cell)]) receiver = neighbor;
  }
  return receiver;
}

}  // namespace worldfarm::classify
