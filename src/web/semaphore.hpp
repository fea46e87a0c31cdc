// Limits the concurrency of expensive requests, and so their memory and CPU use.
#pragma once

#include <atomic>
#include <format>
#include <limits>
#include <semaphore>

#include "http_message.hpp"

namespace worldfarm::web {

/// A counting semaphore with scoped permits and a bounded number of waiting threads.
class Semaphore {
 public:
  explicit Semaphore(int permit_count, int max_waiter_count = std::numeric_limits<int>::max())
      : permits_(permit_count), max_waiter_count_(max_waiter_count) {}

  /// Blocks until a permit is available, and returns `function()`. Throws an HttpError (429) if
  /// `max_waiter_count` threads are already waiting.
  auto run_with_permit(const auto& function) {
    const Permit permit(*this);
    return function();
  }

 private:
  class Permit {
   public:
    explicit Permit(Semaphore& semaphore) : semaphore_(&semaphore) { semaphore_->acquire(); }
    ~Permit() { semaphore_->permits_.release(); }
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;

   private:
    Semaphore* semaphore_;
  };

  void acquire() {
    if (permits_.try_acquire()) return;
    const bool can_wait = waiter_count_++ < max_waiter_count_;
    if (can_wait) permits_.acquire();
    --waiter_count_;
    if (!can_wait) {
      throw HttpError(HttpStatus::too_many_requests,
                      std::format("{} requests of this kind are already waiting; retry later",
                                  max_waiter_count_));
    }
  }

  std::counting_semaphore<> permits_;
  std::atomic<int> waiter_count_ = 0;
  int max_waiter_count_;
};

}  // namespace worldfarm::web
