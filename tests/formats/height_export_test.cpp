// Exports heights in each raster format, and reads them back with worldfarm and GDAL.
#include <format>
#include <string>

#include "imported_heights.hpp"

namespace worldfarm::test {
namespace {

using testing::HasSubstr;

TEST(HeightExport, RoundTripPreservesSizeHeightsAndCoastline) {
  SyntheticWorld fixture({300, 270});
  fixture.world.elevation(3, 3) = -0.001f;
  fixture.world.elevation(4, 3) = 0;
  for (const auto& [format, tolerance_m] : format_tolerances) {
    SCOPED_TRACE(format);
    const ImportedHeights imported(fixture.save(format));
    ASSERT_EQ(imported.grid, fixture.world.grid());
    EXPECT_LE(compute_max_error(imported.heights, fixture.world.elevation), tolerance_m);
    for_cells_serial(imported.grid.box(), [&](int x, int y) {
      ASSERT_EQ(imported.heights(x, y) < 0, fixture.world.elevation(x, y) < 0);
    });
    EXPECT_EQ(compute_max_error(imported.read_box({250, 100, 30, 166}), imported.heights), 0);
  }
  EXPECT_EQ(fixture.log_text, "");
}

TEST(HeightExport, ClippingIsLogged) {
  SyntheticWorld fixture({16, 16});
  fixture.world.elevation(3, 3) = 11'000;
  EXPECT_EQ(ImportedHeights(fixture.save("elevation8")).heights(3, 3), 10'200);
  EXPECT_THAT(fixture.log_text, HasSubstr("clipped"));
}

TEST(HeightExport, EmbeddedManifestPreservesTopologyAndWrap) {
  SyntheticWorld fixture({20, 48, Topology::iso_hex, Wrap::xy});
  for (const char* format : {"elevation", "geotiff"}) {
    const ImportedHeights imported(fixture.save(format));
    EXPECT_EQ(imported.grid, fixture.world.grid());
    EXPECT_LE(compute_max_error(imported.heights, fixture.world.elevation), 1);
  }
  const ImportedHeights raw(fixture.save("raw"), {{"topology", "iso-hex"}, {"size", "20x48"}});
  EXPECT_LE(compute_max_error(raw.heights, fixture.world.elevation), 1);
}

TEST(HeightExport, GdalReadsGeoreferenceAndOverviews) {
  SyntheticWorld fixture({600, 300});
  fixture.save("geotiff");
  fixture.save("asc");
  fixture.save("elevation");
  const std::string info = fixture.run("gdalinfo elevation.tif 2>&1");
  for (const char* expected :
       {"Block=256x256 Type=Float32", "COMPRESSION=DEFLATE", "WGS 84", "Overviews: 300x150, 150x75",
        "Upper Left  (-180.0000000,  90.0000000)", "Lower Right ( 180.0000000, -90.0000000)"}) {
    EXPECT_THAT(info, HasSubstr(expected));
  }
  EXPECT_THAT(info, Not(HasSubstr("Warning")));
  const auto query_gdal = [&](const char* arguments) {
    return std::stod(fixture.run(std::format("gdallocationinfo -valonly {}", arguments)));
  };
  const Field<float>& heights = fixture.world.elevation;
  EXPECT_NEAR(query_gdal("-geoloc elevation.tif 150.3 -72.3"), heights(550, 270), 0.001);
  EXPECT_NEAR(query_gdal("-geoloc elevation.asc 150.3 -72.3"), heights(550, 270), 0.01);
  EXPECT_NEAR(query_gdal("elevation.png 550 270") - 32768, heights(550, 270), 0.5);
  EXPECT_NEAR(query_gdal("-overview 1 elevation.tif 550 270"),
              (heights(550, 270) + heights(551, 270) + heights(550, 271) + heights(551, 271)) / 4,
              0.01);
}

TEST(HeightExport, WindowKeepsItsGeographicCoordinates) {
  const SyntheticWorld fixture({16, 16});
  fixture.sandbox.expect_script_passes("formats/scripts/export_windows.sh");
  for (const std::string directory : {"cut", "fine", "corner"}) {
    const std::string info = fixture.run("gdalinfo " + directory + "/elevation.tif");
    EXPECT_THAT(info, HasSubstr("Lower Right (  90.0000000, -30.0000000)"));
    EXPECT_THAT(info, HasSubstr(directory == "corner" ? "0.0000000,  30.0000000)"
                                                      : "( -90.0000000,  60.0000000)"));
  }
}

}  // namespace
}  // namespace worldfarm::test
