worldfarm_add_module(formats
  DEPENDS storage render
  LIBRARIES Boost::iostreams GIF::GIF nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
            PkgConfig::WORLDFARM_CODECS
  SOURCES
    byte_files.cpp
    freeciv/compression.cpp
    freeciv/downsample.cpp
    freeciv/export.cpp
    freeciv/game_map.cpp
    freeciv/import.cpp
    freeciv/reader.cpp
    freeciv/resources.cpp
    freeciv/ruleset.cpp
    freeciv/section_file.cpp
    freeciv/start_positions.cpp
    freeciv/validation.cpp
    freeciv/world_synthesis.cpp
    freeciv/writer.cpp
    georeference.cpp
    image/map_images.cpp
    image/map_tiles.cpp
    image/time_lapse.cpp
    pieces.cpp
    raster/ascii_grid.cpp
    raster/geotiff_reader.cpp
    raster/geotiff_writer.cpp
    raster/height_file.cpp
    raster/height_import.cpp
    raster/height_tiles.cpp
    raster/png_heights.cpp
    raster/quantization.cpp
    raster/raw.cpp
    raster/resample.cpp
    raster/tiff.cpp
    raster/world_heights.cpp
    strips.cpp
    table.cpp
    vector/geojson.cpp
    vector/gltf.cpp
    vector/polylines.cpp)

worldfarm_embed(formats freeciv_rulesets ${CMAKE_CURRENT_LIST_DIR}/freeciv/rulesets.toml)
