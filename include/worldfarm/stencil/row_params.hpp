// Kernel parameters by row, derived from the geometry.
#pragma once

#include <vector>

#include "worldfarm/grid/box.hpp"
#include "worldfarm/grid/geometry.hpp"

namespace worldfarm::stencil {

/// Holds `make_params(y)` for each row of a box. A uniform geometry needs only one entry.
template <class Params>
class RowParams {
 public:
  template <class MakeParams>
  RowParams(const Geometry& geometry, const Box& box, const MakeParams& make_params)
      : first_row_(box.y), index_stride_(geometry.is_uniform() ? 0 : 1) {
    const int entry_count = geometry.is_uniform() ? 1 : box.height;
    entries_.reserve(entry_count);
    for (int i = 0; i < entry_count; ++i) entries_.push_back(make_params(box.y + i));
  }

  const Params& operator[](int y) const { return entries_[(y - first_row_) * index_stride_]; }

 private:
  int first_row_, index_stride_;
  std::vector<Params> entries_;
};

}  // namespace worldfarm::stencil
