// Imports height files: third-party files, scales, missing data, invalid input and resampling.
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <format>
#include <numbers>
#include <string>
#include <string_view>

#include "imported_heights.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(HeightImport, FilesFromGdalAndImageMagickLoad) {
  SyntheticWorld fixture({70, 50});
  for (const char* format : {"elevation", "elevation8", "geotiff"}) fixture.save(format);
  struct Conversion {
    const char *command, *file;
    float tolerance_m;
  };
  constexpr const char* gdal = "gdal_translate -q";
  // clang-format off
  for (const Conversion& conversion : std::initializer_list<Conversion>{
      {"{} elevation.tif", "plain.tif", 0},
      {"{} elevation.tif -ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -a_nodata -32768", "i.tif", 0.5},
      {"{} elevation.tif -ot Float64 -co BIGTIFF=YES -co ENDIANNESS=BIG", "big.tif", 0},
      {"{} elevation.tif -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32", "tiled.tif", 0},
      {"{} elevation.tif -of COG -co COMPRESS=ZSTD", "cog.tif", 0},
      {"{} elevation.tif -ot UInt16 -scale -5000 5000 0 50000 -a_scale 0.2 -a_offset -5000",
       "scaled.tif", 0.11f},
      {"{} elevation.tif -scale 0 3048 0 10000 -a_srs EPSG:4269+8228", "feet.tif", 0.01f},
      {"{} elevation.tif -of AAIGrid", "gdal.asc", 0.001f},
      {"{} elevation.png", "grey.tif", 1},
      {"{} elevation.tif -ot UInt16 -scale 0 1 32768 32769", "gdal.png", 0.51f},
      {"convert elevation.png -interlace PNG", "interlaced.png", 1},
      {"convert elevation.png -define png:color-type=6", "rgba.png", 1},
      {"convert elevation.png -compress zip", "magick.tif", 1},
      {"convert elevation.png -type TrueColor", "rgb.tif", 1},
      {"convert elevation8.png -define png:color-type=3", "palette.png", 40},
      {"{} palette.png", "palette.tif", 40},
      {"convert elevation.png -endian LSB -depth 16 gray:- >", "magick_70x50.raw", 1}}) {
    // clang-format on
    SCOPED_TRACE(conversion.file);
    fixture.run(std::vformat(conversion.command, std::make_format_args(gdal)) + " " +
                conversion.file);
    const ImportedHeights imported(fixture.sandbox / conversion.file);
    EXPECT_EQ(imported.grid.size(), fixture.world.grid().size());
    EXPECT_LE(compute_max_error(imported.heights, fixture.world.elevation), conversion.tolerance_m);
    EXPECT_EQ(compute_max_error(imported.read_box({21, 34, 30, 9}), imported.heights), 0);
  }
}

TEST(HeightImport, ColorImageRequiresAnRgbEncoding) {
  const SyntheticWorld fixture({16, 16});
  fixture.run("convert -size 16x16 'xc:rgb(129,2,128)' PNG8:a.png");
  fixture.run("gdal_translate -q a.png a.tif");
  EXPECT_THAT(get_import_error(fixture.sandbox / "a.png"), HasSubstr("colour image"));
  EXPECT_THAT(get_import_error(fixture.sandbox / "a.tif"), HasSubstr("colour image"));
  EXPECT_EQ(
      ImportedHeights(fixture.sandbox / "a.png", {{"relief.colours", "terrarium"}}).heights(0, 0),
      258.5);
}

TEST(HeightImport, ImplausibleHeightsRequireAnExplicitScale) {
  const SyntheticWorld fixture({16, 16});
  fixture.run("convert -size 16x16 gradient:black-white -define png:bit-depth=16 full.png");
  fixture.run("gdal_translate -q full.png -ot Float32 -scale 0 65535 0 1 unit.tif");
  for (const char* name : {"full.png", "unit.tif"}) {
    EXPECT_THAT(get_import_error(fixture.sandbox / name), HasSubstr("relief.range"));
    const ImportedHeights imported(fixture.sandbox / name,
                                   {{"relief.range", "-500..2500"}, {"relief.sea-level", "100"}});
    EXPECT_NEAR(imported.heights(0, 0), -600, 0.01);
    EXPECT_NEAR(imported.heights(0, 15), 2400, 0.01);
  }
  EXPECT_NEAR(
      ImportedHeights(fixture.sandbox / "full.png", {{"relief.scale", "0.1"}}).heights(0, 15),
      6553.5, 0.01);
}

