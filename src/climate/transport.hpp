// Steady-state advection and diffusion of a tracer: heat or water vapor.
#pragma once

#include <cstddef>
#include <vector>

#include "lattice.hpp"

namespace worldfarm::climate {

/// Solves wind · ∇q − diffusivity ∇²q = source − sink_rate q with Patankar's hybrid of central and
/// upwind differences. Its numerical diffusion counts toward the diffusivity, so the solution
/// barely depends on the resolution. Each level starts from the solution on the next coarser one
/// (nested iteration), and so needs few sweeps.
class TransportSolver {
 public:
  /// `wind` is in km/day and `diffusivity` in km²/day.
  TransportSolver(const Lattice& lattice, VectorField wind, LatticeField diffusivity);

  /// `source` and `sink_rate` are per day, and `sink_rate` is positive. The result's halo is
  /// filled.
  LatticeField solve_steady_state(LatticeField source, LatticeField sink_rate) const {
    return solve_level(0, source, sink_rate);
  }

 private:
  /// The stencil coefficients: the inflow rate from each neighbor, per day.
  struct Level {
    Lattice lattice;
    LatticeField left_inflow, right_inflow, upper_inflow, lower_inflow;
  };
  LatticeField solve_level(std::size_t depth, LatticeField& source, LatticeField& sink_rate) const;
  static void relax(const Level& level, const LatticeField& source,
                    const LatticeField& residence_days, const LatticeField& current,
                    LatticeField& next, bool is_downward);

  std::vector<Level> levels_;
};

}  // namespace worldfarm::climate
