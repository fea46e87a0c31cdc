// Saving and restoring checkpoints.
#include <gmock/gmock.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "helpers.hpp"
#include "storage/checkpoint_file.hpp"
#include "storage/hdf5.hpp"
#include "support/ranks.hpp"
#include "support/shell.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::storage {
namespace {
namespace fs = std::filesystem;
using test::Sandbox;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// Writes the checkpoints of a run that is killed after `round_count` rounds.
void save_rounds(const fs::path& directory, Simulation& simulation, int round_count,
                 int sync_interval = 0) {
  CheckpointStore checkpoints(directory, {"world"}, {});
  checkpoints.restore({});
  for (int i = 1; i <= round_count; ++i) {
    simulation.advance();
    checkpoints.save(simulation.snapshot());
    if (sync_interval > 0 && i % sync_interval == 0) checkpoints.sync();
  }
}

std::optional<SavedState> restore_checkpoint(const fs::path& directory,
                                             const CheckpointIdentity& identity = {"world"}) {
  return CheckpointStore(directory, identity, {}).restore({});
}

void set_checkpoint_attribute(const fs::path& path, const char* name, int value) {
  const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  hdf5::check(H5Awrite(hdf5::Handle(H5Aopen(file, name, H5P_DEFAULT)), H5T_NATIVE_INT, &value));
}

void overwrite_checkpoint_dataset(const fs::path& path, const char* name, hid_t type,
                                  const void* values) {
  const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  hdf5::check(H5Dwrite(hdf5::Handle(H5Dopen2(file, name, H5P_DEFAULT)), type, H5S_ALL, H5S_ALL,
                       H5P_DEFAULT, values));
}

TEST(Checkpoints, IncrementalSavesRestoreTheCompleteState) {
  // The larger world's fields are verified in several bands.
  for (const auto& [size, round_count] : {std::pair{Size{40, 24}, 40}, {{701, 400}, 5}}) {
    const Sandbox sandbox;
    SimulationConfig config = make_small_config();
    config.size = size;
    Simulation simulation(config);
    CheckpointStore checkpoints(sandbox / "c", {"world"}, {});
    EXPECT_FALSE(checkpoints.restore({}));
    while (simulation.round() < round_count) {
      simulation.advance();
      checkpoints.save(simulation.snapshot());
      // HDF5 would share an open file's caches with the reader; a copy has only what a kill leaves.
      fs::remove_all(sandbox / "copy");
      fs::copy(sandbox / "c", sandbox / "copy", fs::copy_options::recursive);
      expect_saved_state_equals(restore_checkpoint(sandbox / "copy").value(), simulation);
    }
  }
}

TEST(Checkpoints, RestoreTheCompleteStateAfterRebalancing) {
  test::run_on_ranks({4}, [](const Communicator& communicator) {
    const Sandbox sandbox;
    const fs::path directory = communicator.broadcast(sandbox / "c");
    SimulationConfig config;
    config.size = {320, 160};
    Simulation simulation(config, communicator);
    CheckpointStore checkpoints(directory, {"world"}, communicator);
    for (int slot = 0; slot < 2; ++slot) checkpoints.save(simulation.snapshot());
    for (int round = 0; round < 3; ++round) {
      simulation.advance();
      checkpoints.save(simulation.snapshot());
      communicator.barrier();
      expect_saved_state_equals(*CheckpointStore(directory, {"world"}, communicator).restore({}),
                                simulation);
    }
    EXPECT_EQ(simulation.domain().tiling() == Tiling::make_uniform({320, 160}, communicator.size()),
              communicator.size() == 1);
    while (!simulation.is_done()) simulation.advance();
    EXPECT_EQ(digest(simulation.finish()), digest(make_world(config)));
  });
}

TEST(Checkpoints, RestoreFieldsOfSeveralBlocksThatEndInsideARow) {
  const Sandbox sandbox;
  SimulationConfig config;
  config.size = {901, 640};
  Simulation simulation(config);
  save_rounds(sandbox / "c", simulation, 3);
  expect_saved_state_equals(restore_checkpoint(sandbox / "c").value(), simulation);
}

TEST(Checkpoints, RetainTwoSyncedCheckpointsAndTwoSlots) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 23, 5);
  EXPECT_EQ(sandbox.run("ls c | grep -c synced; ls c | wc -l").out, "2\n4\n");
  EXPECT_EQ(find_saved_round(sandbox / "c", {"world"}), 23);
  sandbox.run("rm -r c/*[0-9]");  // simulates a power failure
  EXPECT_EQ(CheckpointStore(sandbox / "c", {"world"}, {}).restore({})->round, 20);
}

