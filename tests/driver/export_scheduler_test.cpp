#include "driver/export_scheduler.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <format>
#include <set>
#include <string>

#include "support/ranks.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {

constexpr int valid_output = 0, failing_output = 1;
constexpr int piece_count = 101;

/// A piece holds its index and the rank that generated it. `failing_output` throws on the last
/// rank.
formats::Pieces make_pieces(const Communicator& communicator, int output_index) {
  return {piece_count, [&communicator, output_index](std::int64_t index) {
            if (output_index == failing_output && communicator.rank() == communicator.size() - 1)
              throw UsageError("injected error");
            return std::format("{} {}", index, communicator.rank());
          }};
}

TEST(ExportScheduler, UsesEveryWorkerAndConfinesAnErrorToOneOutput) {
  test::run_on_ranks({2, 4}, [](const Communicator& communicator) {
    if (!communicator.is_root()) {
      return run_export_worker(
          communicator, [&](int output_index) { return make_pieces(communicator, output_index); });
    }
    ExportScheduler scheduler(communicator);
    const auto count_contributing_workers = [&](int output_index) {
      std::set<int> ranks;
      std::int64_t received_count = 0;
      scheduler.generate_output(output_index, make_pieces(communicator, output_index),
                                [&](std::int64_t index, std::string_view piece) {
                                  EXPECT_EQ(index, received_count++);
                                  EXPECT_THAT(std::string(piece),
                                              testing::StartsWith(std::format("{} ", index)));
                                  ranks.insert(piece.back() - '0');
                                });
      EXPECT_EQ(received_count, piece_count);
      ranks.erase(0);  // the root rank contributes only when it is idle
      return std::ssize(ranks);
    };
    const int worker_count = communicator.size() - 1;
    while (count_contributing_workers(valid_output) < worker_count) continue;  // until all register
    EXPECT_THAT([&] { count_contributing_workers(failing_output); },
                testing::ThrowsMessage<UsageError>(testing::StrEq("injected error")));
    EXPECT_EQ(count_contributing_workers(valid_output), worker_count);
    scheduler.release_workers();
  });
}

}  // namespace
}  // namespace worldfarm::driver
