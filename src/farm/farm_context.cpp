#include "farm_context.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <string>

#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/catalog/shard_identity.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/thread_count.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::farm {
namespace fs = std::filesystem;
namespace {

/// With subdomains of this size, halo exchange is a small fraction of the run time.
constexpr std::int64_t preferred_cells_per_rank = 128 * 1024;

void check_request(const FarmRequest& request) {
  if (request.library.empty())
    throw UsageError("farm needs an output directory; add --out LIBRARY");
  if (!request.options.seeds && !request.is_repair)
    throw UsageError("farm needs seeds; add --seeds, such as 1..1000");
  if (request.is_repair &&
      (request.options.target_kept_count || request.options.store_mode != StoreMode::worlds)) {
    throw UsageError("--repair only regenerates stored worlds; omit --until and --store");
  }
  if (request.task_number < 1 || request.task_number > request.task_count) {
    throw UsageError(std::format("--share {0}/{1} is out of range; use 1/{1} to {1}/{1}",
                                 request.task_number, request.task_count));
  }
}

/// Whether any setting that a library header stores was given.
bool has_library_settings(const Settings& settings) {
  return !settings.sweep.empty() || settings.is_explicit("relief.rules") ||
         std::ranges::any_of(get_all_keys(), [&](const Key& key) {
           return key.scope != Scope::invocation && settings.is_explicit(key.name);
         });
}

/// Without a header, an entry with a reserved name is either not worldfarm's or was generated from
/// unknown settings, so the directory must not become a library.
void check_can_create_library(const fs::path& library) {
  if (const driver::RunDirectory run{library};
      fs::exists(run.world_path()) || fs::exists(run.checkpoint_path())) {
    throw UsageError(library.string() +
                     " contains a single world, not a library; choose another --out");
  }
  for (const char* name :
       {catalog::shards_directory_name, catalog::runs_directory_name, catalog::index_filename}) {
    // The header is tested last, because a concurrent task that creates the library writes it
    // first.
    if (!fs::exists(library / name) || catalog::is_library(library)) continue;
    throw UsageError(std::format(
        "{} contains {} but no library.json; choose another --out, or restore library.json",
        library.string(), name));
  }
}

/// The header of the request, checked against that of an existing library.
catalog::LibraryHeader resolve_header(const FarmRequest& request) {
  using catalog::LibraryHeader;
  const Settings& settings = request.settings;
  if (!settings.get_bool("new-model")) driver::check_model_reproducible(settings);
  if (!request.is_repair && !catalog::is_library(request.library)) {
    check_can_create_library(request.library);
    return LibraryHeader::from_settings(settings);
  }
  LibraryHeader stored = LibraryHeader::read(request.library);
  const int model = stored.can_be_extended() ? stored.model : model_version;
  if (!has_library_settings(settings)) {
    LibraryHeader::from_settings({}, model).check_same_release(stored, request.library);
    return stored;
  }
  LibraryHeader header = LibraryHeader::from_settings(settings, model);
  header.check_compatible(stored, request.library);
  header.identity = stored.identity;
  return header;
}

/// Ids have the same range as seeds.
void check_id_range(const SeedList& seeds, const catalog::LibraryHeader& header) {
  const std::int64_t max_seed = (get_max_valid_seed() + 1) / header.variant_count() - 1;
  if (seeds.max() > max_seed) {
    throw UsageError(std::format("seed {} is too large for a sweep of {} combinations; use 0 to {}",
                                 seeds.max(), header.variant_count(), max_seed));
  }
}

std::vector<std::int64_t> list_stored_ids(const FarmContext& context) {
  std::vector<std::int64_t> ids;
  catalog::LibraryIndex(context.request.library, context.header,
                        catalog::LibraryIndex::UpdatePolicy::read_only)
      .for_each_match({.conditions = {"stored"}}, [&](std::int64_t id) {
        if (!context.seeds || context.seeds->contains(context.header.get_seed(id)))
          ids.push_back(id);
      });
  return ids;
}

bool has_large_variant(const catalog::LibraryHeader& header) {
  for (std::int64_t id = 0; id < header.variant_count(); ++id) {
    if (catalog::is_large_world(header.get_settings(id))) return true;
  }
  return false;
}

void copy_if_explicit(const char* key, const Settings& source, Settings& destination) {
  if (source.is_explicit(key)) destination.set(key, source.get_string(key));
}

void check_variant_resources(const FarmContext& context, int ranks_on_node) {
  const bool is_large = context.uses_checkpoints;
  const int ranks_per_world =
      is_large ? std::min(context.get_group_size(), context.communicator.size()) : 1;
  // Every thread holds a small world; every rank holds a subdomain of a large one.
  const int instances_on_node = ranks_on_node * (is_large ? 1 : context.thread_count);
  for (std::int64_t id = 0; id < context.header.variant_count(); ++id) {
    Settings settings = context.header.get_settings(id);
    if (is_large) {
      copy_if_explicit("checkpoint.every", context.request.settings, settings);
    } else {
      settings.set("checkpoint.every", "never");
    }
    driver::check_resource_limits(driver::estimate_run(settings, ranks_per_world, 1), settings,
                                  instances_on_node);
  }
}

}  // namespace

