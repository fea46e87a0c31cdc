// Writes world.h5, whose format docs/world-file.md describes.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "field_writer.hpp"
#include "world_format.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace {
namespace fs = std::filesystem;
using namespace hdf5;

void write_named_values(hid_t file, const std::string& prefix, const Statistics& entries) {
  std::string names;
  std::vector<double> values;
  for (const auto& [name, value] : entries) {
    names += (names.empty() ? "" : ",") + name;
    values.push_back(value);
  }
  write_string(file, (prefix + "_names").c_str(), names);
  if (!values.empty()) write_doubles(file, (prefix + "_values").c_str(), values);
}

void write_root_attributes(hid_t file, const Grid& grid, const WorldMetadata& metadata) {
  write_integer(file, "format_version", world_format_version);
  write_integer(file, "model_version", metadata.model);
  write_string(file, "manifest", metadata.manifest);
  write_string(file, "digest", metadata.digest);
  write_integer(file, "rounds", metadata.round_count);
  write_integer(file, "width", grid.width);
  write_integer(file, "height", grid.height);
  write_string(file, "topology", std::string(topology_names[int(grid.topology)]));
  write_string(file, "wrap", std::string(wrap_names[int(grid.wrap)]));
  const Placement& placement = grid.placement;
  write_doubles(
      file, "placement",
      std::array{placement.origin.x, placement.origin.y, placement.span.x, placement.span.y});
  write_integer(file, "round_poles", placement.has_point_poles ? 1 : 0);
  write_integer(file, "overview_levels", get_overview_level_count(grid.size()));
  write_named_values(file, "statistic", metadata.statistics);
  write_named_values(file, "timing", metadata.timings);
}

/// An enum is committed as a named type, such as `Terrain` for `terrain`. netCDF accepts only named
/// enums, and only if the type's name sorts before the dataset's.
Handle create_layer_type(hid_t file, const LayerInfo& layer) {
  if (layer.value_names.empty()) return Handle(H5Tcopy(get_native_type(layer.type)));
  Handle type(H5Tenum_create(H5T_NATIVE_UINT8));
  std::uint8_t value = 0;
  for (const std::string_view name : layer.value_names) {
    check(H5Tenum_insert(type, std::string(name).c_str(), &value));
    ++value;
  }
  std::string name(layer.name);
  name[0] = char(std::toupper(name[0]));
  const Handle properties(H5Pcreate(H5P_DATATYPE_CREATE));
  check(H5Pset_obj_track_times(properties, false));
  check(H5Tcommit2(file, name.c_str(), type, H5P_DEFAULT, properties, H5P_DEFAULT));
  return type;
}

void write_flow_attributes(hid_t dataset, const Neighborhood& neighborhood) {
  std::vector<int> dx_even, dx_odd, dy_values;
  for (const NeighborOffset& offset :
       std::span(neighborhood.offsets).first(neighborhood.cardinal_count)) {
    dx_even.push_back(offset.dx[0]);
    dx_odd.push_back(offset.dx[1]);
    dy_values.push_back(offset.dy);
  }
  const Handle space = create_dataspace({dy_values.size()});
  write_attribute(dataset, "dx_even_row", H5T_NATIVE_INT, space, dx_even.data());
  write_attribute(dataset, "dx_odd_row", H5T_NATIVE_INT, space, dx_odd.data());
  write_attribute(dataset, "dy", H5T_NATIVE_INT, space, dy_values.data());
  write_integer(dataset, "no_flow", no_flow);
}

/// Creates the datasets of `layer`: full resolution first, then its overviews.
std::vector<ChunkedDataset> create_layer_datasets(hid_t file, const LayerInfo& layer,
                                                  const Grid& grid) {
  const Handle type = create_layer_type(file, layer);
  std::vector<ChunkedDataset> levels;
  for (int level = 0; level <= get_overview_level_count(grid.size()); ++level) {
    const hid_t dataset = levels
                              .emplace_back(file, get_layer_path(layer, level), type,
                                            compute_level_size(grid.size(), level),
                                            get_chunk_size(grid.size(), level))
                              .id();
    write_string(dataset, "units", std::string(layer.units));
    if (layer.scale != 1) {
      write_attribute(dataset, "scale_factor", H5T_NATIVE_FLOAT, create_dataspace({}),
                      &layer.scale);
    }
  }
  if (layer.layer == Layer::flow) write_flow_attributes(levels[0].id(), grid.neighborhood());
  return levels;
}

hobj_ref_t create_reference(hid_t object) {
  hobj_ref_t reference{};
  check(H5Rcreate(&reference, object, ".", H5R_OBJECT, -1));
  return reference;
}

