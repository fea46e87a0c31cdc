// Histogram matching of any field to Earth's bimodal hypsometry: abyssal plain and continental
// platform.

#include <algorithm>
#include <array>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/quantile.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {
namespace {

/// A point of the hypsometric curve. `area` is -1 at the deepest sea cell, 0 at the coast and 1 at
/// the highest land cell.
struct HypsometryPoint {
  float area, height_m;
};
constexpr std::array<HypsometryPoint, 9> hypsometry{{{-1, -5400},
                                                     {-0.8f, -4800},
                                                     {-0.30f, -3900},
                                                     {-0.21f, -2500},
                                                     {-0.13f, -220},
                                                     {0, 0},
                                                     {0.5f, 330},
                                                     {0.9f, 850},
                                                     {1, 1500}}};

}  // namespace

void give_earthly_heights(const DomainDecomposition& domain, Field<float>& field,
                          double land_fraction) {
  constexpr int point_count = hypsometry.size();
  const double land = std::clamp(land_fraction, 0.002, 0.998),
               min_fraction = 1.0 / double(domain.grid().cell_count());
  std::array<double, point_count> fractions{};
  for (int k = 0; k < point_count; ++k) {
    const double area = hypsometry[k].area;
    fractions[k] =
        std::clamp(1 - land + area * (area < 0 ? 1 - land : land), min_fraction, 1 - min_fraction);
  }
  const std::vector<QuantileThreshold> thresholds = compute_quantiles(domain, field, fractions);
  const Box box = domain.box();
  for_rows_simd(box, [&](int y) {
    float* row = field.row(y);
    std::vector<float> heights(box.width, hypsometry[0].height_m);
    float* height = heights.data();
    for (int k = 1; k < point_count; ++k) {
      const float lower = thresholds[k - 1].value,
                  inverse_range = 1 / exact::max(thresholds[k].value - lower, 1e-12f);
      const float rise_m = hypsometry[k].height_m - hypsometry[k - 1].height_m;
#pragma omp simd
      for (int i = 0; i < box.width; ++i)
        height[i] += rise_m * exact::clamp((row[i] - lower) * inverse_range, 0, 1);
    }
    std::ranges::copy(heights, row);
  });
}

}  // namespace worldfarm::relief