TEST(Checkpoints, RestoreTheGlobalStateOfAWindow) {
  const Sandbox sandbox;
  const Simulation simulation(make_small_config());
  const std::vector<float> values{3,  -4, 5,  11, 1,  1,  0,  7,  8, 10, 11, 12,
                                  13, 14, 15, 16, 17, 18, 19, 20, 1, 2,  -30};
  const GlobalState window_state = deserialize_global_state(values);
  CheckpointStore checkpoints(sandbox / "c", {"world"}, {});
  for (int slot = 0; slot < 2; ++slot) checkpoints.save(simulation.snapshot());
  checkpoints.save({simulation.domain(), 1, simulation.snapshot().fields, window_state});
  EXPECT_EQ(serialize_global_state(restore_checkpoint(sandbox / "c")->global_state), values);
}

TEST(Checkpoints, AnyFlippedBitIsHarmlessOrFallsBackOneRound) {
  const Sandbox sandbox;
  Simulation at_round_4(make_small_config()), at_round_3(make_small_config());
  save_rounds(sandbox / "c", at_round_4, 4);
  while (at_round_3.round() < 3) at_round_3.advance();
  const fs::path file = sandbox / "c/v2-000002/rank-0.h5";
  const Random random(3, "flips");
  int fallback_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::int64_t offset = random.uniform_int(trial, std::int64_t(fs::file_size(file)));
    flip_bit(file, offset);
    std::string warnings;
    const auto saved = CheckpointStore(sandbox / "c", {"world"}, {}).restore([&](const auto& line) {
      warnings += line;
    });
    ASSERT_TRUE(saved);
    expect_saved_state_equals(*saved, warnings.empty() ? at_round_4 : at_round_3);
    fallback_count += warnings.empty() ? 0 : 1;
    flip_bit(file, offset);
  }
  EXPECT_GT(fallback_count, 100);
}

TEST(Checkpoints, CorruptMetadataIsNeverAnIoErrorOrACrash) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 1, 1);
  const fs::path file = sandbox / "c/v2-000001-synced/rank-0.h5";
  constexpr int metadata_bytes = 4096, superblock_bytes = 48;
  for (int offset = 0; offset < metadata_bytes; offset += offset < superblock_bytes ? 1 : 7) {
    flip_bit(file, offset);
    const auto saved = restore_checkpoint(sandbox / "c");
    EXPECT_FALSE(saved && offset < superblock_bytes) << offset;
    if (saved) expect_saved_state_equals(*saved, simulation);
    flip_bit(file, offset);
  }
}

TEST(Checkpoints, ATornSlotIsDetectedByItsChecksums) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 4);
  // The cells change but /round does not, as when the pages reach the disk out of order.
  const std::vector<float> heights(simulation.snapshot().fields[0].field->stride() * 24, 1);
  overwrite_checkpoint_dataset(sandbox / "c/v2-000002/rank-0.h5", "fields/height", H5T_NATIVE_FLOAT,
                               heights.data());
  EXPECT_EQ(restore_checkpoint(sandbox / "c")->round, 3);
}

TEST(Checkpoints, DifferentWorldOrNewerFormatIsRejected) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 1);
  EXPECT_THAT([&] { restore_checkpoint(sandbox / "c", {"other"}); },
              ThrowsMessage<UsageError>(HasSubstr("rank-0.h5 is a checkpoint of another world")));

  const auto restore = [&] { restore_checkpoint(sandbox / "c"); };
  fs::create_directory(sandbox / "c/v3-000002-synced");
  EXPECT_THAT(restore, ThrowsMessage<UsageError>(HasSubstr("newer worldfarm")));
  fs::remove(sandbox / "c/v3-000002-synced");
  set_checkpoint_attribute(sandbox / "c/v2-000001/rank-0.h5", "format_version", 3);
  EXPECT_THAT(restore, ThrowsMessage<UsageError>(HasSubstr("newer worldfarm")));
}