/// Attaches the axes `y` and `x` to `datasets`, following HDF5's dimension scale specification.
/// H5DSattach_scale is avoided because it rewrites an axis's reference list for every dataset.
void create_axes(hid_t file, Size map_size, const std::vector<hid_t>& datasets) {
  struct ScaleReference {
    hobj_ref_t dataset;
    int dimension;
  };
  const Handle reference_type(H5Tcreate(H5T_COMPOUND, sizeof(ScaleReference)));
  check(H5Tinsert(reference_type, "dataset", offsetof(ScaleReference, dataset), H5T_STD_REF_OBJ));
  check(
      H5Tinsert(reference_type, "dimension", offsetof(ScaleReference, dimension), H5T_NATIVE_INT));
  std::vector<ScaleReference> references(datasets.size());
  for (std::size_t i = 0; i < references.size(); ++i)
    references[i].dataset = create_reference(datasets[i]);

  std::array<hobj_ref_t, 2> axes{};
  for (const int dimension : {0, 1}) {
    const char* name = dimension == 0 ? "y" : "x";
    std::vector<int> coordinates(dimension == 0 ? map_size.height : map_size.width);
    std::iota(coordinates.begin(), coordinates.end(), 0);
    Handle axis(H5Dcreate2(file, name, H5T_NATIVE_INT, create_dataspace({coordinates.size()}),
                           H5P_DEFAULT, create_creation_properties(H5P_DATASET_CREATE),
                           H5P_DEFAULT));
    check(H5Dwrite(axis, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, coordinates.data()));
    write_fixed_string(axis, "CLASS", "DIMENSION_SCALE");
    write_fixed_string(axis, "NAME", name);
    write_string(axis, "units", "1");
    for (ScaleReference& reference : references) reference.dimension = dimension;
    write_attribute(axis, "REFERENCE_LIST", reference_type, create_dataspace({references.size()}),
                    references.data());
    axes[dimension] = create_reference(axis);
    axis.close();
  }
  const std::array<hvl_t, 2> lists{{{1, &axes[0]}, {1, &axes[1]}}};
  const Handle list_type(H5Tvlen_create(H5T_STD_REF_OBJ)), pair_space = create_dataspace({2});
  for (const hid_t dataset : datasets) {
    write_attribute(dataset, "DIMENSION_LIST", list_type, pair_space, lists.data());
  }
}

void write_global_state(hid_t state_group, const GlobalState& global_state) {
  const std::vector<float> values = serialize_global_state(global_state);
  const Size size{int(values.size()), 1};
  write_integer(state_group, "number_count", size.width);

  Field<float> row({0, 0, size.width, 1});
  std::ranges::copy(values, row.row(0));
  ChunkedDataset(state_group, "numbers", H5T_NATIVE_FLOAT, size, size)
      .write_chunk({0, 0}, compress_chunk(row, row.box(), size));
}

/// Creates every group and dataset, without the fields' chunks. Returns the datasets of the layers,
/// followed by those of the state's fields.
Datasets create_datasets(hid_t file, const Grid& grid, const StateSnapshot& snapshot) {
  for (int level = 1; level <= get_overview_level_count(grid.size()); ++level) {
    if (level == 1) create_group(file, "overviews");
    create_group(file, get_level_group_path(level));
  }
  Datasets datasets;
  std::vector<hid_t> layer_datasets;
  for (const LayerInfo& layer : get_layers()) {
    layer_datasets.push_back(
        datasets.emplace_back(create_layer_datasets(file, layer, grid)).front().id());
  }
  create_axes(file, grid.size(), layer_datasets);

  const Handle state_group = create_group(file, "state");
  const Size state_size = snapshot.domain.grid().size();
  write_integer(state_group, "round", snapshot.round);
  write_integer(state_group, "width", state_size.width);
  write_integer(state_group, "height", state_size.height);
  write_global_state(state_group, snapshot.global_state);
  for (const StateField& field : snapshot.fields) {
    datasets.emplace_back().emplace_back(state_group, std::string(field.name),
                                         get_native_type(field.type), state_size,
                                         get_chunk_size(state_size, 0));
  }
  return datasets;
}

void write_contents(CollectiveFile& file, const World& world, const StateSnapshot& snapshot,
                    const WorldMetadata& metadata) {
  std::vector<FieldSource> sources;
  for (const LayerInfo& layer : get_layers()) {
    sources.push_back({world.domain, world.field(layer.layer), &layer});
  }
  for (const StateField& field : snapshot.fields) {
    sources.push_back({snapshot.domain, *field.field});
  }

  file.create_objects([&](hid_t root) {
    write_root_attributes(root, world.grid(), metadata);
    return create_datasets(root, world.grid(), snapshot);
  });
  write_fields(sources, file);
  file.close();
}

}  // namespace

void write_world(const fs::path& file, const World& world, const StateSnapshot& snapshot,
                 const WorldMetadata& metadata, const CommitCallback& before_commit) {
  // HDF5 cannot continue a file after a failed write, so each attempt starts a new one.
  std::optional<CollectiveFile> output;
  retry_io([&] {
    write_contents(output.emplace(file, world.domain.communicator()), world, snapshot, metadata);
  });
  output->commit(before_commit);
}

std::string serialize_world(const World& world, const StateSnapshot& snapshot,
                            const WorldMetadata& metadata) {
  constexpr std::size_t typical_metadata_bytes = 1 << 16, typical_bytes_per_cell = 48;
  std::string bytes;
  bytes.reserve(typical_metadata_bytes + world.grid().cell_count() * typical_bytes_per_cell);
  CollectiveFile image(bytes);
  write_contents(image, world, snapshot, metadata);
  return bytes;
}

}  // namespace worldfarm::storage
