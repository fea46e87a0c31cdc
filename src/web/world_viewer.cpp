#include "world_viewer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <format>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "settings_form.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/classify/places.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::web {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_name_length_in_filename = 40;
constexpr int max_region_side_pixels = 2048;
constexpr int max_image_side_pixels = 1 << 28;
constexpr int suggested_refinement_factor = 4;
/// Indexed by classify::Site and classify::FeatureKind.
constexpr std::array site_names{"harbour", "river mouth", "confluence", "farmland"};
constexpr std::array feature_kind_names{"sea", "range", "river"};

/// Converts a point in the plane of Grid::get_position to a map position, `[x, y]`.
Json to_map_position(const Grid& grid, Point point) {
  return {point.x / grid.extent().x, point.y / grid.extent().x};
}

std::string make_refine_command(const WorldLocator& locator, const Grid& grid,
                                const WorldLabel& label) {
  const std::string size = format_size(
      {grid.width * suggested_refinement_factor, grid.height * suggested_refinement_factor});
  const std::string id_option =
      locator.library_world_id ? std::format(" --id {}", *locator.library_world_id) : "";
  return std::format("worldfarm refine {}{} --size {} --out seed-{}-{}",
                     quote_for_shell(locator.path.string()), id_option, size, label.format_seed(),
                     size);
}

Json list_places(const WorldView& view, const WorldLabel& label) {
  const Grid& grid = view.grid();
  const classify::Gazetteer gazetteer = classify::build_gazetteer(view, label.seed.value_or(0));
  Json places = Json::array();
  for (const classify::Feature& feature : gazetteer.features) {
    if (feature.label_path.empty()) continue;
    const Point midpoint = feature.label_path[feature.label_path.size() / 2];
    places.push_back({{"name", feature.name},
                      {"kind", feature_kind_names.at(std::size_t(feature.kind))},
                      {"position", to_map_position(grid, midpoint)}});
  }
  for (const classify::Town& town : gazetteer.towns) {
    places.push_back({{"name", town.name},
                      {"kind", "town"},
                      {"position", to_map_position(grid, town.position)},
                      {"site", site_names.at(std::size_t(town.site))},
                      {"population", town.population}});
  }
  return places;
}

Json list_start_positions(const driver::StoredWorld& world) {
  const Grid& grid = world.view->grid();
  Json places = Json::array();
  for (const Cell cell :
       formats::compute_start_positions(*world.view, world.summary.settings).cells) {
    places.push_back({{"name", std::format("Start {}", places.size() + 1)},
                      {"kind", "start"},
                      {"position", to_map_position(grid, grid.get_position(cell))}});
  }
  return places;
}

}  // namespace

WorldViewer::WorldViewer(WorldLocator locator)
    : locator_(std::move(locator)),
      world_(catalog::make_world_source(locator_.path, {.id = locator_.library_world_id}).open()),
      label_(world_.summary.settings) {}

fs::path WorldViewer::get_world_file_path() const {
  if (!world_.state || locator_.library_world_id) return {};
  return fs::is_directory(locator_.path) ? locator_.path / "world.h5" : locator_.path;
}

