// Traverses a world of any size in bounded memory, by strips or tiles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "worldfarm/execution/parallel_for.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/formats/height_file.hpp"

namespace worldfarm::formats {

/// Splits `box` into horizontal strips, north first, of at most `max_cell_count` cells or two rows.
std::vector<Box> partition_into_strips(Box box, int max_cell_count = 4 << 20);

/// Splits a map into squares, in row-major order. Those at the right and bottom edges are clipped.
std::vector<Box> partition_into_tiles(Size size, int side);

/// WorldView::read, with the columns divided among the threads.
Field<float> read_layer_in_parallel(const WorldView& world, Layer layer, Box box);

/// Calls `produce(i)` in parallel for each i in [0, count), and `consume(i, result)` serially in
/// index order. One thread consumes while the others produce. Only one batch of results is
/// buffered.
template <class Produce, class Consume>
void run_ordered_pipeline(std::int64_t count, const Produce& produce, const Consume& consume) {
  constexpr int items_per_thread = 8;  // amortizes the wait for the last item of a batch
  for (std::int64_t first = 0, batch_size = 0; first < count; first += batch_size) {
    const int thread_count = get_thread_count();
    batch_size = std::min<std::int64_t>(thread_count == 1 ? 1 : items_per_thread * thread_count,
                                        count - first);
    std::vector<std::optional<decltype(produce(first))>> results(batch_size);
    std::mutex mutex;
    std::int64_t consumed_count = 0;
    parallel_for(batch_size, [&](std::int64_t i) {
      auto produced = produce(first + i);
      std::unique_lock lock(mutex);
      results[i] = std::move(produced);
      // A result's slot is empty while it is being consumed, so no second thread enters this loop.
      while (consumed_count < batch_size && results[consumed_count]) {
        auto result = *std::exchange(results[consumed_count], std::nullopt);
        lock.unlock();
        consume(first + consumed_count, result);
        lock.lock();
        ++consumed_count;
      }
    });
  }
}

}  // namespace worldfarm::formats
