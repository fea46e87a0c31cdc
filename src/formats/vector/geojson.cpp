// Coasts, lakes, rivers, towns and names as GeoJSON (RFC 7946), with one feature per line.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "byte_files.hpp"
#include "georeference.hpp"
#include "polylines.hpp"
#include "table.hpp"
#include "worldfarm/classify/places.hpp"

namespace worldfarm::formats {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array site_names{"harbour", "river_mouth", "confluence", "farmland"};
constexpr std::array label_kind_names{"sea_name", "range_name", "river_name"};

class FeatureWriter {
 public:
  explicit FeatureWriter(const Job& job)
      : file_(job.path),
        bounds_(compute_geographic_bounds(job.world.grid(), job.options.region)),
        extent_(job.world.grid().extent()) {
    // Coordinates are rounded to a hundredth of a cell or finer.
    while (steps_per_degree_ * bounds_.width < 100 * extent_.x ||
           steps_per_degree_ * bounds_.height < 100 * extent_.y) {
      steps_per_degree_ *= 10;
    }
    file_.write(R"({"type":"FeatureCollection","features":[)");
  }

  void write_point(const Json& properties, Point position) {
    begin_feature(properties, "Point");
    append(position);
    end_feature();
  }
  void write_line_string(const Json& properties, const Polyline& points) {
    begin_feature(properties, "LineString");
    append(points);
    end_feature();
  }
  void write_polygon(const Json& properties, const std::vector<Polyline>& rings) {
    begin_feature(properties, "Polygon");
    append(rings);
    end_feature();
  }
  void finish() {
    file_.write("\n]}\n");
    file_.finish();
  }

 private:
  // Formats directly, because a map has millions of coordinates: too many for a JSON tree.
  void begin_feature(const Json& properties, std::string_view type) {
    buffer_.assign(buffer_.empty() ? "\n" : ",\n").append(R"({"type":"Feature","properties":)");
    buffer_.append(properties.dump()).append(R"(,"geometry":{"type":")");
    buffer_.append(type).append(R"(","coordinates":)");
  }
  void end_feature() { file_.write(buffer_.append("}}")); }

  void append(double degrees) {
    std::array<char, 32> digits{};
    const double rounded = std::round(degrees * steps_per_degree_) / steps_per_degree_ + 0.0;
    buffer_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), rounded).ptr);
  }
  void append(Point position) {
    buffer_ += '[';
    append(bounds_.west + bounds_.width * std::clamp(position.x / extent_.x, 0.0, 1.0));
    buffer_ += ',';
    append(bounds_.north - bounds_.height * std::clamp(position.y / extent_.y, 0.0, 1.0));
    buffer_ += ']';
  }
  template <class T>
  void append(const std::vector<T>& items) {
    char separator = '[';
    for (const T& item : items) {
      buffer_ += std::exchange(separator, ',');
      append(item);
    }
    buffer_ += ']';
  }

  OutputFile file_;
  GeographicBounds bounds_;
  Point extent_;
  double steps_per_degree_ = 1;
  std::string buffer_;
};

double round_to_tenths(float value) { return std::round(value * 10.0) / 10; }

void save_geojson(const Job& job) {
  FeatureWriter writer(job);
  PolylineSinks sinks;
  sinks.coast = [&](const Polyline& line) { writer.write_line_string({{"kind", "coast"}}, line); };
  sinks.lake = [&](const std::vector<Polyline>& rings, bool is_salt, float level_m) {
    writer.write_polygon(
        {{"kind", "lake"}, {"salt", is_salt}, {"level_m", round_to_tenths(level_m)}}, rings);
  };
  sinks.river = [&](const Polyline& line, float discharge) {
    writer.write_line_string({{"kind", "river"}, {"discharge_m3_s", round_to_tenths(discharge)}},
                             line);
  };
  trace_polylines(job.world, sinks);

  const classify::Gazetteer gazetteer = classify::build_gazetteer(job.world, job.options.seed);
  for (const classify::Town& town : gazetteer.towns) {
    writer.write_point({{"kind", "town"},
                        {"name", town.name},
                        {"site", site_names.at(int(town.site))},
                        {"people", town.population}},
                       town.position);
  }
  for (const classify::Feature& feature : gazetteer.features) {
    if (feature.label_path.size() < 2) continue;
    writer.write_line_string(
        {{"kind", label_kind_names.at(int(feature.kind))}, {"name", feature.name}},
        feature.label_path);
  }
  writer.finish();
}

}  // namespace

Format make_geojson_format() {
  return {.name = "geojson",
          .help = "Coasts, lakes, rivers, towns and names as GeoJSON",
          .get_filename = always("world.geojson"),
          .save = save_geojson};
}

}  // namespace worldfarm::formats
