// Each rank labels the components of its tile. Every rank then merges those that touch across tile
// boundaries, with union-find over the gathered adjacencies.
#include "worldfarm/parallel/connected_components.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/util/disjoint_sets.hpp"

namespace worldfarm {
namespace {

using Component = ConnectedComponents::Component;
constexpr std::int32_t no_label = ConnectedComponents::no_label;

/// Fragments of components, indexed in the order of their first cells, and their connectivity.
struct Fragments {
  std::vector<Component> components;
  DisjointSets<> sets;

  std::int32_t add(Component fragment) {
    components.push_back(fragment);
    return sets.add_element();
  }
  /// Returns one component per set. `merged_index` receives each fragment's index in the result.
  std::vector<Component> merge(std::vector<std::int32_t>& merged_index) {
    std::vector<Component> result;
    merged_index.resize(components.size());
    for (std::int32_t i = 0; i < std::ssize(components); ++i) {
      const std::int32_t root = sets.find_root(i);
      if (root == i) result.push_back({components[i].min_cell_index, 0});
      merged_index[i] = root == i ? std::int32_t(result.size()) - 1 : merged_index[root];
      Component& component = result[merged_index[i]];
      component = {std::min(component.min_cell_index, components[i].min_cell_index),
                   component.cell_count + components[i].cell_count};
    }
    return result;
  }
};

/// Labels one row band, starting from 0. Outside the band it reads only the unlabeled halo.
Fragments label_band(const Grid& grid, const Field<std::uint8_t>& kind, int neighbor_count,
                     Box band, Field<std::int32_t>& label) {
  const Neighborhood& neighborhood = grid.neighborhood();
  Fragments fragments;
  for (int y = band.y; y < band.bottom(); ++y) {
    // Odd directions point to cells that the raster scan has already visited.
    std::array<std::ptrdiff_t, 4> visited_offsets{};
    int count = 0;
    for (int k = 1; k < neighbor_count; k += 2) {
      const NeighborOffset& offset = neighborhood.offsets[k];
      if (y + offset.dy >= band.y)
        visited_offsets[count++] = offset.dy * label.stride() + offset.dx[y & 1];
    }
    const std::uint8_t* kinds = kind.row(y);
    std::int32_t* labels = label.row(y);
    for (int i = 0; i < band.width; ++i) {
      if (kinds[i] == 0) continue;
      std::int32_t own_label = no_label;
      for (int k = 0; k < count; ++k) {
        const std::int32_t other = labels[i + visited_offsets[k]];
        if (other == own_label || other == no_label || kinds[i + visited_offsets[k]] != kinds[i])
          continue;
        if (own_label != no_label) fragments.sets.merge_sets(own_label, other);
        own_label = other;
      }
      labels[i] =
          own_label == no_label ? fragments.add({grid.index({band.x + i, y}), 0}) : own_label;
      ++fragments.components[labels[i]].cell_count;
    }
  }
  return fragments;
}

template <class MapLabel>
void relabel(Field<std::int32_t>& label, const MapLabel& map_label) {
  for_cells(label.box(), [&](int x, int y) {
    if (label(x, y) != no_label) label(x, y) = map_label(label(x, y), y);
  });
}

/// Labels the components of the tile alone, in the order of their first cells.
std::vector<Component> label_tile(const DomainDecomposition& domain,
                                  const Field<std::uint8_t>& kind, int neighbor_count,
                                  Field<std::int32_t>& label) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  const RowPartition bands(box);
  std::vector<Fragments> band_fragments(bands.range_count());
  bands.run_parallel([&](int i) {
    band_fragments[i] =
        label_band(domain.grid(), kind, neighbor_count, bands[i].to_box(box), label);
  });

  Fragments fragments;
  std::vector<std::int32_t> row_label_offsets(box.height);
  const auto get_fragment_index = [&](Cell cell) {
    return row_label_offsets[cell.y - box.y] + label[cell];
  };
  for (int i = 0; i < bands.range_count(); ++i) {
    const Box band = bands[i].to_box(box), above{box.x, box.y, box.width, band.y - box.y};
    const auto first = std::int32_t(fragments.components.size());
    std::fill_n(row_label_offsets.begin() + above.height, band.height, first);
    for (std::int32_t fragment = 0; fragment < std::ssize(band_fragments[i].components); ++fragment)
      fragments.sets.merge_sets(fragments.add(band_fragments[i].components[fragment]),
                                first + band_fragments[i].sets.find_root(fragment));
    for_cells_serial(band.intersect(above.expand(0, halo_width)), [&](int x, int y) {
      for (int k = 1; k < neighbor_count && kind(x, y) != 0; k += 2) {
        const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
        if (above.contains(neighbor) && kind[neighbor] == kind(x, y))
          fragments.sets.merge_sets(get_fragment_index({x, y}), get_fragment_index(neighbor));
      }
    });
  }
  std::vector<std::int32_t> component_index;
  std::vector<Component> tile_components = fragments.merge(component_index);
  relabel(label, [&](std::int32_t fragment, int y) {
    return component_index[row_label_offsets[y - box.y] + fragment];
  });
  return tile_components;
}

/// The global ID of a tile's component.
constexpr std::int64_t make_global_id(int rank, std::int32_t label) {
  return std::int64_t{rank} << 32 | label;
}

/// Tile component `id` touches `other_id`. They are merged if their kinds are equal.
struct Adjacency {
  std::int64_t id, other_id, kind, min_cell_index, cell_count;
  // NOLINTNEXTLINE(modernize-use-nullptr): false positive
  auto operator<=>(const Adjacency&) const = default;
};

std::vector<Adjacency> find_boundary_adjacencies(const DomainDecomposition& domain,
                                                 const Field<std::uint8_t>& kind,
                                                 int neighbor_count,
                                                 const Field<std::int32_t>& label,
                                                 const std::vector<Component>& tile_components) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  std::vector<Adjacency> adjacencies;
  for_boundary_cells(box, [&](int x, int y) {
    const std::int32_t own_label = label(x, y);
    for (int k = 0; k < neighbor_count && own_label != no_label; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
      if (box.contains(neighbor) || label[neighbor] == no_label) continue;
      const int owner = domain.find_owner(domain.grid().wrap_cell(neighbor).value_or(neighbor));
      const Adjacency adjacency{make_global_id(domain.communicator().rank(), own_label),
                                make_global_id(owner, label[neighbor]), kind(x, y),
                                tile_components[own_label].min_cell_index,
                                tile_components[own_label].cell_count};
      if (adjacencies.empty() || adjacencies.back() != adjacency) adjacencies.push_back(adjacency);
    }
  });
  std::sort(adjacencies.begin(), adjacencies.end());
  adjacencies.erase(std::unique(adjacencies.begin(), adjacencies.end()), adjacencies.end());
  return adjacencies;
}

}  // namespace

