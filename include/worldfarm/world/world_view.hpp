// Read access to a finished world by box, from one process, whether the world is in memory or in a
// file. Renderers and exporters read it in strips, so none holds the entire map in memory.
#pragma once

#include "worldfarm/world/world.hpp"

namespace worldfarm {

/// Thread-safe for concurrent reads.
class WorldView {
 public:
  virtual ~WorldView() = default;
  virtual const Grid& grid() const = 0;

  /// Returns the size of the overview at `level`, where one cell represents 2^level by 2^level
  /// cells, reduced by repeated halving with `LayerInfo::downsampling`. Level 0 is full resolution.
  Size get_level_size(int level) const;
  /// Reads `box` of a layer or its overview, in physical units; an enum yields its integer value.
  /// Outside the map, coordinates wrap on a periodic axis and are clamped otherwise. The halo of
  /// the result is not filled.
  Field<float> read(Layer layer, Box box, int level = 0) const;

 protected:
  /// Whether `read_stored` supports `level`. Other levels are downsampled from the next finer one.
  virtual bool has_stored_level(int level) const { return level == 0; }
  /// Reads `box`, which lies inside the map, in the layer's storage type.
  virtual UntypedField read_stored(Layer layer, Box box, int level) const = 0;
};

/// A view of a world that was generated on one rank. The world must outlive the view.
class MemoryView : public WorldView {
 public:
  explicit MemoryView(const World& world) : world_(&world) {}
  const Grid& grid() const override { return world_->grid(); }

 protected:
  UntypedField read_stored(Layer layer, Box box, int level) const override;

 private:
  const World* world_;
};

/// Returns the grid of the region `window` of `parent`. Throws UsageError if it is invalid.
Grid make_window_grid(const Grid& parent, Box window);

/// A view of the region `window` of `parent`, which must outlive it.
class WindowView : public WorldView {
 public:
  WindowView(const WorldView& parent, Box window);
  const Grid& grid() const override { return grid_; }

 protected:
  UntypedField read_stored(Layer layer, Box box, int level) const override;

 private:
  const WorldView* parent_;
  Box window_;
  Grid grid_;
};

/// Convert between a layer's storage type and its physical units.
Field<float> to_units(const LayerInfo& info, UntypedField stored);
UntypedField from_units(const LayerInfo& info, Field<float> values);
/// Halves the resolution of `values`, whose box must start on an even row and column.
Field<float> downsample(const Field<float>& values, Downsampling method);

}  // namespace worldfarm
