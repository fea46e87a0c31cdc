// Writing and reading world.h5.
#include <gmock/gmock.h>
#include <sys/resource.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <format>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "helpers.hpp"
#include "storage/hdf5.hpp"
#include "support/ranks.hpp"
#include "support/shell.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace {
namespace fs = std::filesystem;
using test::Sandbox;
using testing::HasSubstr;

/// Noise in the north and smooth ramps in the south exercise both stored and deflated blocks.
World make_patterned_world(Size size, const Communicator& communicator = {}) {
  World world = World::make_zeroed(DomainDecomposition({size.width, size.height}, communicator));
  for (const LayerInfo& layer : get_layers()) {
    const Random random(1, layer.name);
    Field<float> values(world.domain.box());
    for_cells(values.box(), [&](int x, int y) {
      const float fraction = 2 * y < size.height ? random.unit(world.grid().index({x, y}))
                                                 : float(x) / float(size.width);
      values(x, y) = layer.value_names.empty() ? 200 * fraction
                                               : float(layer.value_names.size() - 1) * fraction;
    });
    world.field(layer.layer) = from_units(layer, std::move(values));
  }
  return world;
}

World make_incompressible_world(Size size, const Communicator& communicator) {
  const Random random(1, "noise");
  std::vector<std::uint64_t> noise(std::size_t{64} * size.width);
  for (std::size_t i = 0; i < noise.size(); ++i) noise[i] = random.generate_bits(std::int64_t(i));
  World world = World::make_zeroed(DomainDecomposition({size.width, size.height}, communicator));
  const Box box = world.domain.box();
  for (const LayerInfo& layer : get_layers()) {
    for (int y = box.y; y < box.bottom(); ++y) {
      world.field(layer.layer)
          .unpack({box.x, y, box.width, 1},
                  reinterpret_cast<const char*>(&noise[std::size_t(y % 64) * size.width]));
    }
  }
  return world;
}

void expect_layers(const WorldFile& stored, const World& world) {
  const MemoryView memory(world);
  ASSERT_EQ(stored.view->grid(), world.grid());
  for (const LayerInfo& layer : get_layers()) {
    for (int level = 0; level < 8; ++level) {
      const Size level_size = memory.get_level_size(level);
      const Box padded_box = Box{0, 0, level_size.width, level_size.height}.expand(1, 1);
      EXPECT_TRUE(pack_field(stored.view->read(layer.layer, padded_box, level)) ==
                  pack_field(memory.read(layer.layer, padded_box, level)))
          << layer.name << " at level " << level << " of width " << world.grid().width;
    }
  }
}

/// Returns a value of /proc/self/status in bytes.
std::int64_t get_memory_status(const std::string& key) {
  const std::string status = read_file("/proc/self/status", 1 << 16);
  return 1024 * std::stoll(status.substr(status.find(key + ":") + key.size() + 1));
}

/// Writes a valid world, whose state has several chunks per field.
void write_patterned_world(const fs::path& file, Size size) {
  SimulationConfig config;
  config.size = {300, 70};
  const World world = make_patterned_world(size);
  write_world(file, world, Simulation(config).snapshot(),
              {.manifest = "", .digest = digest(world), .statistics = {}});
}

/// Returns the file offset of the middle of the last chunk of a chunked dataset, or of the start of
/// a contiguous one.
std::int64_t find_data_offset(const fs::path& file, const char* dataset_path) {
  const auto lock = hdf5::lock_library();
  const hdf5::Handle handle(
      H5Fopen(file.c_str(), H5F_ACC_RDONLY, hdf5::create_access_properties()));
  const hdf5::Handle dataset(H5Dopen2(handle, dataset_path, H5P_DEFAULT));
  const hdf5::Handle space(H5Dget_space(dataset));
  if (H5Sget_simple_extent_ndims(space) == 1) return std::int64_t(H5Dget_offset(dataset));
  hsize_t chunk_count = 0, size = 0;
  haddr_t address = 0;
  hdf5::check(H5Dget_num_chunks(dataset, space, &chunk_count));
  hdf5::check(
      H5Dget_chunk_info(dataset, space, chunk_count - 1, nullptr, nullptr, &address, &size));
  return std::int64_t(address + size / 2);
}

