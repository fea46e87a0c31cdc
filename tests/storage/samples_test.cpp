// Files in every format version remain readable. scripts/remake-samples adds the samples.
#include <gtest/gtest.h>

#include <filesystem>
#include <format>
#include <string_view>

#include "storage/checkpoint_directory.hpp"
#include "storage/checkpoint_file.hpp"
#include "storage/world_format.hpp"
#include "support/shell.hpp"
#include "worldfarm/driver/run.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/storage/world_file.hpp"

namespace worldfarm::storage {
namespace {
namespace fs = std::filesystem;
using test::Sandbox;

fs::path get_sample_path(std::string_view kind, int format) {
  return test::get_source_directory() / std::format("tests/storage/samples/{}-{}.h5", kind, format);
}

TEST(Samples, CheckpointOfEachFormatIsReadable) {
  for (int format = 1; format <= checkpoint_format_version; ++format) {
    const CheckpointReader reader = get_checkpoint_reader(format);
    const fs::path file = get_sample_path("checkpoint", format);
    const CheckpointHeader header = reader.read_header(file);
    EXPECT_EQ(header.format, format);
    EXPECT_EQ(header.round, 4);
    EXPECT_EQ(header.box, (Box{0, 0, 16, 16}));
    EXPECT_NO_THROW(reader.verify_fields(file));
  }
}

TEST(Samples, CheckpointOfEachFormatResumesToTheSampleWorld) {
  const auto expected_digest = open_world_file(get_sample_path("world", 1)).metadata.digest;
  for (int format = 1; format <= checkpoint_format_version; ++format) {
    const Sandbox sandbox;
    const fs::path file =
        get_rank_file_path(sandbox / "a/checkpoint", {1, CheckpointKind::synced, format}, 0);
    fs::create_directories(file.parent_path());
    fs::copy(get_sample_path("checkpoint", format), file);
    EXPECT_TRUE(verify_checkpoints(sandbox / "a/checkpoint").problems.empty());
    const test::CommandResult result =
        sandbox.run("worldfarm run --seed 1 --size 16x16 --formats '' --out a");
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(result.err.contains("checkpoint of round 4")) << result.err;
    EXPECT_EQ(open_world_file(sandbox / "a/world.h5").metadata.digest, expected_digest);
  }
}

TEST(Samples, WorldOfEachFormatMatchesItsDigestAndExports) {
  for (int format = 1; format <= world_format_version; ++format) {
    const WorldFile stored = open_world_file(get_sample_path("world", format));
    World world = World::make_zeroed(DomainDecomposition(stored.view->grid()));
    for (const LayerInfo& layer : get_layers()) {
      world.field(layer.layer) =
          from_units(layer, stored.view->read(layer.layer, world.grid().box()));
    }
    EXPECT_EQ(digest(world), stored.metadata.digest);
    const Sandbox sandbox;
    driver::export_world({get_sample_path("world", format)},
                         Settings::from_manifest("formats = ['freeciv', 'map']", "flags"),
                         sandbox / "e", {}, {});
    EXPECT_EQ(sandbox.run("ls e").out, "map.png\nworld.sav\n");
  }
}

TEST(Samples, WorldOfEachFormatCanBeRefined) {
  for (int format = 1; format <= world_format_version; ++format) {
    const Sandbox sandbox;
    const Settings flags = Settings::from_manifest("size = '32x32'", "flags");
    driver::execute_run(
        driver::plan_refinement({get_sample_path("world", format)}, flags, sandbox / "r"), {}, {});
    EXPECT_EQ(driver::open_world(sandbox / "r").view->grid().size(), (Size{32, 32}));
  }
}

}  // namespace
}  // namespace worldfarm::storage
