#include "worldfarm/farm/farm.hpp"

#include <optional>
#include <string>

#include "estimate.hpp"
#include "farm_context.hpp"
#include "large_worlds.hpp"
#include "small_worlds.hpp"
#include "work_tracker.hpp"
#include "worldfarm/catalog/damage.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/parallel/root.hpp"

namespace worldfarm::farm {

FarmEstimate estimate_farm(const FarmRequest& request, const Communicator& communicator) {
  const FarmContext context(request, communicator);
  std::vector<FarmEstimate> buffer;
  run_on_root(communicator, [&] { buffer = {compute_estimate(context, Sampling::always)}; });
  return broadcast_vector(communicator, buffer).front();
}

FarmResult run_farm(const FarmRequest& request, const Communicator& communicator,
                    const FarmCallbacks& callbacks) {
  FarmContext context(request, communicator);
  if (request.options.target_kept_count && request.task_number > 1) {
    if (communicator.is_root() && callbacks.log)
      callbacks.log("--until processes the seeds in order, so share 1 does all the work");
    return {.rejected_counts = std::vector<std::int64_t>(request.options.keep_conditions.size())};
  }

  std::optional<WorkTracker> tracker;
  run_on_root(communicator, [&] {
    check_disk_space(compute_estimate(context, Sampling::if_disk_may_fill), request.library);
  });
  context.open_library_for_writing();
  run_on_root(communicator, [&] {
    if (request.is_repair && request.task_number == 1) {
      catalog::repair_row_shards(request.library, context.header, [&](const std::string& line) {
        if (callbacks.log) callbacks.log(line);
      });
    }
    tracker.emplace(context, callbacks);
  });
  if (context.uses_checkpoints) {
    generate_large_worlds(context, tracker ? &*tracker : nullptr, callbacks);
  } else {
    generate_small_worlds(context, tracker ? &*tracker : nullptr);
  }

  FarmResult result;
  run_on_root(communicator, [&] {
    tracker->sync();
    result = tracker->get_result();
    tracker.reset();
    catalog::update_index(request.library, context.header);
  });
  if (communicator.allreduce_or(result.outcome == driver::RunOutcome::stopped))
    result.outcome = driver::RunOutcome::stopped;
  result.failed_count = communicator.allreduce_max(result.failed_count);
  return result;
}

}  // namespace worldfarm::farm
