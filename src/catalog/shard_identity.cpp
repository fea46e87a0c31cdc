#include "worldfarm/catalog/shard_identity.hpp"

#include <algorithm>
#include <cstddef>
#include <format>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::catalog {
namespace fs = std::filesystem;
namespace {

/// Two sweeps may have some variants in common, so one world of each variant is sampled.
constexpr std::size_t max_sampled_variant_count = 16;
constexpr std::size_t max_named_shard_count = 10;
/// How long a farm may regenerate worlds before it converts a library of format 1.
constexpr double max_conversion_regeneration_s = 120;

}  // namespace

ShardIdentifier::ShardIdentifier(fs::path library, const LibraryHeader& header,
                                 double max_regeneration_s)
    : library_(std::move(library)),
      header_(header),
      remaining_regeneration_s_(header.identity.untagged_shards
                                    ? std::numeric_limits<double>::infinity()
                                    : max_regeneration_s) {}

std::optional<storage::VerificationProblem> ShardIdentifier::find_problem(
    const std::string& filename) {
  const auto& [settings_id, recorded_shards] = header_.identity;
  const fs::path path = library_ / shards_directory_name / filename;
  Evidence evidence = Evidence::same_settings;
  if (const std::optional<std::string> tag = get_shard_tag(filename)) {
    if (*tag != settings_id) evidence = Evidence::other_settings;
  } else if (is_row_shard(filename) && !(recorded_shards && recorded_shards->contains(filename))) {
    evidence = examine_rows(filename);
  }
  const std::string remedy = "move it out of " + path.parent_path().string();
  if (evidence == Evidence::other_settings) {
    return {{path,
             "was written with other settings than those in " +
                 LibraryHeader::get_path(library_).string(),
             remedy}};
  }
  if (evidence == Evidence::same_settings || !recorded_shards) return std::nullopt;
  return {{path, "was copied from a library of format 1, and none of its worlds shows its settings",
           std::format("{} or, if the settings are the same, rename it to {}-{}.rows", remedy,
                       path.stem().string(), settings_id)}};
}

void ShardIdentifier::check_shards(const std::set<std::string>& filenames) {
  std::vector<std::string> lines;
  std::size_t refused_count = 0;
  for (const std::string& filename : filenames) {
    const std::optional<storage::VerificationProblem> problem = find_problem(filename);
    if (!problem || ++refused_count > max_named_shard_count) continue;
    lines.push_back(
        std::format("{} {}; {}", problem->path.string(), problem->description, problem->remedy));
  }
  if (refused_count > lines.size()) {
    lines.push_back(std::format("{} more shards are refused; worldfarm verify lists them",
                                refused_count - lines.size()));
  }
  if (!lines.empty()) throw UsageError(text::join(lines, "\n"));
}

ShardIdentifier::Evidence ShardIdentifier::examine_rows(const std::string& filename) {
  if (get_shard_size(library_, filename) == 0) return Evidence::same_settings;  // it has no rows
  std::map<std::size_t, Row> samples;                                           // by variant index
  std::size_t row_count = 0;
  read_rows(library_, filename, 0, header_.statistic_count(), [&](const Row& row) {
    ++row_count;
    const std::size_t variant_index = header_.get_variant_index(row.id);
    if (row.status == WorldStatus::failed ||
        (samples.size() == max_sampled_variant_count && !samples.contains(variant_index))) {
      return;
    }
    if (Row& sample = samples[variant_index]; row.status > sample.status) sample = row;
  });
  Evidence result = row_count == 0 ? Evidence::same_settings : Evidence::none;
  for (const Row& row : samples | std::views::values) {
    Evidence evidence = examine_stored_world(row);
    if (evidence == Evidence::none) evidence = examine_regenerated_world(row);
    result = std::max(result, evidence);
    if (result == Evidence::other_settings) break;
  }
  return result;
}

ShardIdentifier::Evidence ShardIdentifier::examine_stored_world(const Row& row) const try {
  if (row.status != WorldStatus::stored) return Evidence::none;
  const Settings expected = header_.get_settings(row.id);
  if (!has_run_directory(row)) {
    const driver::StoredWorld world = driver::open_world_image(
        read_world_record(library_, header_.identity.settings_id, row.extent).world);
    return find_differing_key(world.summary.settings, expected) ? Evidence::other_settings
                                                                : Evidence::same_settings;
  }
  const driver::RunDirectory run{get_run_directory(library_, row.id)};
  const driver::WorldSummary world = driver::open_world_file(run.world_path()).summary;
  // The run directory may have come with the shard, or have been here before.
  const bool is_library_world = driver::is_same_world(world.settings, expected);
  if (is_library_world != (world.digest == row.digest)) return Evidence::other_settings;
  return is_library_world ? Evidence::same_settings : Evidence::none;
} catch (const DamagedWorldError&) {
  return Evidence::none;
} catch (const UsageError&) {
  return Evidence::none;  // world.h5 is missing or invalid
}

ShardIdentifier::Evidence ShardIdentifier::examine_regenerated_world(const Row& row) try {
  const Settings settings = header_.get_settings(row.id);
  if (!is_reproducible(settings) || is_large_world(settings)) return Evidence::none;
  const double estimated_s = driver::estimate_run(settings, 1, 1).seconds;
  if (estimated_s > remaining_regeneration_s_) return Evidence::none;
  remaining_regeneration_s_ -= estimated_s;
  InMemoryRun run(settings.resolved());
  run.execute();
  if (run.summary().digest == row.digest) return Evidence::same_settings;
  // With an older model, another digest may be due to the model instead of the settings.
  return header_.model == model_version ? Evidence::other_settings : Evidence::none;
} catch (const UsageError&) {
  return Evidence::none;  // an input file has moved or changed
}

LibraryIdentity record_untagged_shards(const fs::path& library) {
  LibraryHeader header = LibraryHeader::read(library);
  const std::set<std::string> filenames = list_shards(library);
  ShardIdentifier(library, header, max_conversion_regeneration_s).check_shards(filenames);
  std::set<std::string> untagged = header.identity.untagged_shards.value_or({});
  for (const std::string& filename : filenames) {
    if (is_row_shard(filename) && !get_shard_tag(filename)) untagged.insert(filename);
  }
  if (header.identity.untagged_shards != untagged) {
    // Concurrent tasks write the same bytes.
    header.identity.untagged_shards = std::move(untagged);
    write_atomically(LibraryHeader::get_path(library), header.to_json());
  }
  return header.identity;
}

}  // namespace worldfarm::catalog
