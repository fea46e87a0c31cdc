// Opens world.h5 as a WorldView whose memory use does not grow with the map.
#include "world_reader.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "chunked_dataset.hpp"
#include "world_format.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace {
using namespace hdf5;

/// A row of chunks of eight float layers, on a map 16,384 cells wide.
constexpr std::size_t max_cache_bytes = 32 << 20;
constexpr int max_side_cells = 1 << 24, max_level_count = 24;

/// A thread-safe LRU cache of decoded chunks.
class ChunkCache {
 public:
  std::shared_ptr<const ChunkCells> get_chunk(const ChunkedDataset& dataset, Cell corner) {
    const Key key{&dataset, corner.x, corner.y};
    std::unique_lock lock(mutex_);
    if (const auto found = index_.find(key); found != index_.end()) {
      lru_entries_.splice(lru_entries_.begin(), lru_entries_, found->second);
      return found->second->second;
    }
    lock.unlock();
    auto cells = std::make_shared<const ChunkCells>(dataset.read_chunk(corner));
    lock.lock();
    if (index_.contains(key)) return cells;
    index_[key] = lru_entries_.emplace(lru_entries_.begin(), key, cells);
    for (cached_bytes_ += cells->size(); cached_bytes_ > max_cache_bytes; lru_entries_.pop_back()) {
      cached_bytes_ -= lru_entries_.back().second->size();
      index_.erase(lru_entries_.back().first);
    }
    return cells;
  }

 private:
  using Key = std::tuple<const ChunkedDataset*, int, int>;
  using Entries = std::list<std::pair<Key, std::shared_ptr<const ChunkCells>>>;
  std::mutex mutex_;
  Entries lru_entries_;
  std::map<Key, Entries::iterator> index_;
  std::size_t cached_bytes_ = 0;
};

int read_bounded_integer(hid_t object, const char* name, int min_value, int max_value) {
  const int value = read_integer(object, name);
  if (value < min_value || value > max_value)
    throw Error(
        std::format("attribute {} = {} is not in {} to {}", name, value, min_value, max_value));
  return value;
}

Size read_size(hid_t object) {
  return {read_bounded_integer(object, "width", 1, max_side_cells),
          read_bounded_integer(object, "height", 1, max_side_cells)};
}

int read_choice(hid_t file, const char* name, std::span<const std::string_view> choices) {
  const std::string value = read_string(file, name);
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end())
    throw Error(std::format("attribute {} has the unknown value '{}'", name, value));
  return int(found - choices.begin());
}

Grid read_grid(hid_t file) {
  const Size size = read_size(file);
  const std::vector<double> placement = read_doubles(file, "placement");
  if (placement.size() != 4)
    throw Error(std::format("attribute placement has {} values; expected 4", placement.size()));
  return {size.width,
          size.height,
          Topology(read_choice(file, "topology", topology_names)),
          Wrap(read_choice(file, "wrap", wrap_names)),
          {{placement[0], placement[1]},
           {placement[2], placement[3]},
           read_integer(file, "round_poles") != 0}};
}

Statistics read_named_values(hid_t file, const std::string& prefix) {
  std::istringstream names(read_string(file, (prefix + "_names").c_str()));
  Statistics entries;
  if (names.str().empty()) return entries;
  for (const double value : read_doubles(file, (prefix + "_values").c_str())) {
    std::getline(names, entries.emplace_back("", value).first, ',');
  }
  return entries;
}

std::vector<std::string> list_links(hid_t group) {
  H5G_info_t info{};
  check(H5Gget_info(group, &info));
  std::vector<std::string> names;
  for (hsize_t index = 0; index < info.nlinks; ++index) {
    const auto get_name = [&](char* buffer, std::size_t size) {
      return check(H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, index, buffer, size,
                                      H5P_DEFAULT));
    };
    std::string& name = names.emplace_back(get_name(nullptr, 0), '\0');
    get_name(name.data(), name.size() + 1);
  }
  return names;
}

class FileView : public WorldView {
 public:
  /// The caller must hold the HDF5 lock.
  FileView(Handle file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
    if (const int format = read_integer(file_, "format_version"); format > world_format_version) {
      throw UsageError(std::format(
          "{} has file format {}, and this program reads formats up to {}; use a newer worldfarm",
          name_, format, world_format_version));
    }
    grid_ = read_grid(file_);
    overview_level_count_ = read_bounded_integer(file_, "overview_levels", 0, max_level_count);
    open_datasets();
  }

  const Grid& grid() const override { return grid_; }
  hid_t file() const { return file_; }
  const DatasetMap& datasets() const { return datasets_; }

