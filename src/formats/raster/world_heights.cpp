// Imports the elevation layer of a world.h5.
#include <filesystem>
#include <string_view>

#include "table.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/storage/world_file.hpp"

namespace worldfarm::formats {
namespace {

HeightFile open_world_heights(const std::filesystem::path& path, const ImportOptions& /*options*/) {
  const storage::WorldFile world = storage::open_world_file(path);
  HeightFile file = layer_as_file(*world.view, Layer::elevation);
  // The capture keeps the view alive for as long as the HeightFile is.
  file.read = [read = file.read, view = world.view](Box box, const RowSink& sink) {
    read(box, sink);
  };
  file.manifest = world.metadata.manifest;
  return file;
}

bool is_hdf5(const std::filesystem::path& /*path*/, std::string_view prefix,
             const ImportOptions& /*options*/) {
  return prefix.starts_with("\x89HDF");
}

}  // namespace

Format make_world_file_format() {
  return {.name = "world",
          .help = "Every layer and the simulation's final state, in HDF5; always written",
          .get_filename = always("world.h5"),
          .save = nullptr,
          .load = Loader{is_hdf5, open_world_heights}};
}

}  // namespace worldfarm::formats
