// Downscaling: each cell interpolates the large-scale climate from the lattice, and adds the
// effects of its own height and of the nearby terrain. It reads no neighbor, so tiles and windows
// agree without a halo.
#include "worldfarm/climate/seasons.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "circulation.hpp"
#include "constants.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::climate {
namespace {

using namespace exact;
using namespace fitted;
using enum LargeScaleClimate::Variable;

constexpr float days_per_month = 365.25f / 12;
/// The number of doublings of the rain over `wetness` 0 to 1.
constexpr float wetness_doublings = 3;
/// A steady wind of this speed produces most of a full rain shadow.
constexpr float shadow_wind_m_s = 2;
/// The orographic effect saturates at about this ascent or descent.
constexpr float saturation_rise_km = 1.5f;
/// At such annual means, snow survives the summer and forms an ice sheet that stays frozen.
constexpr float ice_sheet_onset_c = -11, ice_sheet_full_c = -15, ice_sheet_summer_c = -3;
constexpr float desert_month_mm = 30, max_month_mm = 2000;

/// The per-cell variables that follow the interpolated ones in a RowBuffer.
// clang-format off
enum CellVariable : std::uint8_t {
  planet_x = variable_count, local_land, height_km, upwind_km, mean_c, warmest_c, coldest_c,
  summer_mm, winter_mm, koppen_class, cell_variable_count };
// clang-format on

/// All variables for one row of cells, as a structure of arrays.
class RowBuffer {
 public:
  explicit RowBuffer(int width) : variables_(Box{0, 0, width, cell_variable_count}) {}
  float* operator[](int variable) { return variables_.row(variable); }

  /// Calls `kernel(cell)` in a SIMD loop, where `cell(variable)` refers to one cell's value.
  template <class Kernel>
  void for_each_cell(const Kernel kernel) {
    float* data = variables_.row(0);
    const std::ptrdiff_t stride = variables_.stride();
    const int width = pad_to_simd_width(variables_.box().width);
#pragma omp simd
    for (int x = 0; x < width; ++x) {
      kernel([=](int variable) -> float& { return data[variable * stride + x]; });
    }
  }

  template <class T>
  void store_rounded(T* cells, int variable, float scale = 1) const {
    const float* values = variables_.row(variable);
    const int width = variables_.box().width;
#pragma omp simd
    for (int x = 0; x < width; ++x) cells[x] = T(int(floor(values[x] * scale + 0.5f)));
  }

 private:
  Field<float> variables_;
};

/// Bilinear interpolation of the coarse heights, usable in a SIMD loop.
class HeightSampler {
 public:
  explicit HeightSampler(const ReliefFields& relief)
      : data_(relief.height_km.row(0)),
        stride_(int(relief.height_km.stride())),
        column_count_(float(relief.lattice.size.width)),
        row_count_(float(relief.lattice.size.height)),
        wraps_x_(relief.lattice.grid().wraps_x() ? 1 : 0),
        wraps_y_(relief.lattice.grid().wraps_y() ? 1 : 0) {}

  float sample_km(float planet_x, float planet_y) const {
    const float x = clamp(planet_x - wraps_x_ * floor(planet_x), 0, 1) * column_count_ - 0.5f;
    const float y = clamp(planet_y - wraps_y_ * floor(planet_y), 0, 1) * row_count_ - 0.5f;
    const float left = floor(x), top = floor(y);
    const int offset = int(top) * stride_ + int(left);
    return lerp(lerp(data_[offset], data_[offset + 1], x - left),
                lerp(data_[offset + stride_], data_[offset + stride_ + 1], x - left), y - top);
  }