ConnectedComponents::ConnectedComponents(const DomainDecomposition& domain,
                                         const Field<std::uint8_t>& kind, Connectivity connectivity)
    : domain_(domain), labels_(Field<std::int32_t>::with_fixed_boundary(domain.box(), no_label)) {
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  const int neighbor_count = connectivity == Connectivity::cardinal ? neighborhood.cardinal_count
                                                                    : neighborhood.neighbor_count;
  const std::vector<Component> tile_components = label_tile(domain, kind, neighbor_count, labels_);
  domain.exchange(labels_);
  const std::vector<Adjacency> adjacencies = domain.communicator().all_gather_vector(
      find_boundary_adjacencies(domain, kind, neighbor_count, labels_, tile_components));

  // Adjacency is symmetric, so every `other_id` also occurs as an `id`. The list is sorted by ID.
  std::vector<std::int64_t> ids, kinds;
  Fragments boundary_fragments;
  for (const Adjacency& adjacency : adjacencies) {
    if (!ids.empty() && ids.back() == adjacency.id) continue;
    ids.push_back(adjacency.id);
    kinds.push_back(adjacency.kind);
    boundary_fragments.add({adjacency.min_cell_index, adjacency.cell_count});
  }
  const auto find_index = [&](std::int64_t id) {
    return std::int32_t(std::ranges::lower_bound(ids, id) - ids.begin());
  };
  std::int32_t own_index = 0;
  for (const Adjacency& adjacency : adjacencies) {
    own_index += ids[own_index] == adjacency.id ? 0 : 1;
    const std::int32_t other = find_index(adjacency.other_id);
    if (kinds[other] == adjacency.kind) boundary_fragments.sets.merge_sets(own_index, other);
  }
  std::vector<std::int32_t> merged_index;
  const std::vector<Component> merged = boundary_fragments.merge(merged_index);
  shared_count_ = std::int32_t(merged.size());

  std::vector<std::int32_t> final_label(tile_components.size()),
      merged_label(merged.size(), no_label);
  std::int32_t next_boundary_index = find_index(make_global_id(domain.communicator().rank(), 0));
  for (std::int32_t i = 0; i < std::ssize(tile_components); ++i) {
    final_label[i] = std::int32_t(components_.size());
    if (next_boundary_index == std::ssize(ids) ||
        ids[next_boundary_index] != make_global_id(domain.communicator().rank(), i)) {
      components_.push_back(tile_components[i]);
      continue;
    }
    const std::int32_t component = merged_index[next_boundary_index++];
    if (merged_label[component] == no_label) {
      merged_label[component] = final_label[i];
      shared_components_.push_back({final_label[i], component});
      components_.push_back(merged[component]);
    }
    final_label[i] = merged_label[component];
  }
  if (components_.size() != tile_components.size())
    relabel(labels_, [&](std::int32_t id, int) { return final_label[id]; });
}

bool ConnectedComponents::is_owner(const Component& component) const {
  return domain_.box().contains(domain_.grid().cell(component.min_cell_index));
}

void ConnectedComponents::allreduce(std::span<std::int64_t> values, std::int64_t identity,
                                    void (Communicator::*combine)(std::span<std::int64_t>)
                                        const) const {
  if (shared_count_ == 0) return;
  std::vector<std::int64_t> result(shared_count_, identity);
  for (const SharedComponent& shared : shared_components_)
    result[shared.global_index] = values[shared.local_index];
  (domain_.communicator().*combine)(result);
  for (const SharedComponent& shared : shared_components_)
    values[shared.local_index] = result[shared.global_index];
}

void ConnectedComponents::allreduce_sum(std::span<std::int64_t> values) const {
  allreduce(values, 0, &Communicator::allreduce_sum);
}

void ConnectedComponents::allreduce_max(std::span<std::int64_t> values) const {
  allreduce(values, INT64_MIN, &Communicator::allreduce_max);
}

}  // namespace worldfarm
