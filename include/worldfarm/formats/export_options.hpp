// The output settings, parsed into typed values. Each `*_names` array holds a key's choices in the
// order of its enum.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "worldfarm/formats/freeciv_options.hpp"
#include "worldfarm/grid/box.hpp"

namespace worldfarm::formats {

enum class MapStyle { atlas, satellite, fantasy };
inline constexpr std::array<std::string_view, 3> map_style_names{"atlas", "satellite", "fantasy"};

enum class MapLabels { automatic, all, none };
inline constexpr std::array<std::string_view, 3> map_label_names{"auto", "all", "none"};

/// The `map.*` keys.
struct MapOptions {
  MapStyle style = MapStyle::atlas;
  std::optional<int> long_side_pixels{};  ///< unset: chosen from the grid size
  MapLabels labels = MapLabels::automatic;
  bool show_start_positions = false;

  /// The name by which render/ identifies `style`.
  std::string theme_name() const { return std::string(map_style_names[std::to_underlying(style)]); }
};

/// The `tiles.*` keys.
struct MapTileOptions {
  int min_pixels_per_cell = 1;  ///< at the highest zoom level
};

enum class HeightTileType { png, r16 };
/// These are also the file extensions.
inline constexpr std::array<std::string_view, 2> height_tile_type_names{"png", "r16"};

/// The `height-tiles.*` keys.
struct HeightTileOptions {
  std::optional<int> samples_per_side{};  ///< unset: the largest 2^n + 1 that fits the map
  HeightTileType type = HeightTileType::png;
};

enum class MeshShape { flat, globe };
inline constexpr std::array<std::string_view, 2> mesh_shape_names{"flat", "globe"};

/// The `mesh.*` keys.
struct MeshOptions {
  int max_quads_per_side = 512;
  MeshShape shape = MeshShape::flat;
  std::optional<double> vertical_exaggeration{};  ///< unset: chosen from the map length
};

/// The part of the planet that an output covers.
struct ExportRegion {
  Size world_size{};                   ///< in cells, before `window` is applied
  std::optional<Box> refine_window{};  ///< the cells of the parent world that this world refines
  std::optional<Box> window{};         ///< the exported cells of this world; unset: all
};

struct ExportOptions {
  std::string name;
  std::uint64_t seed = 0;
  std::string manifest;  ///< TOML that each output embeds verbatim
  ExportRegion region{};
  MapOptions map{};
  MapTileOptions map_tiles{};
  HeightTileOptions height_tiles{};
  MeshOptions mesh{};
  FreecivOptions freeciv{};
};

}  // namespace worldfarm::formats