TEST(WorldFile, LayersAndOverviewsRoundTripOnAnyRankCount) {
  test::run_on_ranks({2, 5}, [](const Communicator& communicator) {
    Simulation simulation(make_small_config(), communicator),
        serial_simulation(make_small_config());
    for (const Size size : {Size{17, 19}, Size{17'001, 18}, Size{45, 3001}, Size{1100, 301}}) {
      const Sandbox sandbox;
      const fs::path file = communicator.broadcast(sandbox / "w.h5");
      write_world(file, make_patterned_world(size, communicator), simulation.snapshot(), {});
      if (!communicator.is_root()) continue;
      const WorldFile stored = open_world_file(file);
      expect_layers(stored, make_patterned_world(size));
      expect_saved_state_equals(*stored.state, serial_simulation);
    }
  });
}

TEST(WorldFile, WriteErrorIsThrownOnAllRanksAndLeavesNoFile) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leak_check_disabler;  // HDF5 leaks a file that it fails to close
#endif
  test::run_on_ranks({3}, [](const Communicator& communicator) {
    Simulation simulation(make_small_config(), communicator);
    const World world = make_patterned_world({1100, 520}, communicator);
    const Sandbox sandbox;
    const fs::path file = communicator.broadcast(sandbox / "w.h5");
    write_world(file, world, simulation.snapshot(), {});
    const rlim_t file_size = fs::file_size(file);
    rlimit original_limit{};
    getrlimit(RLIMIT_FSIZE, &original_limit);
    // The superblock, the axes, the writer thread's first and later chunks, and the last chunks.
    for (const rlim_t size :
         {rlim_t{0}, rlim_t{4096}, file_size / 20, file_size / 2, file_size - 5000}) {
      const rlimit small_limit{size, original_limit.rlim_max};
      const auto handler = std::signal(SIGXFSZ, SIG_IGN);
      setrlimit(RLIMIT_FSIZE, &small_limit);
      std::string message;
      try {
        write_world(file, world, simulation.snapshot(), {});
      } catch (const FileError& error) {
        message = error.what();
      }
      setrlimit(RLIMIT_FSIZE, &original_limit);
      std::signal(SIGXFSZ, handler);
      EXPECT_EQ(message, std::format("cannot write {}: File too large", file.string())) << size;
      if (!communicator.is_root()) continue;
      EXPECT_EQ(std::distance(fs::directory_iterator(sandbox / "."), {}), 1);
      EXPECT_EQ(fs::file_size(file), file_size);
    }
    write_world(file, world, simulation.snapshot(), {});
    if (communicator.is_root())
      expect_layers(open_world_file(file), make_patterned_world({1100, 520}));
  });
}

TEST(WorldFile, CommitCallbackSeesTheCompleteFileAndCanPreventTheRename) {
  test::run_on_ranks({2}, [](const Communicator& communicator) {
    Simulation simulation(make_small_config(), communicator);
    const World world = make_patterned_world({64, 48}, communicator);
    const WorldMetadata metadata{.manifest = "", .digest = digest(world), .statistics = {}};
    const Sandbox sandbox;
    const fs::path file = communicator.broadcast(sandbox / "w.h5");
    if (communicator.is_root()) sandbox.write("w.h5", "old");
    int call_count = 0;
    const auto reject = [&](const fs::path&) {
      ++call_count;
      throw_file_error("read", "lock", EIO);
    };
    EXPECT_THAT([&] { write_world(file, world, simulation.snapshot(), metadata, reject); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot read lock")));
    std::string temporary_bytes;
    write_world(file, world, simulation.snapshot(), metadata, [&](const fs::path& temporary) {
      ++call_count;
      EXPECT_EQ(sandbox.read("w.h5"), "old");
      EXPECT_THAT(verify_world_file(temporary).problems, testing::IsEmpty());
      temporary_bytes = read_file(temporary, 1 << 24);
    });
    EXPECT_EQ(call_count, communicator.is_root() ? 2 : 0);
    if (!communicator.is_root()) return;
    EXPECT_TRUE(sandbox.read("w.h5") == temporary_bytes);
    EXPECT_EQ(std::distance(fs::directory_iterator(sandbox / "."), {}), 1);
  });
}

TEST(WorldFile, NoRankBuffersTheFile) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer quarantines freed memory";
#endif
  test::run_on_ranks({3}, [](const Communicator& communicator) {
    const int thread_count = get_thread_count();
    set_thread_count(1);
    Simulation simulation(make_small_config(), communicator);
    const World world = make_incompressible_world({4096, 1280}, communicator);
    const Sandbox sandbox;
    const fs::path file = communicator.broadcast(sandbox / "w.h5");
    write_file("/proc/self/clear_refs", "5");  // resets VmHWM
    const std::int64_t initial_bytes = get_memory_status("VmHWM");
    write_world(file, world, simulation.snapshot(), {});
    constexpr std::int64_t max_extra_bytes = 100 << 20;
    EXPECT_LT(get_memory_status("VmHWM") - initial_bytes, max_extra_bytes);
    EXPECT_GT(fs::file_size(file), 2 * max_extra_bytes);
    communicator.barrier();
    set_thread_count(thread_count);
  });
}

TEST(WorldFile, WriteErrorsAreRetriedOrReported) {
  Sandbox().expect_script_passes("storage/scripts/world_write_errors.sh");
}

TEST(WorldFile, ReadErrorsAreRetriedAndNeverReportedAsDamage) {
  Sandbox().expect_script_passes("storage/scripts/world_read_errors.sh");
}

TEST(WorldFile, MissingFileIsAUsageError) {
  const Sandbox sandbox;
  EXPECT_THROW(open_world_file(sandbox / "w.h5"), UsageError);
  const VerificationReport report = verify_world_file(sandbox / "w.h5");
  ASSERT_EQ(report.problems.size(), 1);
  EXPECT_EQ(report.problems[0].description, "is missing");
  EXPECT_FALSE(report.problems[0].is_io_error);
}

TEST(WorldFile, VerificationFindsDamageInEveryKindOfDataset) {
  const Sandbox sandbox;
  const fs::path file = sandbox / "w.h5";
  write_patterned_world(file, {1100, 301});
  EXPECT_EQ(verify_world_file(file).file_count, 1);
  for (const auto& [dataset, expected] : std::vector<std::array<const char*, 2>>{
           {"/elevation", "/elevation at column 1024, row 256"},
           {"/winter_rain", "/winter_rain"},
           {"/overviews/3/terrain", "/overviews/3/terrain"},
           {"/state/height", "/state/height at column 256, row 64"},
           {"/state/numbers", "/state/numbers"},
           {"/x", "axis x"},
           {"/y", "axis y"}}) {
    EXPECT_THAT(verify_world_file(file).problems, testing::IsEmpty());
    const std::int64_t offset = find_data_offset(file, dataset);
    flip_bit(file, offset);
    const VerificationReport report = verify_world_file(file);
    flip_bit(file, offset);
    ASSERT_EQ(report.problems.size(), 1) << dataset;
    EXPECT_EQ(report.problems[0].path, file);
    EXPECT_THAT(report.problems[0].description, testing::StartsWith("is damaged"));
    EXPECT_THAT(report.problems[0].description, HasSubstr(expected));
    EXPECT_FALSE(report.problems[0].is_io_error);
  }
}

TEST(WorldFile, VerificationRecomputesTheDigest) {
  const Sandbox sandbox;
  World world = make_patterned_world({64, 48});
  const WorldMetadata metadata{.manifest = "", .digest = digest(world), .statistics = {}};
  world.elevation(63, 47) += 1;
  write_world(sandbox / "w.h5", world, Simulation(make_small_config()).snapshot(), metadata);
  const VerificationReport report = verify_world_file(sandbox / "w.h5");
  ASSERT_EQ(report.problems.size(), 1);
  EXPECT_EQ(report.problems[0].description,
            std::format("is damaged: its layers have the digest {}, but it records {}",
                        digest(world), metadata.digest));
}

TEST(WorldFile, VerificationAcceptsAReleasedFileAndDoesNotCallANewerFormatDamaged) {
  const Sandbox sandbox;
  const fs::path file = sandbox / "w.h5";
  fs::copy_file(test::get_source_directory() / "tests/storage/samples/world-1.h5", file);
  EXPECT_THAT(verify_world_file(file).problems, testing::IsEmpty());
  {
    const auto lock = hdf5::lock_library();
    const hdf5::Handle handle(
        H5Fopen(file.c_str(), H5F_ACC_RDWR, hdf5::create_access_properties()));
    hdf5::check(H5Adelete(handle, "format_version"));
    hdf5::write_integer(handle, "format_version", 99);
  }
  const VerificationReport report = verify_world_file(file);
  ASSERT_EQ(report.problems.size(), 1);
  EXPECT_THAT(report.problems[0].description, HasSubstr("has file format 99"));
  EXPECT_TRUE(report.problems[0].is_io_error);
}

TEST(WorldFile, FileImagesRoundTripOnConcurrentThreads) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int seed = 0; seed < 4; ++seed) {
    threads.emplace_back([seed] {
      SimulationConfig config = make_small_config();
      config.seed = seed;
      Simulation simulation(config);
      while (!simulation.is_done()) simulation.advance();
      const World world = simulation.finish();
      WorldMetadata metadata{{}, digest(world), {{"islands", 3}, {"peak", 0.5}}, 40};
      metadata.manifest = "name = 'Ærø \"x\"'";
      for (int repeat = 0; repeat < 5; ++repeat) {
        const WorldFile stored =
            open_world_image(serialize_world(world, simulation.snapshot(), metadata));
        EXPECT_EQ(stored.metadata.digest, metadata.digest);
        EXPECT_EQ(stored.metadata.statistics, metadata.statistics);
        EXPECT_EQ(stored.metadata.manifest, metadata.manifest);
        EXPECT_EQ(stored.view->grid(), world.grid());
        expect_saved_state_equals(*stored.state, simulation);
      }
    });
  }
}

