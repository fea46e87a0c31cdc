// A finished world: this rank's tile of each layer.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"
#include "worldfarm/tectonics/landform.hpp"
#include "worldfarm/world/terrain.hpp"

namespace worldfarm {

// clang-format off
enum class Layer : std::uint8_t {
  elevation, water_level, temperature, rain, discharge, flow, plate, river, terrain, koppen, cover,
  landform, basin, summer_temperature, winter_temperature, summer_rain, winter_rain };
// clang-format on

enum class CellType : std::uint8_t { u8, i16, u16, u32, f32 };
constexpr int get_element_size(CellType type) {
  return type == CellType::u8 ? 1 : type <= CellType::u16 ? 2 : 4;
}

/// How the cells of a block are reduced to one cell of an overview.
enum class Downsampling : std::uint8_t { mean, max, sample };

struct LayerInfo {
  Layer layer;
  std::string_view name, units;
  CellType type;
  Downsampling downsampling;
  float scale = 1;  ///< physical units per stored integer step
  std::span<const std::string_view>
      value_names{};  ///< the enumerators' names, if the layer is an enum
};

/// Returns every layer, in the order of `Layer`. The world file and the digest iterate over it.
std::span<const LayerInfo> get_layers();
const LayerInfo& get_layer_info(Layer layer);

struct World {
  /// Allocates no layers; see `make_zeroed`.
  explicit World(DomainDecomposition decomposition) : domain(std::move(decomposition)) {}
  /// Allocates every layer, filled with zeros.
  static World make_zeroed(const DomainDecomposition& domain);

  const Grid& grid() const { return domain.grid(); }
  UntypedField& field(Layer layer);
  const UntypedField& field(Layer layer) const;

  DomainDecomposition domain;
  Field<float> elevation;    ///< m above sea level of the ground, also under water
  Field<float> water_level;  ///< m: 0 at sea, flat over a lake, else the elevation
  Field<float> discharge;    ///< m³/s; never decreases downstream, except through a lake
  Field<std::uint8_t> flow;  ///< a cardinal direction of Grid::neighborhood(), or `no_flow`
  Field<std::uint8_t> plate;
  Field<std::uint16_t> basin;  ///< a hash of the drainage basin's outlet cell; 0 at sea
  Field<Cover> cover;
  Field<Landform> landform;
  climate::Climate climate;
  Field<Terrain> terrain;
  Field<River> river;
};

/// Returns 16 hex digits: the sum of hash(layer, global cell index, bits), which is independent of
/// the domain decomposition. Collective.
std::string digest(const World& world);
/// Returns the part of that sum that comes from the box of `field`, which holds cells of `layer`.
std::uint64_t hash_layer_cells(const Grid& grid, const LayerInfo& layer, const UntypedField& field);
std::string format_digest(std::uint64_t sum);

}  // namespace worldfarm
