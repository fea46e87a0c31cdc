#include "small_worlds.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worker_pool.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::farm {
namespace {

/// This also bounds the finished work that a kill loses.
constexpr double report_interval_s = 0.2;
constexpr std::chrono::milliseconds message_poll_interval{2}, signal_poll_interval{50};

/// The start of a rank's message to the root; the encoded rows follow. Reports and assignments
/// strictly alternate, so two blocking sends never deadlock. The final report gets no reply.
struct ReportHeader {
  std::int64_t requested_count;
  bool requests_stop, is_final;
};

/// The root's reply. It is sent as one byte for `is_closed`, followed by the ids.
struct Assignment {
  std::vector<std::int64_t> ids;
  bool is_closed;  ///< the rank must discard its worlds in progress
};

/// The event loop of one rank's main thread. The root is a worker too, and reports to itself by a
/// direct call.
class RankScheduler {
 public:
  RankScheduler(FarmContext& context, WorkTracker* tracker)
      : context_(context),
        tracker_(tracker),
        shard_writer_(context.make_shard_writer()),
        workers_(context),
        active_rank_count_(context.communicator.size()) {}

  void run() {
    const bool is_single_rank = context_.communicator.size() == 1;
    while (is_root() ? active_rank_count_ > 0 : !is_finished_) {
      if (!is_finished_ && !is_awaiting_reply_ && is_report_due()) send_report();
      while (const auto message = context_.communicator.try_receive()) handle_message(*message);
      if (is_single_rank && is_finished_) break;
      const bool expects_messages = !is_single_rank && (is_root() || is_awaiting_reply_);
      store_results(expects_messages ? message_poll_interval : signal_poll_interval);
    }
  }

 private:
  bool is_root() const { return tracker_ != nullptr; }
  bool is_out_of_work() const { return is_closed_ || (is_exhausted_ && outstanding_count_ == 0); }

  void store_results(std::chrono::milliseconds timeout) {
    for (GeneratedWorld& world : workers_.take_results(timeout)) {
      if (world.io_error) std::rethrow_exception(world.io_error);
      if (world.record) world.row.extent = shard_writer_.append_world(*world.record);
      unreported_rows_ += catalog::encode_row(world.row, context_.header.statistic_count());
      --outstanding_count_;
      ++generated_count_;
      context_.stop_condition.record_progress();
    }
  }

  /// The ids to queue beyond one per thread: enough for two report intervals at the measured rate.
  /// It is 0 for slow worlds, so that no id waits in one rank's queue while another rank is idle.
  std::int64_t get_prefetch_count() const {
    if (generated_count_ == 0) return 0;
    return std::int64_t(2 * report_interval_s * double(generated_count_) /
                        run_timer_.elapsed_seconds());
  }

  bool is_report_due() const {
    const std::int64_t low_watermark = context_.thread_count + (get_prefetch_count() + 1) / 2;
    return (!is_exhausted_ && outstanding_count_ < low_watermark) || is_out_of_work() ||
           context_.stop_condition.should_stop() ||
           report_timer_.elapsed_seconds() >= report_interval_s;
  }

  void send_report() {
    shard_writer_.sync();
    const std::int64_t high_watermark = context_.thread_count + get_prefetch_count();
    const bool requests_stop = context_.stop_condition.should_stop();
    is_finished_ = requests_stop || is_out_of_work();
    requested_count_ = is_finished_ || is_exhausted_
                           ? 0
                           : std::max<std::int64_t>(high_watermark - outstanding_count_, 0);
    const ReportHeader header{requested_count_, requests_stop, is_finished_};
    const std::string rows = std::exchange(unreported_rows_, {});
    report_timer_.restart();
    if (is_root()) {
      apply_assignment(process_report(header, rows));
      tracker_->sync();
      return;
    }
    context_.communicator.send(
        0, std::string(reinterpret_cast<const char*>(&header), sizeof header) + rows);
    is_awaiting_reply_ = !is_finished_;
  }

  /// Root rank only.
  Assignment process_report(const ReportHeader& header, std::string_view rows) {
    catalog::decode_rows(rows, context_.header.statistic_count(),
                         [&](const catalog::Row& row) { tracker_->submit_row(row); });
    if (header.requests_stop) tracker_->stop();
    if (header.is_final) --active_rank_count_;
    std::vector<std::int64_t> ids = tracker_->assign_ids(header.requested_count);
    return {std::move(ids), tracker_->is_closed()};
  }

  void apply_assignment(const Assignment& assignment) {
    is_awaiting_reply_ = false;
    is_closed_ = assignment.is_closed;
    is_exhausted_ = is_exhausted_ || std::ssize(assignment.ids) < requested_count_;
    outstanding_count_ += std::ssize(assignment.ids);
    workers_.enqueue_ids(assignment.ids);
  }

  void handle_message(const Communicator::Message& message) {
    if (!is_root()) {
      Assignment assignment{{}, message.bytes[0] != 0};
      append_from_bytes(assignment.ids, message.bytes.substr(1));
      return apply_assignment(assignment);
    }
    ReportHeader header{};
    std::memcpy(&header, message.bytes.data(), sizeof header);
    const Assignment reply =
        process_report(header, std::string_view(message.bytes).substr(sizeof header));
    if (!header.is_final)
      context_.communicator.send(message.source, char(reply.is_closed) + to_bytes(reply.ids));
  }

  FarmContext& context_;
  WorkTracker* tracker_;
  catalog::ShardWriter shard_writer_;
  WorkerPool workers_;
  std::string unreported_rows_;         ///< encoded
  std::int64_t outstanding_count_ = 0;  ///< assigned to this rank, and not finished
  std::int64_t requested_count_ = 0;    ///< in the last report
  std::int64_t generated_count_ = 0;
  Timer run_timer_, report_timer_;
  bool is_awaiting_reply_ = false;
  bool is_exhausted_ = false;  ///< the root has no more ids
  bool is_closed_ = false;
  bool is_finished_ = false;  ///< the final report has been sent
  int active_rank_count_;     ///< on the root: the ranks that have not sent their final report
};

}  // namespace

void generate_small_worlds(FarmContext& context, WorkTracker* tracker) {
  RankScheduler(context, tracker).run();
}

}  // namespace worldfarm::farm