TEST(Checkpoints, AnOlderModelIsRestoredOnlyIfAccepted) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 3, 3);
  fs::remove_all(sandbox / "c/v2-000002");
  set_checkpoint_attribute(sandbox / "c/v2-000001-synced/rank-0.h5", "model_version",
                           model_version - 1);
  fs::copy(sandbox / "c", sandbox / "original", fs::copy_options::recursive);
  EXPECT_EQ(find_saved_round(sandbox / "c", {"world"}), 3);
  EXPECT_THAT([&] { restore_checkpoint(sandbox / "c"); },
              ThrowsMessage<UsageError>(HasSubstr("--new-model")));
  EXPECT_EQ(sandbox.run("diff -r c original").status, 0);
  EXPECT_TRUE(restore_checkpoint(sandbox / "c", {"world", model_version - 1}));

  CheckpointStore checkpoints(sandbox / "c", {.text = "world", .accepts_older_model = true}, {});
  expect_saved_state_equals(checkpoints.restore({}).value(), simulation);
  // The older model's checkpoint is retained, but the newest one decides.
  simulation.advance();
  checkpoints.save(simulation.snapshot());
  checkpoints.sync();
  EXPECT_EQ(restore_checkpoint(sandbox / "c")->round, 4);
}

TEST(Checkpoints, ANewerModelIsAlwaysRejected) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 1);
  set_checkpoint_attribute(sandbox / "c/v2-000001/rank-0.h5", "model_version", model_version + 1);
  EXPECT_THAT(
      [&] { restore_checkpoint(sandbox / "c", {.text = "world", .accepts_older_model = true}); },
      ThrowsMessage<UsageError>(HasSubstr("newer worldfarm")));
}

TEST(Checkpoints, CheckpointWithMissingTilesIsSkipped) {
  const Sandbox sandbox;
  const Settings settings = Settings::from_manifest("seed = 1\nsize = '48x32'", "test").resolved();
  ASSERT_EQ(
      sandbox.run("mpirun -n 2 worldfarm run --seed 1 --size 48x32 --stop-after 0 --out a").status,
      75);
  const fs::path directory = sandbox / "a/checkpoint";
  ASSERT_EQ(find_saved_round(directory, driver::make_checkpoint_identity(settings)), 0);
  set_checkpoint_attribute(directory / "v2-000001-synced/rank-0.h5", "rank_count", 1);
  EXPECT_FALSE(restore_checkpoint(directory, driver::make_checkpoint_identity(settings)));
}

TEST(Checkpoints, ACorruptCheckpointIsSetAsideUntilANewerOneIsSynced) {
  for (const bool corrupts_metadata : {false, true}) {
    const Sandbox sandbox;
    Simulation simulation(make_small_config());
    save_rounds(sandbox / "c", simulation, 1, 1);
    const fs::path file = sandbox / "c/v2-000001-synced/rank-0.h5";
    flip_bit(file, corrupts_metadata ? 20 : std::int64_t(fs::file_size(file)) - 1);
    fs::copy(file.parent_path(), sandbox / "original");

    for (int job = 0; job < 2; ++job) save_rounds(sandbox / "c", simulation, 3);
    const fs::path set_aside = sandbox / "c/v2-000001-corrupt";
    EXPECT_TRUE(is_checkpoint(set_aside));
    EXPECT_EQ(sandbox.run("diff -r original " + set_aside.string()).status, 0);
    EXPECT_THAT(verify_checkpoints(sandbox / "c").problems, IsEmpty());
    save_rounds(sandbox / "c", simulation, 1, 1);
    EXPECT_FALSE(fs::exists(set_aside));
  }
}

TEST(Checkpoints, ALinkedDirectoryAndItsOtherEntriesAreKept) {
  const Sandbox sandbox;
  fs::create_directories(sandbox / "scratch/replaced-1/v2-000009-synced");
  fs::create_directory_symlink("scratch", sandbox / "c");
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 8, 2);
  EXPECT_EQ(restore_checkpoint(sandbox / "c")->round, 8);
  EXPECT_THAT(verify_checkpoints(sandbox / "c").problems, IsEmpty());
  EXPECT_TRUE(fs::is_symlink(sandbox / "c"));
  EXPECT_TRUE(fs::exists(sandbox / "scratch/replaced-1/v2-000009-synced"));
  for (const char* name : {"replaced-1", "v", "v2-", "v1-000001", "v2-1", "v2-000001-synced.old"})
    EXPECT_FALSE(is_checkpoint(name)) << name;
}