 private:
  const float* data_;
  int stride_;
  float column_count_, row_count_, wraps_x_, wraps_y_;
};

/// Computes the mean terrain height upwind, along the rain-weighted wind.
void compute_upwind_height(RowBuffer& buffer, const ReliefFields& relief, float planet_y) {
  const HeightSampler sampler(relief);
  const float length_x = rain_shadow_length_km / float(relief.lattice.planet_km.x);
  const float length_y = rain_shadow_length_km / float(relief.lattice.planet_km.y);
  buffer.for_each_cell([=](auto cell) {
    const float right = cell(wind_right), down = cell(wind_down);
    const float inverse_speed = 1 / sqrt(square(right) + square(down) + square(shadow_wind_m_s));
    const float x = cell(planet_x), dx = right * inverse_speed * length_x,
                dy = down * inverse_speed * length_y;
    const auto sample_upwind = [=](float fraction) {
      return sampler.sample_km(x - fraction * dx, planet_y - fraction * dy);
    };
    cell(upwind_km) =
        0.4f * sample_upwind(0.25f) + 0.35f * sample_upwind(0.6f) + 0.25f * sample_upwind(1);
  });
}

/// Converts the lattice's daily rain to the cell's monthly rain. Recent ascent and the sea breeze
/// increase it; descent and altitude decrease it.
void downscale_rain(RowBuffer& buffer, float wetness) {
  const float monthly_scale = days_per_month * exp2(wetness_doublings * (wetness - 0.5f));
  buffer.for_each_cell([=](auto cell) {
    const float rise_km = cell(height_km) - cell(upwind_km);
    const float lift =
        orographic_rain_per_km * rise_km / sqrt(1 + square(rise_km / saturation_rise_km));
    const float shore = 4 * cell(local_land) * (1 - cell(local_land));
    const float factor =
        monthly_scale * exp(lift + sea_breeze_rain * shore - rain_decay_per_km * cell(height_km));
    cell(north_mm) = min(factor * cell(north_mm), max_month_mm);
    cell(equinox_mm) = min(factor * cell(equinox_mm), max_month_mm);
    cell(south_mm) = min(factor * cell(south_mm), max_month_mm);
  });
}

/// Applies the lapse rate, the sea breeze's damping of the seasons, the heating of dry ground, and
/// the summer limit of ice sheets.
void downscale_temperature(RowBuffer& buffer) {
  buffer.for_each_cell([](auto cell) {
    const float amplitude_scale = 1 + sea_breeze_damping * (cell(local_land) - cell(coarse_land));
    const auto compute_celsius = [=](float lattice_c, float month_mm) {
      const float air = lerp(cell(equinox_c), lattice_c, amplitude_scale);
      const float dryness = cell(local_land) * ramp(air, 5, 25) / (1 + month_mm / desert_month_mm);
      return air - surface_lapse_rate_k_per_km * cell(height_km) + desert_heat_k * dryness;
    };
    const float ice_free_north = compute_celsius(cell(north_c), cell(north_mm));
    const float equinox = compute_celsius(cell(equinox_c), cell(equinox_mm));
    const float ice_free_south = compute_celsius(cell(south_c), cell(south_mm));
    const float ice = smoothstep((ice_free_north + ice_free_south + 2 * equinox) / 4,
                                 ice_sheet_onset_c, ice_sheet_full_c);
    const float north = ice_free_north - ice * max(ice_free_north - ice_sheet_summer_c, 0);
    const float south = ice_free_south - ice * max(ice_free_south - ice_sheet_summer_c, 0);
    cell(mean_c) = (north + south + 2 * equinox) / 4;
    cell(warmest_c) = max(max(north, south), equinox);
    cell(coldest_c) = min(min(north, south), equinox);
  });
}

/// The half year from one equinox to the next, given the monthly rain at the solstice and the
/// equinox.
HalfYearPrecipitation compute_half_year(float solstice_mm, float equinox_month_mm) {
  const float first_month = lerp(equinox_month_mm, solstice_mm, 0.25f);
  return {3 * (solstice_mm + equinox_month_mm),
          driest_month_fraction * min(solstice_mm, first_month), max(solstice_mm, first_month)};
}

void classify_cells(RowBuffer& buffer) {
  buffer.for_each_cell([](auto cell) {
    const float north = cell(north_mm), south = cell(south_mm);
    const bool is_northern = cell(latitude) >= 0;
    const HalfYearPrecipitation summer =
        compute_half_year(is_northern ? north : south, cell(equinox_mm));
    const HalfYearPrecipitation winter =
        compute_half_year(is_northern ? south : north, cell(equinox_mm));
    cell(summer_mm) = summer.total;
    cell(winter_mm) = winter.total;
    cell(koppen_class) =
        float(classify_koppen({cell(mean_c), cell(warmest_c), cell(coldest_c)}, summer, winter));
  });
}

/// The interpolation weights of a tile's columns, for rows of one parity.
struct ColumnWeights {
  std::vector<float> coordinates;
  std::vector<SplineWeights> climate_weights, relief_weights;
};

ColumnWeights compute_column_weights(const DomainDecomposition& domain, int parity,
                                     const Lattice& lattice, const Lattice& relief_lattice) {
  ColumnWeights columns;
  for (int x = domain.box().x; x < domain.box().right(); ++x) {
    const double coordinate = domain.grid().get_planet_coordinates({x, parity}).x;
    columns.coordinates.push_back(float(coordinate));
    columns.climate_weights.push_back(lattice.get_column_weights(coordinate));
    columns.relief_weights.push_back(relief_lattice.get_column_weights(coordinate));
  }
  return columns;
}

RowBuffer interpolate_row(const LargeScaleClimate& large_scale, const ReliefFields& relief,
                          const ColumnWeights& columns, double planet_y, const float* elevation) {
  const int width = int(columns.coordinates.size());
  RowBuffer buffer(width);
  std::vector<float> scratch;
  const SplineWeights row = large_scale.lattice.get_row_weights(planet_y);
  for (int variable = 0; variable < LargeScaleClimate::variable_count; ++variable) {
    sample_row(large_scale.fields[variable], row, columns.climate_weights, scratch,
               buffer[variable]);
  }
  sample_row(relief.land, relief.lattice.get_row_weights(planet_y), columns.relief_weights, scratch,
             buffer[local_land]);
  std::copy_n(columns.coordinates.data(), width, buffer[planet_x]);
  std::transform(elevation, elevation + width, buffer[height_km],
                 [](float meters) { return clamp(meters, 0, max_terrain_height_m) * 0.001f; });
  return buffer;
}

void store_row(RowBuffer& buffer, int y, Climate& climate) {
  const int width = climate.rain.box().width;
  std::copy_n(buffer[mean_c], width, climate.temperature.row(y));
  std::transform(buffer[summer_mm], buffer[summer_mm] + width, buffer[winter_mm],
                 climate.rain.row(y), std::plus());
  buffer.store_rounded(climate.summer_temperature.row(y), warmest_c, 100);
  buffer.store_rounded(climate.winter_temperature.row(y), coldest_c, 100);
  buffer.store_rounded(climate.summer_rain.row(y), summer_mm);
  buffer.store_rounded(climate.winter_rain.row(y), winter_mm);
  buffer.store_rounded(climate.koppen.row(y), koppen_class);
}

}  // namespace

