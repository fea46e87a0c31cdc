// A view of a world for formats that support only square cells.
#pragma once

#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::formats {

/// Resamples the continuous layers of `world`, which must outlive it, to a square grid.
class SquareGridView : public WorldView {
 public:
  SquareGridView(const WorldView& world, Size size)
      : world_(&world),
        grid_{size.width, size.height, Topology::square, world.grid().wrap,
              world.grid().placement} {}

  const Grid& grid() const override { return grid_; }

 protected:
  UntypedField read_stored(Layer layer, Box box, int /*level*/) const override {
    return from_units(get_layer_info(layer),
                      resample(layer_as_file(*world_, layer), world_->grid(), grid_, box));
  }

 private:
  const WorldView* world_;
  Grid grid_;
};

}  // namespace worldfarm::formats