TEST(VerifyCheckpoints, ReportsEachCorruptOrMissingFileAndChangesNothing) {
  const Sandbox sandbox;
  EXPECT_EQ(verify_checkpoints(sandbox / "c").file_count, 0);
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 4, 3);
  EXPECT_EQ(verify_checkpoints(sandbox / "c").file_count, 2);
  EXPECT_THAT(verify_checkpoints(sandbox / "c").problems, IsEmpty());

  const fs::path synced = sandbox / "c/v2-000001-synced/rank-0.h5",
                 slot = sandbox / "c/v2-000002/rank-0.h5";
  flip_bit(slot, std::int64_t(fs::file_size(slot)) - 1);
  fs::remove(synced);
  fs::copy(sandbox / "c", sandbox / "original", fs::copy_options::recursive);
  const std::vector<VerificationProblem> problems = verify_checkpoints(sandbox / "c").problems;
  ASSERT_EQ(problems.size(), 2);
  EXPECT_EQ(problems[0].path, synced);
  EXPECT_EQ(problems[0].description, "is missing");
  EXPECT_EQ(problems[1].path, slot);
  EXPECT_THAT(problems[1].description, HasSubstr("fails its checksum"));
  EXPECT_FALSE(problems[1].is_io_error);
  EXPECT_EQ(sandbox.run("diff -r c original").status, 0);
}

TEST(VerifyCheckpoints, AnUnreadableFileIsAnIoError) {
  const Sandbox sandbox;
  fs::create_directories(sandbox / "c/v2-000001-synced");
  fs::create_symlink("rank-0.h5",
                     sandbox / "c/v2-000001-synced/rank-0.h5");  // ELOOP, even for root
  const std::vector<VerificationProblem> problems = verify_checkpoints(sandbox / "c").problems;
  ASSERT_EQ(problems.size(), 1);
  EXPECT_TRUE(problems[0].is_io_error);
}

TEST(VerifyCheckpoints, ATornSlotIsAProblemOnlyIfNothingIsIntactAndNoRunIsLive) {
  const Sandbox sandbox;
  const fs::path directory = sandbox / "run/checkpoint";
  Simulation simulation(make_small_config());
  save_rounds(directory, simulation, 2);
  overwrite_checkpoint_dataset(directory / "v2-000001/rank-0.h5", "round", H5T_NATIVE_INT,
                               &incomplete_round);
  EXPECT_THAT(verify_checkpoints(directory).problems, IsEmpty());
  fs::remove_all(directory / "v2-000002");
  EXPECT_EQ(verify_checkpoints(directory).problems.size(), 1);
  const DirectoryLock lock(sandbox / "run");
  EXPECT_THAT(verify_checkpoints(directory).problems, IsEmpty());
}

TEST(VerifyCheckpoints, ALiveRunHasNoProblems) {
  const Sandbox sandbox;
  std::atomic<bool> has_exited = false;
  std::jthread run([&] {
    EXPECT_EQ(sandbox
                  .run("worldfarm run --seed 1 --size 48x32 --rounds 10000000 --threads 1 "
                       "--stop-after 3000 --out a")
                  .status,
              75);
    has_exited = true;
  });
  std::int64_t file_count = 0;
  while (!has_exited) {
    const VerificationReport report = verify_checkpoints(sandbox / "a/checkpoint");
    for (const VerificationProblem& problem : report.problems)
      ADD_FAILURE() << problem.path << " " << problem.description;
    file_count += report.file_count;
  }
  EXPECT_GT(file_count, 0);
}

TEST(Checkpoints, OpenInH5py) {
  const Sandbox sandbox;
  Simulation simulation(make_small_config());
  save_rounds(sandbox / "c", simulation, 1);
  const StateField field = simulation.snapshot().fields.front();
  sandbox.write("cells", pack_field(*field.field));
  const test::CommandResult result = sandbox.run(
      std::format(R"(/usr/bin/python3 "$WORLDFARM_SOURCE/tests/storage/scripts/{}" {} {} cells)",
                  "check_checkpoint_file.py", "c/v2-000001/rank-0.h5", field.name));
  EXPECT_EQ(result.status, 0) << result.err;
}

}  // namespace
}  // namespace worldfarm::storage
