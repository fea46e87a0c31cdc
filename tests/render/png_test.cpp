// PNG encoding and decoding.
#include <gmock/gmock.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/shell.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/render/image.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

using namespace render;

TEST(Png, RoundTripsAndRejectsATruncatedFile) {
  Image image = make_filled_image({37, 11});
  const Random random(1, "pixels");
  for (int i = 0; i < std::ssize(image.pixels); ++i) {
    image.pixels[i] = {std::uint8_t(random.generate_bits(i)), std::uint8_t(i), 7};
  }
  const std::string file = encode_png(image, "name = \"Æ\"");
  EXPECT_EQ(decode_png(file), image);
  EXPECT_THAT(file, testing::HasSubstr("name = \"Æ\""));
  EXPECT_THROW(decode_png(file.substr(0, file.size() / 2)), UsageError);
}

TEST(Png, StripsConcatenateIntoOneImage) {
  Image image = make_filled_image({70, 40});
  const Random random(1, "pixels");
  for (int i = 0; i < std::ssize(image.pixels); ++i) {
    image.pixels[i] = {std::uint8_t(random.generate_bits(i)), std::uint8_t(i), 7};
  }
  const Sandbox sandbox;
  PngWriter file(sandbox / "a.png", {70, 40}, PixelFormat::rgb);
  for (const auto& [top, row_count] : {std::pair{0, 1}, {1, 0}, {1, 22}, {23, 17}}) {
    Image strip = make_filled_image({70, row_count});
    blit(strip, image, 0, -top);
    file.write_rows(strip);
  }
  file.finish();
  EXPECT_EQ(decode_png(sandbox.read("a.png")), image);
}

TEST(Png, FullDiskIsAnError) {
  const auto write = [] {
    PngWriter file("/dev/full", {4, 4}, PixelFormat::rgb);
    file.write_rows(make_filled_image({4, 4}));
    file.finish();
  };
  EXPECT_THAT(write, testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("No space")));
}

}  // namespace
}  // namespace worldfarm::test