FarmContext::FarmContext(const FarmRequest& farm_request, const Communicator& farm_communicator)
    : request(farm_request),
      options(request.options),
      communicator(farm_communicator),
      stop_condition(request.settings, communicator, {}) {
  check_request(request);
  run_on_root(communicator, [&] {
    if (options.seeds) seeds.emplace(*options.seeds);
    header = resolve_header(request);
    catalog::check_filter_conditions(header, options.keep_conditions);
    if (seeds) check_id_range(*seeds, header);
    if (request.is_repair) repair_ids = list_stored_ids(*this);
  });
  if (communicator.size() > 1) {
    header = catalog::LibraryHeader::from_json(
        communicator.broadcast(communicator.is_root() ? header.to_json() : ""),
        "the header from rank 0");
  }

  const driver::ScopedThreadCount threads(request.settings, communicator, {});
  thread_count = threads.thread_count();
  communicator.run_collectively([&] {
    uses_checkpoints = options.group_size || has_large_variant(header);
    check_variant_resources(*this, threads.ranks_on_node());
  });
}

void FarmContext::open_library_for_writing() {
  run_on_root(communicator, [&] {
    header.initialize_library(request.library);
    header.identity = catalog::record_untagged_shards(request.library);
  });
  header.identity.settings_id = communicator.broadcast(header.identity.settings_id);
}

catalog::ShardWriter FarmContext::make_shard_writer() const {
  return {request.library, header.identity.settings_id};
}

bool FarmContext::is_requested(std::int64_t id) const {
  return request.is_repair ? std::ranges::binary_search(repair_ids, id)
                           : seeds->contains(header.get_seed(id));
}

catalog::WorldStatus FarmContext::get_kept_status() const {
  return stores_worlds() ? catalog::WorldStatus::stored : catalog::WorldStatus::kept;
}

int FarmContext::get_group_size() const {
  if (options.group_size) return *options.group_size;
  const std::int64_t cell_count = get_cell_count(header.get_settings(0));
  return int(std::max<std::int64_t>(1, cell_count / preferred_cells_per_rank));
}

double FarmContext::count_requested_worlds() const {
  if (request.is_repair) return double(repair_ids.size());
  return double(seeds->count()) * double(header.variant_count());
}

Settings FarmContext::make_run_settings(std::int64_t id) const {
  Settings settings = header.get_settings(id);
  settings.set("formats", "");
  // A group is unaware of the other groups on its node, and by default would use every core.
  settings.set("threads", std::to_string(thread_count));
  for (const char* key : {"checkpoint.every", "stop-after"})
    copy_if_explicit(key, request.settings, settings);
  if (request.settings.has_value("time-limit")) {
    constexpr double min_time_limit_s = 0.001;
    const double remaining_s = request.settings.get_real("time-limit") - timer.elapsed_seconds();
    settings.set("time-limit", std::format("{:.3f}s", std::max(remaining_s, min_time_limit_s)));
  }
  return settings;
}

bool is_io_error(const std::exception& error) {
  return dynamic_cast<const FileError*>(&error) != nullptr ||
         dynamic_cast<const fs::filesystem_error*>(&error) != nullptr;
}

std::int64_t get_cell_count(const Settings& settings) {
  return settings.get_size("size").cell_count();
}

}  // namespace worldfarm::farm
