// Properties that all formats share.
#include <string>
#include <system_error>

#include "synthetic_world.hpp"

namespace worldfarm::test {
namespace {

using testing::HasSubstr;

TEST(Formats, EmbeddedManifestReproducesTheWorld) {
  const SyntheticWorld fixture({16, 16});
  fixture.sandbox.expect_script_passes("formats/scripts/rerun_from_outputs.sh");
  fixture.run("convert a/map.png -strip bare.png");
  const CommandResult result = fixture.sandbox.run("worldfarm run bare.png");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("bare.png: the file has no embedded manifest"));
}

TEST(Formats, FormatsCommandListsEveryFormat) {
  const std::string listing = SyntheticWorld({16, 16}).run("worldfarm formats");
  for (const formats::Format& format : formats::get_format_table()) {
    EXPECT_THAT(listing, HasSubstr("\n" + format.name + " "));
  }
}

TEST(Formats, OutputIsIndependentOfTheThreadCount) {
  Sandbox().expect_script_passes("formats/scripts/export_across_threads.sh");
}

TEST(Formats, FullDiskThrowsSystemError) {
  const SyntheticWorld fixture({600, 40});
  const Settings settings = make_settings({{"seed", "1"}});
  for (const char* name : {"elevation", "raw", "geotiff", "asc", "geojson", "gltf"}) {
    EXPECT_THROW(
        formats::format_named(name).save({MemoryView(fixture.world), settings, "/dev/full", {}}),
        std::system_error)
        << name;
  }
}

}  // namespace
}  // namespace worldfarm::test
