#include "worker_pool.hpp"

#include <cstddef>
#include <exception>
#include <map>
#include <string>
#include <utility>

#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/in_memory_run.hpp"
#include "worldfarm/execution/threads.hpp"

namespace worldfarm::farm {
namespace {

/// The state that one thread reuses across worlds.
class WorldGenerator {
 public:
  explicit WorldGenerator(const FarmContext& context)
      : context_(context), filter_(context.header, context.options.keep_conditions) {}

  /// Returns nothing if it is cancelled. An exception other than an I/O error becomes a row with
  /// the status `failed`.
  std::optional<GeneratedWorld> generate(std::int64_t id, const std::stop_token& stop_token) try {
    catalog::InMemoryRun run(get_settings(id));
    if (!run.execute([&] { return stop_token.stop_requested(); })) return std::nullopt;
    GeneratedWorld world{catalog::make_row(context_.header, id, run.summary())};
    if (filter_.accepts(world.row)) world.row.status = context_.get_kept_status();
    if (world.row.status == catalog::WorldStatus::stored) world.record = run.serialize();
    return world;
  } catch (const std::exception& error) {
    if (is_io_error(error)) return GeneratedWorld{.row = {}, .io_error = std::current_exception()};
    return GeneratedWorld{{.id = id, .error = error.what()}};
  }

 private:
  /// Parses each variant's manifest only once.
  const Settings& get_settings(std::int64_t id) {
    const catalog::LibraryHeader& header = context_.header;
    const std::size_t variant_index = header.get_variant_index(id);
    if (!variant_settings_.contains(variant_index))
      variant_settings_[variant_index] = header.get_settings(id);
    Settings& settings = variant_settings_[variant_index];
    settings.set("seed", std::to_string(header.get_seed(id)));
    return settings;
  }

  const FarmContext& context_;
  catalog::Filter filter_;
  std::map<std::size_t, Settings> variant_settings_;
};

}  // namespace

WorkerPool::WorkerPool(const FarmContext& context) : context_(context) {
  for (int index = 0; index < context.thread_count; ++index)
    threads_.emplace_back([this](const std::stop_token& stop_token) { run_worker(stop_token); });
}

void WorkerPool::enqueue_ids(const std::vector<std::int64_t>& ids) {
  const std::scoped_lock lock(mutex_);
  pending_ids_.append_range(ids);
  id_available_.notify_all();
}

std::vector<GeneratedWorld> WorkerPool::take_results(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  result_available_.wait_for(lock, timeout, [&] { return !results_.empty(); });
  return std::exchange(results_, {});
}

void WorkerPool::run_worker(const std::stop_token& stop_token) {
  set_thread_count(1);
  WorldGenerator generator(context_);
  std::unique_lock lock(mutex_);
  while (id_available_.wait(lock, stop_token, [&] { return !pending_ids_.empty(); }) &&
         !stop_token.stop_requested()) {
    const std::int64_t id = pending_ids_.front();
    pending_ids_.pop_front();
    lock.unlock();
    std::optional<GeneratedWorld> world = generator.generate(id, stop_token);
    lock.lock();
    if (world) results_.push_back(std::move(*world));
    result_available_.notify_one();
  }
}

}  // namespace worldfarm::farm
