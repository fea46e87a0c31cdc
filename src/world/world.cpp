#include "worldfarm/world/world.hpp"

#include <array>
#include <cstdint>
#include <format>
#include <utility>
#include <vector>

#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

using enum CellType;
using enum Downsampling;

constexpr std::array<LayerInfo, 17> layer_table{{
    {Layer::elevation, "elevation", "m", f32, mean},
    {Layer::water_level, "water_level", "m", f32, mean},
    {Layer::temperature, "temperature", "degC", f32, mean},
    {Layer::rain, "rain", "mm/year", f32, mean},
    {Layer::discharge, "discharge", "m3/s", f32, max},
    {Layer::flow, "flow", "1", u8, sample},
    {Layer::plate, "plate", "1", u8, sample},
    {Layer::river, "river", "1", u8, max, 1, river_names},
    {Layer::terrain, "terrain", "1", u8, sample, 1, terrain_names},
    {Layer::koppen, "koppen", "1", u8, sample, 1, koppen_names},
    {Layer::cover, "cover", "1", u8, sample, 1, cover_names},
    {Layer::landform, "landform", "1", u8, sample, 1, landform_names},
    {Layer::basin, "basin", "1", u16, sample},
    {Layer::summer_temperature, "summer_temperature", "degC", i16, mean, 0.01f},
    {Layer::winter_temperature, "winter_temperature", "degC", i16, mean, 0.01f},
    {Layer::summer_rain, "summer_rain", "mm", u16, mean},
    {Layer::winter_rain, "winter_rain", "mm", u16, mean},
}};

template <class Bits>
std::uint64_t hash_cells(const Grid& grid, const UntypedField& field, Random random) {
  const Box box = field.box();
  std::vector<std::uint64_t> row_sums(box.height);
  for_rows_simd(box, [&](int y) {
    const auto* bits = reinterpret_cast<const Bits*>(field.bytes(box.x, y));
    const std::int64_t first_index = grid.index({box.x, y});
    std::uint64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < box.width; ++i)
      sum += mix_bits(random.generate_bits(first_index + i) ^ bits[i]);
    row_sums[y - box.y] = sum;
  });
  std::uint64_t sum = 0;
  for (const std::uint64_t row_sum : row_sums) sum += row_sum;
  return sum;
}

}  // namespace

std::span<const LayerInfo> get_layers() { return layer_table; }
const LayerInfo& get_layer_info(Layer layer) { return layer_table[std::to_underlying(layer)]; }

World World::make_zeroed(const DomainDecomposition& domain) {
  World world(domain);
  for (const LayerInfo& info : layer_table) {
    world.field(info.layer) = UntypedField(domain.box(), get_element_size(info.type));
  }
  return world;
}

UntypedField& World::field(Layer layer) {
  const std::array<UntypedField*, layer_table.size()> fields{&elevation,
                                                             &water_level,
                                                             &climate.temperature,
                                                             &climate.rain,
                                                             &discharge,
                                                             &flow,
                                                             &plate,
                                                             &river,
                                                             &terrain,
                                                             &climate.koppen,
                                                             &cover,
                                                             &landform,
                                                             &basin,
                                                             &climate.summer_temperature,
                                                             &climate.winter_temperature,
                                                             &climate.summer_rain,
                                                             &climate.winter_rain};
  return *fields[std::to_underlying(layer)];
}

const UntypedField& World::field(Layer layer) const {
  return const_cast<World*>(this)->field(layer);
}

std::uint64_t hash_layer_cells(const Grid& grid, const LayerInfo& layer,
                               const UntypedField& field) {
  const Random random(0, layer.name);
  const int element_size = field.element_size();
  return element_size == 1   ? hash_cells<std::uint8_t>(grid, field, random)
         : element_size == 2 ? hash_cells<std::uint16_t>(grid, field, random)
                             : hash_cells<std::uint32_t>(grid, field, random);
}

std::string format_digest(std::uint64_t sum) { return std::format("{:016x}", sum); }

std::string digest(const World& world) {
  std::uint64_t sum = 0;
  for (const LayerInfo& info : layer_table)
    sum += hash_layer_cells(world.grid(), info, world.field(info.layer));
  std::uint64_t global_sum = 0;
  for (const std::uint64_t rank_sum :
       world.domain.communicator().all_gather_vector(std::vector{sum}))
    global_sum += rank_sum;
  return format_digest(global_sum);
}

}  // namespace worldfarm