TEST(HeightImport, MissingDataRequiresAFillHeight) {
  SyntheticWorld fixture({16, 16});
  fixture.world.elevation(5, 6) = -9999;
  fixture.save("geotiff");
  fixture.run("gdal_translate -q elevation.tif -ot Int16 -a_nodata -9999 a.tif");
  fixture.run("gdal_translate -q a.tif a.asc");
  fixture.run(
      "gdal_translate -q elevation.tif -ot UInt16 -scale 0 1 32768 32769 -a_nodata 22769 a.png");
  for (const char* name : {"a.tif", "a.asc", "a.png"}) {
    EXPECT_THAT(get_import_error(fixture.sandbox / name), HasSubstr("cell 5,6 has no data"));
    EXPECT_EQ(ImportedHeights(fixture.sandbox / name, {{"relief.fill", "-50"}}).heights(5, 6), -50);
  }
}

TEST(HeightImport, RangeErrorPrintsTheSampleInFixedNotation) {
  SyntheticWorld fixture({16, 16});
  fixture.world.elevation(5, 6) = 100'000;
  EXPECT_THAT(get_import_error(fixture.save("geotiff")),
              HasSubstr("cell 5,6 has the value 100000,"));
}

TEST(HeightImport, AsciiGridAcceptsBomMixedCaseAndDecimalCommas) {
  const Sandbox sandbox;
  std::string text = "\xef\xbb\xbf\r\nNROWS\t16\r\nNCols 16\r\nCellSize 0,5\r\n\r\n";
  for (int i = 0; i < 256; ++i) text += std::format("+{},125{}", i, i % 7 ? "\t" : " \r\n");
  sandbox.write("grid.txt", text);
  EXPECT_EQ(ImportedHeights(sandbox / "grid.txt").heights(3, 2), 35.125);
  sandbox.write("grid.txt", text + "1");
  EXPECT_THAT(get_import_error(sandbox / "grid.txt"), HasSubstr("after the last cell"));
  sandbox.write("a.asc", "ncols 2\nnrows 1\n5 1,234\n");
  EXPECT_THAT(get_import_error(sandbox / "a.asc"), HasSubstr("line 3: '1,234'"));
}

TEST(HeightImport, TruncatedFileIsRejected) {
  SyntheticWorld fixture({300, 20});
  for (const auto& [format, tolerance_m] : format_tolerances) {
    const fs::path file = fixture.save(format);
    // A text file that lacks only its last digits is indistinguishable from a complete one.
    for (auto bytes = std::int64_t(fs::file_size(file)) - 12; bytes >= 0;
         bytes = bytes * 7 / 8 - 1) {
      fs::resize_file(file, bytes);
      EXPECT_NE(get_import_error(file), no_error) << format << " at " << bytes;
    }
  }
}

TEST(HeightImport, OversizedHeaderIsRejected) {
  SyntheticWorld fixture({16, 16});
  fixture.save("elevation");
  fixture.save("geotiff");

  for (const int side : {100'000, 2'000'000'000}) {
    fixture.run(std::format(
        R"(python3 "$WORLDFARM_SOURCE/tests/formats/scripts/write_oversized_headers.py" {})",
        side));
    for (const char* name : {"a.png", "a.tif", "a.asc"}) {
      EXPECT_THAT(get_import_error(fixture.sandbox / name),
                  testing::ContainsRegex("declares|corrupt"));
    }
  }
}

