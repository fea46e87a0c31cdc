#include "worldfarm/catalog/in_memory_run.hpp"

#include <algorithm>
#include <stdexcept>

#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/storage/world_file.hpp"

namespace worldfarm::catalog {
namespace {

constexpr double max_small_world_s = 60, max_small_world_bytes = 500e6;
constexpr int thumbnail_size_px = 160;

}  // namespace

bool is_large_world(const Settings& settings) {
  const driver::RunEstimate estimate = driver::estimate_run(settings, 1, 1);
  return estimate.seconds > max_small_world_s || estimate.bytes_per_rank > max_small_world_bytes;
}

Row make_row(const LibraryHeader& header, std::int64_t id, const driver::WorldSummary& summary) {
  Row row{.id = id, .status = WorldStatus::rejected, .digest = summary.digest};
  for (const std::string& name : header.statistic_names) {
    const auto entry = std::ranges::find(summary.statistics, name, &Statistics::value_type::first);
    if (entry == summary.statistics.end())
      throw std::logic_error("the world summary has no statistic " + name);
    row.statistics.push_back(entry->second);
  }
  return row;
}

std::string render_thumbnail(const WorldView& world) {
  const Size size = render::compute_image_size(world.grid(), thumbnail_size_px);
  return render::encode_png(render::draw(world, "atlas", size, {0, 0, size.width, size.height}));
}

InMemoryRun::InMemoryRun(const Settings& settings) : simulation_(recipe_of(settings)) {
  summary_.settings = settings;
}

bool InMemoryRun::execute(const std::function<bool()>& should_stop) {
  while (!simulation_.is_done()) {
    if (should_stop()) return false;
    simulation_.advance();
  }
  world_.emplace(simulation_.finish());
  summary_ = driver::summarize_with_fairness(*world_, summary_.settings, simulation_.round_count());
  return true;
}

WorldRecord InMemoryRun::serialize() {
  return {storage::serialize_world(*world_, simulation_.snapshot(), summary_.to_metadata()),
          render_thumbnail(MemoryView(*world_))};
}

}  // namespace worldfarm::catalog
