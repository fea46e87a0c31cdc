#include "transport.hpp"

#include <cstddef>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::climate {
namespace {

/// Air crosses a cell of this width in about its relaxation time.
constexpr float coarsest_cell_km = 1200;
constexpr int sweep_count = 20;

LatticeField compute_inflow_rate(const LatticeField& wind, const LatticeField& diffusivity,
                                 float direction, float step_km) {
  const float per_km = 1 / step_km;
  return map_cells(
      [=](float speed, float cell_diffusivity) {
        const float advection = direction * speed * per_km;
        return exact::max(exact::max(advection, 0),
                          cell_diffusivity * per_km * per_km + advection / 2);
      },
      wind, diffusivity);
}

LatticeField restrict_to_coarse(const Lattice& lattice, LatticeField& field) {
  lattice.fill_halo(field);
  return lattice.resample(field, lattice.coarsen());
}

}  // namespace

TransportSolver::TransportSolver(const Lattice& lattice, VectorField wind,
                                 LatticeField diffusivity) {
  for (Lattice level = lattice;; level = level.coarsen()) {
    const float column_km = level.column_km(), row_km = level.row_km();
    levels_.push_back({level, compute_inflow_rate(wind.right, diffusivity, 1, column_km),
                       compute_inflow_rate(wind.right, diffusivity, -1, column_km),
                       compute_inflow_rate(wind.down, diffusivity, 1, row_km),
                       compute_inflow_rate(wind.down, diffusivity, -1, row_km)});
    if (exact::max(column_km, row_km) >= coarsest_cell_km) break;
    wind = {restrict_to_coarse(level, wind.right), restrict_to_coarse(level, wind.down)};
    diffusivity = restrict_to_coarse(level, diffusivity);
  }
}

LatticeField TransportSolver::solve_level(std::size_t depth, LatticeField& source,
                                          LatticeField& sink_rate) const {
  const Level& level = levels_[depth];
  const Lattice& lattice = level.lattice;
  LatticeField solution;
  if (depth + 1 < levels_.size()) {
    LatticeField coarse_source = restrict_to_coarse(lattice, source),
                 coarse_sink_rate = restrict_to_coarse(lattice, sink_rate);
    solution = lattice.coarsen().resample(solve_level(depth + 1, coarse_source, coarse_sink_rate),
                                          lattice);
  } else {
    solution = map_cells(
        [](float cell_source, float cell_sink_rate) { return cell_source / cell_sink_rate; },
        source, sink_rate);
    lattice.fill_halo(solution);
  }
  const LatticeField residence_days = map_cells(
      [](float cell_sink_rate, float left, float right, float above, float below) {
        return 1 / (cell_sink_rate + (left + right) + (above + below));
      },
      sink_rate, level.left_inflow, level.right_inflow, level.upper_inflow, level.lower_inflow);
  LatticeField scratch = solution.clone();
  for (int i = 0; i < sweep_count; i += 2) {
    relax(level, source, residence_days, solution, scratch, true);
    relax(level, source, residence_days, scratch, solution, false);
  }
  return solution;
}

/// One sweep: Gauss-Seidel between rows and Jacobi within a row, so that each row is one SIMD loop.
void TransportSolver::relax(const Level& level, const LatticeField& source,
                            const LatticeField& residence_days, const LatticeField& current,
                            LatticeField& next, bool is_downward) {
  dispatch_simd([&] {
    const int width = pad_to_simd_width(level.lattice.size.width);
    const int height = level.lattice.size.height;
    for (int i = 0; i < height; ++i) {
      const int y = is_downward ? i : height - 1 - i;
      const float* center = current.row(y);
      const float* above = (is_downward && i > 0 ? next : current).row(y - 1);
      const float* below = (!is_downward && i > 0 ? next : current).row(y + 1);
      const float *left_inflow = level.left_inflow.row(y),
                  *right_inflow = level.right_inflow.row(y);
      const float *upper_inflow = level.upper_inflow.row(y),
                  *lower_inflow = level.lower_inflow.row(y);
      const float *sources = source.row(y), *residence = residence_days.row(y);
      float* out = next.row(y);
#pragma omp simd
      for (int x = 0; x < width; ++x) {
        out[x] = (sources[x] + (left_inflow[x] * center[x - 1] + right_inflow[x] * center[x + 1]) +
                  (upper_inflow[x] * above[x] + lower_inflow[x] * below[x])) *
                 residence[x];
      }
    }
  });
  level.lattice.fill_halo(next);
}

}  // namespace worldfarm::climate