TEST(WorldFile, CorruptFileIsRejectedOrReadsCorrectly) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler
      leak_check_disabler;  // HDF5 leaks an object header that it fails to load
#endif
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  const World world = make_patterned_world({64, 48});
  const std::string bytes = serialize_world(
      world, simulation.snapshot(), {.manifest = "", .digest = digest(world), .statistics = {}});
  const Random random(2, "damage");
  int rejected_count = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::int64_t offset = random.uniform_int(trial, std::ssize(bytes));
    write_file(sandbox / "w.h5", trial % 10 == 0 ? bytes.substr(0, offset) : bytes);
    if (trial % 10 != 0) flip_bit(sandbox / "w.h5", offset);
    try {
      const WorldFile stored = open_world_file(sandbox / "w.h5");
      for (const LayerInfo& layer : get_layers()) {
        EXPECT_TRUE(pack_field(stored.view->read(layer.layer, world.grid().box())) ==
                    pack_field(MemoryView(world).read(layer.layer, world.grid().box())));
      }
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), HasSubstr("w.h5 is damaged"));
      EXPECT_EQ(verify_world_file(sandbox / "w.h5").problems.size(), 1);
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 30);
}

TEST(WorldFile, OpensInH5pyAndXarray) {
  Sandbox().expect_script_passes("storage/scripts/world_opens_in_python.sh");
}

}  // namespace
}  // namespace worldfarm::storage
