#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/thread_pool.hpp>
#include <semspace/core/types.hpp>

// All threading goes through this file. Work is cut into tasks by the thread count that was asked
// for, not by the threads that turn up, so a result is the same however the tasks are scheduled.

namespace semspace::detail {

/// The meaning of a `threads` option: 0 is the default, usually every core.
inline int thread_count(int requested) {
  require_at_least("threads", requested, 0);
#ifdef SEMSPACE_NO_THREADS
  return 1;
#else
  return requested == 0 ? default_thread_count() : requested;
#endif
}

/// As `thread_count`, but no more than repay their start on `work` operations of about a
/// nanosecond each.
inline int threads_for(Index work, int requested) {
  constexpr Index least_work_per_thread = 20'000;
  return static_cast<int>(
      std::clamp<Index>(work / least_work_per_thread, 1, thread_count(requested)));
}

/// One call of `parallel_tasks`. The caller takes tasks as the workers do, and waits only for tasks
/// that have begun, so a worker that finds no free core delays nothing.
class TaskLoop {
 public:
  using Call = void (*)(const void* body, Index task);

  TaskLoop(Index tasks, Call call, const void* body)
      : tasks_(tasks), call_(call), body_(body), first_failed_(tasks) {}

  static void run(Index tasks, int threads, Call call, const void* body) {
    if (tasks <= 1 || threads <= 1 || thread_count(threads) == 1) {
      for (Index task = 0; task < tasks; ++task) call(body, task);
      return;
    }
    // Shared, because a worker may arrive after the caller has returned.
    const auto loop = std::make_shared<TaskLoop>(tasks, call, body);
    invite_workers(loop, std::min<Index>(threads, tasks) - 1);
    loop->work_from(0);  // so repeated loops find this share still in the caller's cache
    spin_until([&] { return loop->done_.load(); });
    loop->done_.wait(false);
    if (loop->failure_) std::rethrow_exception(std::exchange(loop->failure_, nullptr));
  }

 private:
  static void invite_workers(const std::shared_ptr<TaskLoop>& loop, Index count) noexcept {
    try {
      for (; count > 0; --count) ThreadPool::schedule([loop] { loop->work_from(loop->next_++); });
    } catch (...) {
      loop->fail(-1);  // those already invited must finish before the caller's stack unwinds
    }
  }

  void work_from(Index task) noexcept {
    Index taken = 0;
    for (; task < tasks_; task = next_++, ++taken) {
      try {
        if (task < first_failed_) call_(body_, task);
      } catch (...) {
        fail(task);
      }
    }
    if (taken > 0 && finished_.fetch_add(taken) + taken == tasks_) {
      done_ = true;
      done_.notify_one();
    }
  }

  void fail(Index task) noexcept {
    const std::scoped_lock lock(failure_mutex_);
    if (task > first_failed_) return;
    first_failed_ = task;
    failure_ = std::current_exception();
  }

  Index tasks_;
  Call call_;
  const void* body_;
  std::atomic<Index> next_ = 1;
  std::atomic<Index> finished_ = 0;
  std::atomic<bool> done_ = false;
  std::atomic<Index> first_failed_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
};

/// Calls `body(task)` for each task below `tasks`, handing them out in order as threads fall free.
/// Tasks must not wait for each other, since one thread may run them all. An exception cancels the
/// later tasks that have not begun, and that of the earliest task reaches the caller.
template <std::invocable<Index> Body>
void parallel_tasks(Index tasks, int threads, const Body& body) {
  const auto call = [](const void* erased, Index task) {
    (*static_cast<const Body*>(erased))(task);
  };
  TaskLoop::run(tasks, threads, call, &body);
}

/// The positions [begin, end) that one part of a loop covers.
struct Share {
  int part;
  Index begin;
  Index end;

  [[nodiscard]] Index size() const noexcept { return end - begin; }
};

/// Cuts [0, count) into `parts` near-equal shares, some of which may be empty, and calls
/// `body(share)` for each, as a task of its own. Shares begin at multiples of `grain`.
template <std::invocable<Share> Body>
void parallel_shares(Index count, int parts, const Body& body, Index grain = 1) {
  const Index grains = (count + grain - 1) / grain;
  const auto boundary = [&](Index part) { return std::min(count, grains * part / parts * grain); };
  parallel_tasks(parts, parts, [&](Index part) {
    body(Share{static_cast<int>(part), boundary(part), boundary(part + 1)});
  });
}

}  // namespace semspace::detail
