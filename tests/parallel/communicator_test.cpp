// Buffers longer than one MPI message, on a communicator whose segments are a few bytes long.
#include "worldfarm/parallel/communicator.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "support/ranks.hpp"
#include "worldfarm/parallel/mpi.hpp"

namespace worldfarm {
namespace {

constexpr int segment_bytes = 16;
constexpr std::array<std::size_t, 8> buffer_lengths{0, 1, 15, 16, 17, 32, 33, 5000};

/// The longest buffer that was passed to one of the MPI functions that are intercepted below.
int max_count_bytes = 0;

void record_count(int count, MPI_Datatype type) {
  int type_bytes = 0;
  PMPI_Type_size(type, &type_bytes);
  if (count * type_bytes > max_count_bytes) max_count_bytes = count * type_bytes;
}

std::string make_buffer(std::size_t length, int rank) {
  std::string bytes(length, '\0');
  for (std::size_t i = 0; i < length; ++i) bytes[i] = char((i + 37 * std::size_t(rank)) % 251);
  return bytes;
}

void run_with_short_segments(
    const std::function<void(const Communicator&, std::size_t length)>& check) {
  test::run_on_ranks({3}, [&](const Communicator& world) {
    if (world.size() == 1) return;
    MPI_Comm duplicate = MPI_COMM_NULL;
    MPI_Comm_dup(world.handle()->handle, &duplicate);
    // A subgroup inherits the segment length.
    const Communicator communicator =
        Communicator(std::make_shared<const MpiCommHandle>(duplicate, segment_bytes)).split(0);
    for (const std::size_t length : buffer_lengths) {
      SCOPED_TRACE(length);
      check(communicator, length);
      communicator.barrier();
    }
    EXPECT_EQ(world.allreduce_max(max_count_bytes), segment_bytes);
  });
}

Communicator::Message wait_for_message(const Communicator& communicator) {
  for (;;) {
    if (std::optional<Communicator::Message> message = communicator.try_receive()) return *message;
  }
}

TEST(Communicator, BroadcastsAnyLength) {
  run_with_short_segments([](const Communicator& communicator, std::size_t length) {
    const std::string expected = make_buffer(length, 0);
    EXPECT_EQ(communicator.broadcast(communicator.is_root() ? expected : "replaced"), expected);
  });
}

TEST(Communicator, ReducesAnyLength) {
  run_with_short_segments([](const Communicator& communicator, std::size_t length) {
    std::vector<std::int64_t> sums(length);
    std::ranges::iota(sums, communicator.rank());
    std::vector<std::int64_t> maxima = sums;
    communicator.allreduce_sum(sums);
    communicator.allreduce_max(maxima);
    for (std::size_t i = 0; i < length; ++i) {
      EXPECT_EQ(sums[i], std::int64_t(3 * i + 3));
      EXPECT_EQ(maxima[i], std::int64_t(i + 2));
    }
  });
}

TEST(Communicator, GathersAndExchangesAnyLength) {
  run_with_short_segments([](const Communicator& communicator, std::size_t length) {
    const std::vector<std::string> expected{make_buffer(length, 0), "", make_buffer(length + 1, 2)};
    const std::string& own = expected[communicator.rank()];
    EXPECT_EQ(communicator.all_gather(own), expected);
    EXPECT_EQ(to_bytes(communicator.all_gather_vector(std::vector(own.begin(), own.end()))),
              expected[0] + expected[2]);
    EXPECT_EQ(communicator.gather(own),
              communicator.is_root() ? expected : std::vector<std::string>{});
    EXPECT_EQ(communicator.all_to_all({own, own, own}), expected);
  });
}

TEST(Communicator, SendsAnyLengthAndKeepsMessagesApart) {
  run_with_short_segments([](const Communicator& communicator, std::size_t length) {
    if (!communicator.is_root()) {
      const auto request = communicator.isend(0, make_buffer(length, communicator.rank()));
      communicator.send(0, make_buffer(2 * length, communicator.rank()));
      return;
    }
    std::array<std::vector<std::string>, 3> received;
    for (int i = 0; i < 4; ++i) {
      const Communicator::Message message = wait_for_message(communicator);
      received[message.source].push_back(message.bytes);
    }
    for (const int rank : {1, 2})
      EXPECT_EQ(received[rank],
                (std::vector{make_buffer(length, rank), make_buffer(2 * length, rank)}));
    EXPECT_FALSE(communicator.try_receive());
  });
}

}  // namespace
}  // namespace worldfarm

// MPI's profiling interface shows the counts that the library passes.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm communicator) {
  worldfarm::record_count(count, type);
  return PMPI_Bcast(data, count, type, root, communicator);
}

int MPI_Allreduce(const void* input, void* output, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm communicator) {
  worldfarm::record_count(count, type);
  return PMPI_Allreduce(input, output, count, type, operation, communicator);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag,
              MPI_Comm communicator, MPI_Request* request) {
  worldfarm::record_count(count, type);
  return PMPI_Isend(data, count, type, rank, tag, communicator, request);
}

int MPI_Send_init(const void* data, int count, MPI_Datatype type, int rank, int tag,
                  MPI_Comm communicator, MPI_Request* request) {
  worldfarm::record_count(count, type);
  return PMPI_Send_init(data, count, type, rank, tag, communicator, request);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
