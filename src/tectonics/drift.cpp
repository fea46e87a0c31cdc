// Runs the drift kernel on the CPU. In the interior of a plate every cell has the same source, so
// the kernel is evaluated only at plate boundaries, and a row is advected with a few block copies.
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "drift_kernel.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/stencil/gather_runs.hpp"
#include "worldfarm/stencil/sparse_cells.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {
namespace {

struct NewSeaFloorCell {
  int y, index;  ///< `index` counts from the box's first column
  drift_kernel::StencilValues values;
};

/// The changes to a range of rows, in row order.
struct RangePlan {
  std::vector<stencil::GatherRun> runs;
  std::vector<NewSeaFloorCell> new_cells;
};

/// The part of a RangePlan that applies to one row.
struct RowPlan {
  std::span<const stencil::GatherRun> runs;
  std::span<const NewSeaFloorCell> new_cells;
};

/// Removes the leading items of row `y` from `items`, and returns them.
template <class T>
std::span<T> pop_row(std::span<T>& items, int y) {
  std::size_t count = 0;
  while (count < items.size() && items[count].y == y) ++count;
  return std::exchange(items, items.subspan(count)).first(count);
}

/// Evaluates the kernel on the old state, without modifying it.
class DriftPlanner {
 public:
  DriftPlanner(const Grid& grid, const Crust& crust, const Ground& ground, const Plates& plates,
               const RockNoise& noise)
      : grid_(grid),
        neighborhood_(grid.neighborhood()),
        geometry_(grid),
        crust_(crust),
        ground_(ground),
        plates_(plates),
        noise_(noise) {
    source_by_plate_.fill(drift_kernel::no_source);
    for (std::size_t plate = 0; plate < plates.all.size(); ++plate) {
      const int step = plates.all[plate].step;
      source_by_plate_[plate] = step == no_step ? no_step : step ^ 1;
    }
  }

  /// Fills `plan`, and points `row_plans` into it. `row_plans[0]` is for row `range.begin`.
  void plan_range(RowRange range, RangePlan& plan, std::span<RowPlan> row_plans) const {
    for (int y = range.begin; y < range.end; ++y) plan_row(y, plan);
    form_sea_floor(plan.new_cells);
    RowPlan remaining{plan.runs, plan.new_cells};
    for (int y = range.begin; y < range.end; ++y)
      row_plans[y - range.begin] = {pop_row(remaining.runs, y), pop_row(remaining.new_cells, y)};
  }

 private:
  drift_kernel::Params get_params(int y) const {
    return {source_by_plate_.data(), float(geometry_.cell_spacing_km(y))};
  }

  auto make_row_reader(int y) const {
    return [plate = crust_.plate.row(y), landform = crust_.landform.row(y),
            thermal_uplift = crust_.thermal_uplift.row(y), rock_bits = ground_.rock.row(y),
            height = ground_.height.row(y)](std::ptrdiff_t i) {
      return drift_kernel::StencilValues{
          plate[i], landform[i], thermal_uplift[i], {rock_bits[i]}, height[i]};
    };
  }

  void plan_row(int y, RangePlan& plan) const {
    const auto append_run = [&](int begin, int end, int source) {
      if (source == no_step || begin == end) return;
      stencil::GatherRun* last = plan.runs.empty() ? nullptr : &plan.runs.back();
      if (last != nullptr && last->y == y && last->end == begin && last->direction == source) {
        last->end = end;
      } else {
        plan.runs.push_back({y, begin, end, source});
      }
    };
    const drift_kernel::Params params = get_params(y);
    const auto read = make_row_reader(y);
    const auto offsets = stencil::compute_neighbor_offsets(crust_.plate, neighborhood_, y);
    const std::uint8_t* plate = crust_.plate.row(y);
    int interior_begin = 0;
    stencil::for_label_boundary_cells(crust_.plate, offsets, y, [&](int i) {
      append_run(interior_begin, i, source_by_plate_[plate[interior_begin]]);
      const int source = drift_kernel::select_source(
          stencil::FieldNeighborhood{read, offsets, neighborhood_.neighbor_count, i}, params);
      if (source == drift_kernel::no_source) {
        plan.new_cells.push_back({y, i, {}});
      } else {
        append_run(i, i + 1, source);
      }
      interior_begin = i + 1;
    });
    if (const int width = crust_.plate.box().width; interior_begin < width)
      append_run(interior_begin, width, source_by_plate_[plate[interior_begin]]);
  }

  /// Samples the noise in the frame of each cell's plate, so that the pattern continues from the
  /// plate's trailing edge instead of being streaked along its motion.
  std::vector<PackedSnorm8x4> sample_rock_noise(std::span<const NewSeaFloorCell> cells) const {
    const Point extent = grid_.extent();
    PlanetCoordinates coordinates(grid_, 0, 0, int(cells.size()));
    for (std::size_t n = 0; n < cells.size(); ++n) {
      const Cell cell{crust_.plate.box().x + cells[n].index, cells[n].y};
      const Point current = grid_.get_planet_coordinates(cell);
      const Point displacement = plates_.all[crust_.plate[cell]].displacement;
      coordinates.x[n] = float(current.x - displacement.x / extent.x);
      coordinates.y[n] = float(current.y - displacement.y / extent.y);
    }
    return noise_.sample(coordinates);
  }

  void form_sea_floor(std::span<NewSeaFloorCell> cells) const {
    const std::vector<PackedSnorm8x4> rock_noise = sample_rock_noise(cells);
    for (std::size_t n = 0; n < cells.size(); ++n) {
      const int y = cells[n].y;
      const auto read = make_row_reader(y);
      const auto offsets = stencil::compute_neighbor_offsets(crust_.plate, neighborhood_, y);
      cells[n].values = drift_kernel::form_sea_floor(
          stencil::FieldNeighborhood{read, offsets, neighborhood_.neighbor_count, cells[n].index},
          rock_noise[n], get_params(y));
    }
  }

  const Grid& grid_;
  const Neighborhood& neighborhood_;
  Geometry geometry_;
  const Crust& crust_;
  const Ground& ground_;
  const Plates& plates_;
  const RockNoise& noise_;
  std::array<int, 256> source_by_plate_{};
};

}  // namespace

void advect_crust(const Grid& grid, Crust& crust, Ground& ground, const Plates& plates,
                  const RockNoise& noise, std::span<UntypedField* const> advected_fields) {
  const Box box = crust.plate.box();
  const DriftPlanner planner(grid, crust, ground, plates, noise);
  const RowPartition partition(box);
  std::vector<RangePlan> range_plans(partition.range_count());
  std::vector<RowPlan> row_plans(box.height);
  partition.run_parallel([&](int range_index) {
    const RowRange range = partition[range_index];
    planner.plan_range(range, range_plans[range_index],
                       std::span(row_plans).subspan(range.begin - box.y));
  });

  std::vector<UntypedField*> fields{&ground.height, &ground.rock, &crust.plate, &crust.landform,
                                    &crust.thermal_uplift};
  fields.append_range(advected_fields);
  const auto get_runs = [&](int y) { return row_plans[y - box.y].runs; };
  stencil::gather_runs(grid, fields, get_runs, [&](int y) {
    for (const NewSeaFloorCell& cell : row_plans[y - box.y].new_cells) {
      ground.height.row(y)[cell.index] = cell.values.height_m;
      ground.rock.row(y)[cell.index] = cell.values.rock.bits;
      crust.thermal_uplift.row(y)[cell.index] = cell.values.thermal_uplift;
      crust.landform.row(y)[cell.index] = cell.values.landform;
    }
  });
}

}  // namespace worldfarm::tectonics
