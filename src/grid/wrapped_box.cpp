#include "worldfarm/grid/wrapped_box.hpp"

#include <algorithm>
#include <vector>

namespace worldfarm {
namespace {

struct AxisSegment {
  int source, length, shift;
  bool repeats_edge;
};

std::vector<AxisSegment> split_axis(int begin, int end, int size, bool is_periodic) {
  std::vector<AxisSegment> segments;
  for (int coordinate = begin; coordinate < end; coordinate += segments.back().length) {
    const int source = is_periodic ? modulo(coordinate, size) : std::clamp(coordinate, 0, size - 1);
    const bool repeats_edge = !is_periodic && source != coordinate;
    segments.push_back({source, repeats_edge ? 1 : std::min(end - coordinate, size - source),
                        coordinate - source, repeats_edge});
  }
  return segments;
}

}  // namespace

std::vector<WrappedBox> split_wrapped_box(Box box, Size grid_size, Wrap wrap) {
  std::vector<WrappedBox> boxes;
  const auto x_segments = split_axis(box.x, box.right(), grid_size.width, wrap != Wrap::none);
  for (const AxisSegment& y : split_axis(box.y, box.bottom(), grid_size.height, wrap == Wrap::xy)) {
    for (const AxisSegment& x : x_segments) {
      boxes.push_back({{x.source, y.source, x.length, y.length},
                       x.shift,
                       y.shift,
                       x.repeats_edge || y.repeats_edge});
    }
  }
  return boxes;
}

}  // namespace worldfarm
