#include "outputs.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <format>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>

#include "export_scheduler.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/parallel/root.hpp"

namespace worldfarm::driver {
namespace {

struct OutputResult {
  std::string log;  ///< newline-terminated lines for the user
  std::exception_ptr error;
};

/// One rank's part in writing the outputs. A distributed format, which is one that has pieces, is
/// written by the root rank from pieces that all idle ranks generate. Any other format is local:
/// a single rank writes it.
class OutputTask {
 public:
  OutputTask(const OutputRequest& request, const RunDirectoryLock& lock,
             StopCondition& stop_condition, const Communicator& communicator)
      : request_(request),
        directory_lock_(lock),
        stop_condition_(stop_condition),
        communicator_(communicator),
        formats_(select_formats(request.options)),
        results_(formats_.size()) {}

  void write_formats() {
    std::vector<int> local_indices, distributed_indices;
    for (int index = 0; index < std::ssize(formats_); ++index)
      (formats_[index]->pieces ? distributed_indices : local_indices).push_back(index);
    local_indices = select_for_this_rank(local_indices, !distributed_indices.empty());

    const auto write_local_formats = [this, local_indices] {
      set_thread_count(thread_count_);
      for (const int index : local_indices) write_format(index, nullptr);
    };
    // Local formats leave most threads idle, so pieces are generated concurrently with them.
    if (thread_count_ > 1 && !local_indices.empty() && !distributed_indices.empty()) {
      local_formats_future_ = std::async(std::launch::async, write_local_formats);
    } else {
      write_local_formats();
    }
    if (communicator_.is_root()) {
      ExportScheduler scheduler(communicator_);
      for (const int index : distributed_indices) write_format(index, &scheduler);
      scheduler.release_workers();
    } else {
      run_export_worker(communicator_, [&](int index) {
        return formats_[index]->pieces(get_writer().make_job());
      });
    }
    set_thread_count(thread_count_);
    if (local_formats_future_.valid()) local_formats_future_.get();
  }

  bool is_stopped() const { return is_stopped_; }

  /// Returns the first error. Any later errors are appended to the log.
  OutputResult merge_results() const {
    OutputResult merged;
    for (std::size_t index = 0; index < formats_.size(); ++index) {
      const OutputResult& result = results_[index];
      merged.log += result.log;
      if (!result.error) continue;
      try {
        if (merged.error) std::rethrow_exception(result.error);
        merged.error = result.error;
      } catch (const std::exception& error) {
        merged.log += std::format("No {} was written: {}\n", formats_[index]->name, error.what());
      }
    }
    return merged;
  }

 private:
  /// Assigns local formats round-robin, starting at rank 1. Distributed formats, if there are any,
  /// count as the root rank's first assignment.
  std::vector<int> select_for_this_rank(const std::vector<int>& indices,
                                        bool has_distributed_formats) const {
    std::vector<int> selected;
    int position = 0;
    for (const int index : indices) {
      if (++position == communicator_.size() && has_distributed_formats) ++position;
      if (position % communicator_.size() == communicator_.rank()) selected.push_back(index);
    }
    return selected;
  }

  /// Opens the world on first use.
  const OutputWriter& get_writer() {
    const std::scoped_lock lock(mutex_);
    if (!writer_) writer_.emplace(request_, directory_lock_);
    return *writer_;
  }

  bool poll_stop_condition() {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = is_stopped_ || stop_condition_.should_stop();
    return is_stopped_;
  }

  /// The thread that writes the local formats counts toward this rank's threads while it runs.
  void update_thread_count() const {
    const bool is_writing_local_formats =
        local_formats_future_.valid() &&
        local_formats_future_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    set_thread_count(is_writing_local_formats ? thread_count_ - 1 : thread_count_);
  }

  void distribute_pieces(ExportScheduler* scheduler, int index, const formats::Pieces& pieces,
                         const formats::PieceSink& sink) const {
    update_thread_count();
    scheduler->generate_output(index, pieces,
                               [&](std::int64_t piece_index, std::string_view piece) {
                                 sink(piece_index, piece);
                                 update_thread_count();
                               });
  }

  /// `scheduler` is null for a local format. Two threads may call this concurrently.
  void write_format(int index, ExportScheduler* scheduler) try {
    const formats::Format& format = *formats_[index];
    const OutputWriter& writer = get_writer();
    if (writer.is_written(format) || poll_stop_condition()) return;
    formats::Job job = writer.make_job();
    job.log = [&](const std::string& line) { results_[index].log += line + '\n'; };
    if (scheduler != nullptr)
      job.distribute = std::bind_front(&OutputTask::distribute_pieces, this, scheduler, index);
    writer.write_output(format, std::move(job));
    const std::scoped_lock lock(mutex_);
    stop_condition_.record_progress();
  } catch (const std::exception&) {
    results_[index].error = std::current_exception();
  }

  const OutputRequest& request_;
  const RunDirectoryLock& directory_lock_;
  StopCondition& stop_condition_;
  const Communicator& communicator_;
  std::vector<const formats::Format*> formats_;
  std::vector<OutputResult> results_;  ///< parallel to `formats_`
  std::mutex mutex_;                   ///< guards `stop_condition_`, `writer_` and `is_stopped_`
  std::optional<OutputWriter> writer_;
  bool is_stopped_ = false;
  int thread_count_ = get_thread_count();
  /// Declared last, so that its thread is joined before the other members are destroyed.
  std::future<void> local_formats_future_;
};

void install_written_scenario(const OutputRequest& request, const RunDirectory& directory,
                              const RunCallbacks& callbacks) {
  const std::filesystem::path installed_path = formats::install_scenario(
      directory.path / formats::make_freeciv_format().get_filename(request.settings),
      request.settings);
  if (callbacks.log) callbacks.log("Installed " + installed_path.string());
}

}  // namespace

std::vector<const formats::Format*> select_formats(const RunOptions& options) {
  std::vector<std::string> names = options.format_names;
  if (options.install) names.push_back(formats::make_freeciv_format().name);
  std::vector<const formats::Format*> selected;
  for (const std::string& name : names) {
    const formats::Format* format = &formats::format_named(name);
    if (!std::ranges::contains(selected, format)) selected.push_back(format);
  }
  return selected;
}

RunOutcome write_outputs(const OutputRequest& request, const RunDirectoryLock& lock,
                         StopCondition& stop_condition, const Communicator& communicator,
                         const RunCallbacks& callbacks) {
  OutputTask task(request, lock, stop_condition, communicator);
  task.write_formats();
  const OutputResult result = task.merge_results();
  for (const std::string& rank_log : communicator.gather(result.log)) {
    std::istringstream lines(rank_log);
    for (std::string line; std::getline(lines, line);) log_on_root(communicator, callbacks, line);
  }
  const bool is_stopped = communicator.allreduce_or(task.is_stopped());
  communicator.run_collectively([&] {
    if (result.error) std::rethrow_exception(result.error);
  });
  if (is_stopped) return RunOutcome::stopped;
  if (request.options.install)
    run_on_root(communicator,
                [&] { install_written_scenario(request, lock.directory(), callbacks); });
  return RunOutcome::done;
}

}  // namespace worldfarm::driver
