// Opens a Freeciv scenario as a StoredWorld.
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "worldfarm/classify/statistics.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {

/// A MemoryView that owns its world.
class ScenarioView : public MemoryView {
 public:
  explicit ScenarioView(std::unique_ptr<World> world)
      : MemoryView(*world), owned_world_(std::move(world)) {}
  const World& world() const { return *owned_world_; }

 private:
  std::unique_ptr<World> owned_world_;
};

Settings make_scenario_settings(const formats::LoadedScenario& scenario,
                                const std::filesystem::path& file) {
  const Grid& grid = scenario.world.grid();
  Settings settings;
  const auto set_if_valid = [&](std::string_view key, const std::string& value) {
    try {
      if (!value.empty()) settings.set(key, value);
    } catch (const UsageError&) {
      // Ignored: the text is not UTF-8, so the key keeps its previous value.
    }
  };
  settings.set("freeciv.source", "a scenario");
  set_if_valid("freeciv.source", file.filename());
  set_if_valid("name", scenario.name);
  settings.set("freeciv.ruleset", scenario.ruleset);
  settings.set("seed", "0");
  settings.set("rounds", "0");
  settings.set("size", format_size(grid.size()));
  settings.set("topology", topology_names[std::to_underlying(grid.topology)]);
  settings.set("wrap", wrap_names[std::to_underlying(grid.wrap)]);
  return settings.resolved();
}

}  // namespace

StoredWorld open_scenario(const std::filesystem::path& file) {
  formats::LoadedScenario scenario = formats::load_scenario(file);
  Settings settings = make_scenario_settings(scenario, file);
  const auto view =
      std::make_shared<ScenarioView>(std::make_unique<World>(std::move(scenario.world)));
  WorldSummary summary{std::move(settings), digest(view->world()),
                       classify::compute_statistics(view->world())};
  summary.statistics.emplace_back(
      fairness_statistic_name, formats::compute_start_positions(*view, summary.settings).fairness);
  return {std::move(summary), view, std::nullopt};
}

}  // namespace worldfarm::driver