Climate compute_climate(const DomainDecomposition& domain, const Field<float>& elevation,
                        const CoarseRelief& coarse_relief, const Params& params) {
  const Grid& grid = domain.grid();
  const Box& box = domain.box();
  const ReliefFields relief(coarse_relief, grid);
  const LargeScaleClimate large_scale(relief, grid, params);
  const std::array columns{compute_column_weights(domain, 0, large_scale.lattice, relief.lattice),
                           compute_column_weights(domain, 1, large_scale.lattice, relief.lattice)};
  Climate climate{Field<float>(box),        Field<float>(box),         Field<std::int16_t>(box),
                  Field<std::int16_t>(box), Field<std::uint16_t>(box), Field<std::uint16_t>(box),
                  Field<Koppen>(box)};
  for_rows(box, [&](int y) {
    const double planet_y = grid.get_planet_coordinates({0, y}).y;
    RowBuffer buffer =
        interpolate_row(large_scale, relief, columns[y & 1], planet_y, &elevation(box.x, y));
    dispatch_simd([&] {
      compute_upwind_height(buffer, relief, float(planet_y));
      downscale_rain(buffer, float(params.wetness));
      downscale_temperature(buffer);
      classify_cells(buffer);
      store_row(buffer, y, climate);
    });
  });
  return climate;
}

}  // namespace worldfarm::climate
