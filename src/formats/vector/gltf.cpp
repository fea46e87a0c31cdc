// The land and water surface as one textured mesh in binary glTF 2.0, flat or as a globe.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "byte_files.hpp"
#include "georeference.hpp"
#include "square_grid_view.hpp"
#include "strips.hpp"
#include "table.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/render/picture.hpp"

namespace worldfarm::formats {
namespace {

using Json = nlohmann::ordered_json;
using Vector3 = std::array<float, 3>;  ///< y is up

constexpr int max_texture_side_pixels = 2048;
/// The default exaggeration scales this height to 1% of the map's length.
constexpr double reference_height_km = 8;

struct Vertex {
  Vector3 position, normal;
  std::array<float, 2> texture;
};

Vector3 operator-(Vector3 a, Vector3 b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Vector3 cross(Vector3 a, Vector3 b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// A regular lattice of quads. A flat map is 2 units long, with north toward -z; a globe has radius
/// 1, with north toward +y.
class SurfaceMesh {
 public:
  explicit SurfaceMesh(const Job& job)
      : is_globe_(job.options.mesh.shape == MeshShape::globe),
        grid_(job.world.grid()),
        bounds_(compute_geographic_bounds(grid_, job.options.region)) {
    const MeshOptions& options = job.options.mesh;
    const Size cells = compute_equivalent_size(grid_, Topology::square);
    const int long_side = std::max(cells.width, cells.height);
    const double scale = std::min(1.0, double(options.max_quads_per_side) / long_side);
    quad_counts_ = {std::max(2, int(std::lround(cells.width * scale))),
                    std::max(2, int(std::lround(cells.height * scale)))};
    heights_ = SquareGridView(job.world, quad_counts_)
                   .read(Layer::water_level,
                         Box{0, 0, quad_counts_.width, quad_counts_.height}.expand(2, 2));

    const Point extent = grid_.extent();
    const double length_km = std::max(extent.x, extent.y) * Geometry(grid_).resolution_km();
    const double exaggeration =
        options.vertical_exaggeration.value_or(0.01 * length_km / reference_height_km);
    half_size_ = {extent.x / std::max(extent.x, extent.y), extent.y / std::max(extent.x, extent.y)};
    const double unit_km = is_globe_ ? grid_.get_planet_extent_km().y / exact::pi : length_km / 2;
    units_per_meter_ = float(exaggeration / (1000 * unit_km));
  }

  Size quad_counts() const { return quad_counts_; }
  Box vertex_box() const { return {0, 0, quad_counts_.width + 1, quad_counts_.height + 1}; }

  Vector3 compute_position(int x, int y) const {
    const float height_m =
        (heights_(x - 1, y - 1) + heights_(x, y - 1) + heights_(x - 1, y) + heights_(x, y)) / 4;
    return project(x, y, height_m * units_per_meter_);
  }

  Vertex compute_vertex(int x, int y) const {
    Vector3 normal = cross(compute_position(x, y + 1) - compute_position(x, y - 1),
                           compute_position(x + 1, y) - compute_position(x - 1, y));
    if (is_pole_row(y)) normal = project(x, y, 1) - project(x, y, 0);
    const float length =
        exact::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (float& component : normal) component /= length;
    return {compute_position(x, y),
            normal,
            {float(x) / quad_counts_.width, float(y) / quad_counts_.height}};
  }

 private:
  /// In turns north of the equator. A window maps to a patch of the globe.
  float compute_latitude(int y) const {
    return float((bounds_.north - bounds_.height * y / quad_counts_.height) / 360);
  }
  bool is_pole_row(int y) const { return is_globe_ && exact::abs(compute_latitude(y)) > 0.24999f; }

  /// The position of lattice point (x, y) at `altitude` mesh units above sea level.
  Vector3 project(int x, int y, float altitude) const {
    const double u = double(x) / quad_counts_.width - 0.5,
                 v = double(y) / quad_counts_.height - 0.5;
    if (!is_globe_) return {float(2 * u * half_size_.x), altitude, float(2 * v * half_size_.y)};
    const float latitude = compute_latitude(y), longitude = float(u * grid_.placement.span.x);
    const float axis_distance = (1 + altitude) * exact::cos_turns(latitude);
    return {axis_distance * exact::sin_turns(longitude),
            (1 + altitude) * exact::sin_turns(latitude),
            axis_distance * exact::cos_turns(longitude)};
  }

  bool is_globe_;
  Grid grid_;
  GeographicBounds bounds_;
  Size quad_counts_;
  Point half_size_;
  float units_per_meter_ = 0;
  Field<float> heights_;
};

std::string render_texture_png(const Job& job) {
  const Size default_size = render::get_default_image_size(job.world.grid());
  const Size size = render::compute_image_size(
      job.world.grid(),
      std::min(std::max(default_size.width, default_size.height), max_texture_side_pixels));
  render::Image texture = render::make_filled_image(size);
  for (const Box& strip : render::split_into_strips({0, 0, size.width, size.height})) {
    render::blit(texture, render::draw(job.world, job.options.map.theme_name(), size, strip), 0,
                 strip.y);
  }
  return render::encode_png(texture);
}

/// The binary buffer contains the vertices, the indices and the texture, in that order.
Json build_gltf_scene(const Job& job, const SurfaceMesh& mesh, std::int64_t texture_bytes) {
  constexpr int array_buffer = 34962, element_array_buffer = 34963, float_type = 5126,
                uint32_type = 5125;
  constexpr int linear = 9729, linear_mipmap_linear = 9987, clamp_to_edge = 33071;
  Vector3 min_position = mesh.compute_position(0, 0), max_position = min_position;
  for_cells_serial(mesh.vertex_box(), [&](int x, int y) {
    const Vector3 position = mesh.compute_position(x, y);
    for (int k = 0; k < 3; ++k) {
      min_position[k] = std::min(min_position[k], position[k]);
      max_position[k] = std::max(max_position[k], position[k]);
    }
  });
  const std::int64_t vertex_count = mesh.vertex_box().cell_count(),
                     index_count = 6 * mesh.quad_counts().cell_count();
  const std::int64_t vertex_bytes = vertex_count * std::int64_t{sizeof(Vertex)};
  const std::int64_t index_bytes = index_count * std::int64_t{sizeof(std::uint32_t)};
  const auto describe_attribute = [&](std::size_t offset, const char* type) {
    return Json{{"bufferView", 0},
                {"byteOffset", offset},
                {"componentType", float_type},
                {"count", vertex_count},
                {"type", type}};
  };
  Json scene = Json::parse(R"({
    "asset": {"version": "2.0", "generator": "worldfarm"},
    "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2},
                                "indices": 3, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
                                            "metallicFactor": 0, "roughnessFactor": 0.9}}],
    "textures": [{"source": 0, "sampler": 0}],
    "images": [{"bufferView": 2, "mimeType": "image/png"}]})");
  scene["nodes"][0]["name"] = job.options.name;
  scene["samplers"][0] = {{"magFilter", linear},
                          {"minFilter", linear_mipmap_linear},
                          {"wrapS", clamp_to_edge},
                          {"wrapT", clamp_to_edge}};
  scene["accessors"] = {describe_attribute(offsetof(Vertex, position), "VEC3"),
                        describe_attribute(offsetof(Vertex, normal), "VEC3"),
                        describe_attribute(offsetof(Vertex, texture), "VEC2"),
                        {{"bufferView", 1},
                         {"componentType", uint32_type},
                         {"count", index_count},
                         {"type", "SCALAR"}}};
  scene["accessors"][0]["min"] = min_position;
  scene["accessors"][0]["max"] = max_position;
  std::int64_t offset = 0;
  for (const std::int64_t bytes : {vertex_bytes, index_bytes, texture_bytes}) {
    scene["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes}});
    offset += bytes;
  }
  scene["bufferViews"][0].update({{"byteStride", sizeof(Vertex)}, {"target", array_buffer}});
  scene["bufferViews"][1]["target"] = element_array_buffer;
  scene["buffers"][0]["byteLength"] = offset;
  return scene;
}

void write_mesh(OutputFile& file, const SurfaceMesh& mesh) {
  const Box vertex_box = mesh.vertex_box();
  run_ordered_pipeline(
      vertex_box.height,
      [&](std::int64_t y) {
        std::vector<Vertex> row(vertex_box.width);
        for (int x = 0; x < vertex_box.width; ++x) row[x] = mesh.compute_vertex(x, int(y));
        return row;
      },
      [&](std::int64_t, const std::vector<Vertex>& row) { file.write_items(std::span(row)); });
  for (int y = 0; y < mesh.quad_counts().height; ++y) {
    std::vector<std::uint32_t> triangles;
    for (int x = 0; x < mesh.quad_counts().width; ++x) {
      const std::uint32_t upper = y * vertex_box.width + x, lower = upper + vertex_box.width;
      triangles.insert(triangles.end(), {upper, lower, upper + 1, upper + 1, lower, lower + 1});
    }
    file.write_items<std::uint32_t>(triangles);
  }
}

void save_gltf(const Job& job) {
  constexpr std::uint32_t glb_magic = 0x46546c67, json_chunk_type = 0x4e4f534a,
                          binary_chunk_type = 0x004e4942;
  constexpr std::uint32_t version = 2, header_bytes = 12, chunk_header_bytes = 8;
  const auto get_padding = [](std::size_t bytes) { return std::uint32_t(-bytes % 4); };

  std::string texture = render_texture_png(job);
  const SurfaceMesh mesh(job);
  const Json scene = build_gltf_scene(job, mesh, std::ssize(texture));
  std::string json = scene.dump();
  json.append(get_padding(json.size()), ' ');
  const auto json_bytes = std::uint32_t(json.size());
  const auto buffer_bytes = scene["buffers"][0]["byteLength"].get<std::uint32_t>();
  const std::uint32_t binary_bytes = buffer_bytes + get_padding(buffer_bytes);

  OutputFile file(job.path);
  const std::uint32_t file_bytes =
      header_bytes + 2 * chunk_header_bytes + json_bytes + binary_bytes;
  file.write_items<std::uint32_t>(
      std::array{glb_magic, version, file_bytes, json_bytes, json_chunk_type});
  file.write(json);
  file.write_items<std::uint32_t>(std::array{binary_bytes, binary_chunk_type});
  write_mesh(file, mesh);
  file.write(texture.append(get_padding(buffer_bytes), '\0'));
  file.finish();
}

}  // namespace

Format make_gltf_format() {
  return {.name = "gltf",
          .help = "A 3-D mesh coloured in map.style, flat or as a globe, in binary glTF",
          .get_filename = always("world.glb"),
          .save = save_gltf};
}

}  // namespace worldfarm::formats