  void read_state_field(std::string_view name, UntypedField& field) const {
    run_world_read(name_, [&] {
      const auto found = datasets_.find(std::format("/state/{}", name));
      if (found == datasets_.end() || found->second.element_size() != field.element_size()) {
        throw Error(std::format("there is no dataset /state/{} with cells of {} bytes", name,
                                field.element_size()));
      }
      found->second.read(field);
    });
  }

 protected:
  bool has_stored_level(int level) const override { return level <= overview_level_count_; }

  UntypedField read_stored(Layer layer, Box box, int level) const override {
    const ChunkedDataset& dataset = datasets_.at(get_layer_path(get_layer_info(layer), level));
    UntypedField field(box, dataset.element_size());
    run_world_read(name_, [&] {
      dataset.read(field, [&](Cell corner) { return cache_.get_chunk(dataset, corner); });
    });
    return field;
  }

 private:
  /// Not done on demand: if a read fails, HDF5 1.10 keeps the partly loaded object header in its
  /// cache, so only opening the file again can retry it.
  void open_datasets() {
    for (const LayerInfo& layer : get_layers()) {
      for (int level = 0; level <= overview_level_count_; ++level) {
        const std::string path = get_layer_path(layer, level);
        datasets_.try_emplace(path, file_, path, compute_level_size(grid_.size(), level),
                              get_element_size(layer.type));
      }
    }
    // The state's fields depend on the model version, so they are listed from the file.
    const Handle group(H5Gopen2(file_, "state", H5P_DEFAULT));
    const Size state_size = read_size(group);
    for (const std::string& field : list_links(group)) {
      const std::string path = "/state/" + field;
      if (field != "numbers") datasets_.try_emplace(path, file_, path, state_size, std::nullopt);
    }
  }

  Handle file_;
  std::string name_;
  Grid grid_;
  int overview_level_count_ = 0;
  DatasetMap datasets_;
  mutable ChunkCache cache_;
};

/// The caller must hold the HDF5 lock.
SavedState read_saved_state(const std::shared_ptr<const FileView>& view) {
  const Handle group(H5Gopen2(view->file(), "state", H5P_DEFAULT));
  SavedState state;
  state.round = read_bounded_integer(group, "round", 0, std::numeric_limits<int>::max());
  state.size = read_size(group);
  const int count = read_bounded_integer(group, "number_count", 1, max_side_cells);
  Field<float> values({0, 0, count, 1});
  ChunkedDataset(view->file(), "/state/numbers", {count, 1}, values.element_size()).read(values);
  try {
    state.global_state = deserialize_global_state({values.row(0), std::size_t(count)});
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
  state.read_field = [view](std::string_view name, UntypedField& field) {
    view->read_state_field(name, field);
  };
  return state;
}

OpenedWorld open_with(const std::string& name, const std::function<Handle()>& open_file) {
  return run_world_read(name, [&] {
    const auto lock = lock_library();
    const auto view = std::make_shared<const FileView>(open_file(), name);
    const hid_t file = view->file();
    WorldFile world;
    world.metadata.manifest = read_string(file, "manifest");
    world.metadata.digest = read_string(file, "digest");
    world.metadata.statistics = read_named_values(file, "statistic");
    world.metadata.timings = read_named_values(file, "timing");
    world.metadata.round_count = read_integer(file, "rounds");
    world.metadata.model = read_integer(file, "model_version");
    world.state = read_saved_state(view);
    world.view = view;
    return OpenedWorld{std::move(world), file, &view->datasets()};
  });
}

}  // namespace

OpenedWorld open_world_datasets(const std::filesystem::path& file) {
  return open_with(file.string(), [&] {
    return Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, create_access_properties()));
  });
}

WorldFile open_world_file(const std::filesystem::path& file) try {
  return open_world_datasets(file).contents;
} catch (const FileError& error) {
  if (!is_missing_file(error.error_number)) throw;
  throw UsageError(error.what());
}

WorldFile open_world_image(std::string bytes) {
  const auto open_image = [&] {
    const Handle access = create_access_properties();
    check(H5Pset_fapl_core(access, bytes.size(), false));
    check(H5Pset_file_image(access, bytes.data(), bytes.size()));
    return Handle(H5Fopen(make_unique_image_name().c_str(), H5F_ACC_RDONLY, access));
  };
  WorldFile world = open_with("the stored world", open_image).contents;
  world.file_image = std::make_shared<const std::string>(std::move(bytes));
  return world;
}

}  // namespace worldfarm::storage
