// The glTF format.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "synthetic_world.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::test {
namespace {

using Json = nlohmann::json;

/// A parsed binary glTF file.
struct GlbFile {
  explicit GlbFile(std::string file) : bytes(std::move(file)) {
    const auto json_bytes = read<std::uint32_t>(12);
    scene = Json::parse(bytes.substr(20, json_bytes));
    buffer_offset = 28 + json_bytes;
  }
  template <class T>
  T read(std::size_t offset) const {
    T value;
    std::memcpy(&value, &bytes.at(offset + sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
  }
  std::size_t get_view_offset(int i) const {
    return buffer_offset + std::size_t(scene["bufferViews"][i]["byteOffset"]);
  }
  std::array<float, 8> read_vertex(std::size_t i) const {
    return read<std::array<float, 8>>(get_view_offset(0) + 32 * i);
  }

  std::string bytes;
  Json scene;
  std::size_t buffer_offset;
};

TEST(Gltf, FlatMeshHasCorrectPeakPositionAndLevelSea) {
  SyntheticWorld fixture({64, 32});
  fixture.set_elevation([](int x, int y) { return x / 2 == 24 && y / 2 == 4 ? 4000 : -100; });
  fixture.save("gltf", {{"mesh.exaggeration", "100"}});
  const GlbFile glb(fixture.sandbox.read("world.glb"));
  EXPECT_EQ(glb.read<std::uint32_t>(8), glb.bytes.size());
  EXPECT_EQ(glb.scene["accessors"][0]["count"], 65 * 33);
  EXPECT_EQ(glb.scene["accessors"][0]["min"], Json({-1, 0, -0.5}));
  EXPECT_THAT(glb.read_vertex(9 * 65 + 49),
              testing::Pointwise(testing::FloatNear(1e-5f),
                                 {17 / 32.0, 0.02, -7 / 32.0, 0.0, 1.0, 0.0, 49 / 64.0, 9 / 32.0}));
  EXPECT_EQ(render::decode_png(glb.bytes.substr(glb.get_view_offset(2))).width,
            render::get_default_image_size(fixture.world.grid()).width);
}

TEST(Gltf, GlobeIsClosedWithOutwardNormals) {
  SyntheticWorld fixture({40, 70, Topology::iso_hex});
  fixture.save("gltf", {{"mesh.shape", "globe"}, {"mesh.side", "32"}});
  const GlbFile glb(fixture.sandbox.read("world.glb"));
  double volume = 0;
  for (std::size_t i = 0; i < glb.scene["accessors"][3]["count"]; i += 3) {
    const auto [first, second, third] =
        glb.read<std::array<std::uint32_t, 3>>(glb.get_view_offset(1) + 4 * i);
    const auto a = glb.read_vertex(first), b = glb.read_vertex(second), c = glb.read_vertex(third);
    for (int k = 0; k < 3; ++k) {
      volume += a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]) / 6;
    }
    EXPECT_GT(a[0] * a[3] + a[1] * a[4] + a[2] * a[5], 0.8);
  }
  EXPECT_NEAR(volume, 4 * std::numbers::pi / 3, 0.1);
}

}  // namespace
}  // namespace worldfarm::test
