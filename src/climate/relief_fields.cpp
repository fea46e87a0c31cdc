#include "relief_fields.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <iterator>
#include <span>
#include <stdexcept>

namespace worldfarm::climate {
namespace {

LatticeField make_lattice_field(const Lattice& lattice, std::span<const float> values) {
  const Size size = lattice.size;
  if (values.empty() || std::ssize(values) != size.cell_count()) {
    throw std::runtime_error(std::format(
        "the coarse relief has {} values for {}x{} cells; pass the result of compute_coarse_relief",
        values.size(), size.width, size.height));
  }
  LatticeField field(lattice.box());
  for (int y = 0; y < size.height; ++y)
    std::copy_n(&values[std::size_t(y) * size.width], size.width, field.row(y));
  lattice.fill_halo(field);
  return field;
}

}  // namespace

ReliefFields::ReliefFields(const CoarseRelief& coarse_relief, const Grid& grid)
    : lattice{coarse_relief.size, coarse_relief.wrap, grid.get_planet_extent_km()},
      land(make_lattice_field(lattice, coarse_relief.land_fraction)),
      height_km(make_lattice_field(lattice, coarse_relief.height_km)) {}

}  // namespace worldfarm::climate