std::string WorldViewer::make_filename_stem() const {
  std::string name;
  for (const unsigned char character : label_.name) {
    if (character < 128 && std::isalnum(character) != 0) {
      name += char(character);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  name.resize(std::min(name.size(), max_name_length_in_filename));
  if (name.ends_with('_')) name.pop_back();
  return std::format("{}-{}-seed{}", name.empty() ? "World" : name,
                     format_timestamp(locator_.creation_time), label_.format_seed());
}

Response WorldViewer::get_metadata() const {
  const Grid& grid = world_.view->grid();
  const Settings& settings = world_.summary.settings;
  Json statistics = Json::object();
  for (const auto& [name, value] : world_.summary.statistics) statistics[name] = value;
  const bool is_simulated = world_.state.has_value();  // false for a scenario
  return make_json_response(
      {{"digest", world_.summary.digest},
       {"settings", get_form_values(settings)},
       {"manifest", is_simulated ? settings.to_manifest() : ""},
       {"run_command", is_simulated ? settings.to_command_line(PathStyle::absolute) : ""},
       {"refine_command", is_simulated ? make_refine_command(locator_, grid, label_) : ""},
       {"has_world_file", !get_world_file_path().empty() || world_.file_image},
       {"statistics", statistics},
       {"column_count", grid.width},
       {"row_count", grid.height},
       {"height_to_width", grid.extent().y / grid.extent().x},
       {"wraps_x", grid.wraps_x()},
       {"has_point_poles", grid.has_point_poles()},
       {"width_km", grid.extent().x * Geometry(grid).resolution_km()},
       {"planet_origin_y", grid.placement.origin.y},
       {"planet_span", {grid.placement.span.x, grid.placement.span.y}}});
}

Response WorldViewer::render_image(const Request& request) const {
  const std::string& theme = request.get_string_parameter("theme");
  const std::vector<std::string> themes = render::get_theme_names();
  if (!std::ranges::contains(themes, theme)) {
    throw UsageError(std::format("theme = {} is unknown; use {}", theme, format_list(themes)));
  }
  const auto get_pixels = [&](const std::string& name, int min, int max) {
    return int(request.get_integer_parameter(name, min, max));
  };
  const Point extent = world_.view->grid().extent();
  const int full_width = get_pixels("full_width", 1, max_image_side_pixels);
  const double full_height = std::max(1.0, std::round(full_width * extent.y / extent.x));
  if (full_height > max_image_side_pixels) {
    throw UsageError(
        std::format("full_width = {} gives an image height above the limit of {} pixels",
                    full_width, max_image_side_pixels));
  }
  const Size full_size{full_width, int(full_height)};
  const Box requested_region{get_pixels("x", 0, full_size.width - 1),
                             get_pixels("y", 0, full_size.height - 1),
                             get_pixels("width", 1, max_region_side_pixels),
                             get_pixels("height", 1, max_region_side_pixels)};
  const Box region = requested_region.intersect({0, 0, full_size.width, full_size.height});
  return make_png_response(render::encode_png(render::draw(*world_.view, theme, full_size, region)),
                           CachePolicy::cacheable);
}

Response WorldViewer::sample_cell(const Request& request) const {
  const Grid& grid = world_.view->grid();
  const Point extent = grid.extent();
  const double x = request.get_real_parameter("x"), y = request.get_real_parameter("y");
  const Point point{x * extent.x, y * extent.x};
  if (point.x < 0 || point.x > extent.x || point.y < 0 || point.y > extent.y) {
    throw UsageError(std::format("x = {}, y = {} is outside the map", text::format_number(x),
                                 text::format_number(y)));
  }
  const Cell nearest = grid.find_nearest_cell(point);
  const Cell cell = grid.wrap_cell(nearest).value_or(
      Cell{std::clamp(nearest.x, 0, grid.width - 1), std::clamp(nearest.y, 0, grid.height - 1)});
  Json values{{"column", cell.x},
              {"row", cell.y},
              {"latitude", grid.compute_latitude(grid.get_planet_coordinates(cell))}};
  for (const LayerInfo& info : get_layers()) {
    const float value = world_.view->read(info.layer, {cell.x, cell.y, 1, 1})[cell];
    const bool is_category = value >= 0 && value < float(info.value_names.size());
    values[std::string(info.name)] =
        is_category ? Json(info.value_names[std::size_t(value)]) : Json(value);
  }
  return make_json_response(values);
}

Response WorldViewer::get_places() {
  return places_.get_or_compute([&] { return list_places(*world_.view, label_); });
}

Response WorldViewer::get_start_positions() {
  return start_positions_.get_or_compute([&] { return list_start_positions(world_); });
}

Response WorldViewer::CachedResponse::get_or_compute(const std::function<Json()>& compute) {
  const std::scoped_lock lock(mutex_);
  if (!response_) response_ = make_json_response(compute());
  return *response_;
}

Json describe_themes() {
  Json themes = Json::array();
  for (const std::string& name : render::get_theme_names()) {
    const render::Legend legend = render::get_legend(name);
    Json entries = Json::array();
    for (const auto& [color, label] : legend.entries) {
      entries.push_back(
          {{"color", std::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue)},
           {"label", label}});
    }
    const Json legend_json{
        {"title", legend.title}, {"is_continuous", legend.is_continuous}, {"entries", entries}};
    themes.push_back({{"name", name}, {"legend", legend_json}});
  }
  return themes;
}

}  // namespace worldfarm::web