TEST(HeightImport, CorruptFileLoadsOrThrowsUsageError) {
  SyntheticWorld fixture({20, 18});
  fixture.save("geotiff");
  fixture.save("asc");
  fixture.save("elevation");
  fixture.run(
      "gdal_translate -q elevation.tif -ot Int16 -a_scale 2 -a_nodata 0 -mo "
      "TIFFTAG_IMAGEDESCRIPTION= strips.tif");
  for (const char* name : {"elevation.tif", "strips.tif", "elevation.asc", "elevation.png"}) {
    const std::string original = fixture.sandbox.read(name);
    int rejected_count = 0;
    for (int trial = 0; trial < 400; ++trial) {
      const Random random = Random(1, name).derive_stream(trial);
      std::string bytes = original;
      for (int i = 0; i <= trial % 4; ++i) {
        bytes[random.generate_bits(2 * i) % bytes.size()] = char(random.generate_bits(2 * i + 1));
      }
      fixture.sandbox.write("corrupt", bytes);
      try {
        const ImportedHeights imported(fixture.sandbox / "corrupt");
      } catch (const UsageError&) {
        ++rejected_count;
      }
    }
    EXPECT_GT(rejected_count, 0) << name;
  }
}

TEST(HeightImport, ResamplingIsAccurateAndIndependentOfTheBox) {
  const auto compute_wave_height = [](const Grid& grid, int x, int y) {
    const Point coordinates = grid.get_planet_coordinates({x, y});
    return float(1000 * std::sin(2 * std::numbers::pi * coordinates.x) +
                 700 * std::sin(2 * std::numbers::pi * coordinates.y));
  };
  for (const Topology source_topology : {Topology::square, Topology::hex}) {
    SyntheticWorld fixture({120, 60, source_topology, Wrap::xy});
    fixture.set_elevation(
        [&](int x, int y) { return compute_wave_height(fixture.world.grid(), x, y); });
    const fs::path file = fixture.save("geotiff");
    for (const std::string_view topology : topology_names) {
      for (const char* size : {"50x40", "120x60", "333x150"}) {
        const ImportedHeights imported(file, {{"topology", std::string(topology)}, {"size", size}});
        for_cells_serial(imported.grid.box(), [&](int x, int y) {
          ASSERT_NEAR(imported.heights(x, y), compute_wave_height(imported.grid, x, y), 8)
              << topology << size;
        });
        for (const Box box : {Box{0, 0, 7, 4}, Box{17, 22, 20, 18}}) {
          EXPECT_EQ(compute_max_error(imported.read_box(box), imported.heights), 0);
        }
      }
    }
  }
}

TEST(HeightImport, TopologyChangePreservesAspectRatioAndCellCount) {
  SyntheticWorld fixture({200, 100});
  const ImportedHeights imported(fixture.save("asc"), {{"topology", "iso-hex"}});
  EXPECT_NEAR(imported.grid.extent().x / imported.grid.extent().y, 2, 0.03);
  EXPECT_NEAR(double(imported.grid.cell_count()), 20'000, 300);
}

TEST(HeightImport, ModifiedFileChangesIdentityAndFailsTheChecksum) {
  SyntheticWorld fixture({16, 16});
  const ImportedHeights before(fixture.save("asc"));
  fixture.world.elevation(1, 1) += 1;
  EXPECT_NE(ImportedHeights(fixture.save("asc")).settings.compute_identity(),
            before.settings.compute_identity());
  EXPECT_THROW(before.read_box(before.grid.box()), UsageError);
  EXPECT_THROW(check_relief_file(before.settings), UsageError);
}

TEST(HeightImport, AssumedScaleIsReported) {
  SyntheticWorld fixture({16, 16});
  EXPECT_FALSE(check_relief_file(ImportedHeights(fixture.save("elevation8")).settings));
  fixture.run("convert elevation8.png -strip other.png");
  EXPECT_THAT(check_relief_file(ImportedHeights(fixture.sandbox / "other.png").settings),
              testing::Optional(HasSubstr("black is taken as -10200 m")));
}

TEST(HeightImport, ImportIsRankIndependentAndResumesWithoutTheFile) {
  SyntheticWorld fixture({96, 48});
  fixture.save("elevation");
  fixture.sandbox.expect_script_passes("formats/scripts/import_across_ranks.sh");
}

}  // namespace
}  // namespace worldfarm::test
