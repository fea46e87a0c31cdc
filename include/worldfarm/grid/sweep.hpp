// Thread-parallel loops over the rows and cells of a box. Their callbacks must not throw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "worldfarm/execution/simd.hpp"
#include "worldfarm/grid/box.hpp"

namespace worldfarm {

/// Below this cell count, the overhead of a parallel region exceeds its gain.
inline constexpr std::int64_t min_parallel_cell_count = 20'000;

/// The rows [begin, end) of a box.
struct RowRange {
  int begin, end;

  Box to_box(const Box& box) const { return {box.x, begin, box.width, end - begin}; }
};

/// Partitions a box's rows among the threads. Land costs more than sea, and cores may differ in
/// speed, so each thread owns one large range and several successively smaller ones, which idle
/// threads can steal.
class RowPartition {
 public:
  /// Without `subdivide`, each thread has one range, for algorithms with a high cost per range.
  explicit RowPartition(const Box& box, bool subdivide = true);

  int range_count() const { return thread_count_ * ranges_per_thread_; }
  /// Ranges are in row order, and may be empty.
  RowRange operator[](int range_index) const;

  /// Calls `prepare(range_index)` for each range and then, after a barrier, `process(range_index)`.
  template <class Prepare, class Process>
  void run_parallel(const Prepare& prepare, const Process& process) const {
    run(make_callback(prepare), make_callback(process));
  }
  template <class Process>
  void run_parallel(const Process& process) const {
    run({}, make_callback(process));
  }

 private:
  /// A non-owning, type-erased reference to a callable.
  struct Callback {
    void (*invoke)(const void* context, int range_index);
    const void* context;
  };
  template <class Function>
  static Callback make_callback(const Function& function) {
    return {[](const void* context, int range_index) {
              (*static_cast<const Function*>(context))(range_index);
            },
            &function};
  }
  void run(Callback prepare, Callback process) const;

  int first_row_, row_count_, thread_count_ = 1, ranges_per_thread_ = 1;
};

/// Calls `process(RowRange)` in parallel, for ranges that cover the box.
template <class Process>
void for_row_ranges(const Box& box, const Process& process) {
  const RowPartition partition(box);
  partition.run_parallel([&](int range_index) { process(partition[range_index]); });
}

/// Calls `collect(RowRange, std::vector<T>&)` in parallel, and joins the vectors in row order.
template <class T, class Collect>
std::vector<T> collect_from_row_ranges(const Box& box, const Collect& collect) {
  const RowPartition partition(box);
  std::vector<std::vector<T>> range_items(partition.range_count());
  partition.run_parallel(
      [&](int range_index) { collect(partition[range_index], range_items[range_index]); });
  std::vector<T> items = std::move(range_items[0]);
  for (std::size_t i = 1; i < range_items.size(); ++i)
    items.insert(items.end(), range_items[i].begin(), range_items[i].end());
  return items;
}

/// Calls `visit(y)` in parallel for each row of the box.
template <class Visit>
void for_rows(const Box& box, const Visit& visit) {
  for_row_ranges(box, [&](RowRange range) {
    for (int y = range.begin; y < range.end; ++y) visit(y);
  });
}

/// `for_rows` under `dispatch_simd`. Write the inner loop with `simd_for` or `#pragma omp simd`.
template <class Visit>
void for_rows_simd(const Box& box, const Visit& visit) {
  for_rows(box, [&](int y) { dispatch_simd([&] { visit(y); }); });
}

/// Calls `visit(x, y)` in parallel for each cell of the box.
template <class Visit>
void for_cells(const Box& box, const Visit& visit) {
  for_rows(box, [&](int y) {
    for (int x = box.x; x < box.right(); ++x) visit(x, y);
  });
}

/// Calls `visit(x, y)` for each cell of the box in row-major order, on this thread. It may throw.
template <class Visit>
void for_cells_serial(const Box& box, const Visit& visit) {
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); ++x) visit(x, y);
  }
}

/// The cells of the box that satisfy `predicate(x, y)`, in row-major order. Runs in parallel.
template <class Predicate>
std::vector<Cell> find_cells(const Box& box, const Predicate& predicate) {
  return collect_from_row_ranges<Cell>(box, [&](RowRange range, std::vector<Cell>& cells) {
    for_cells_serial(range.to_box(box), [&](int x, int y) {
      if (predicate(x, y)) cells.push_back({x, y});
    });
  });
}

}  // namespace worldfarm
