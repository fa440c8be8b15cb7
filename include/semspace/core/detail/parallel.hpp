#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/types.hpp>

// The only file that uses OpenMP. Work is cut into parts by the thread count that was asked for,
// not by the threads that turn up, so a result is the same however the parts are scheduled.

namespace semspace::detail {

/// The meaning of a `threads` option: 0 is OpenMP's default, usually every core.
inline int thread_count(int requested) {
  require_at_least("threads", requested, 0);
#ifdef _OPENMP
  if (requested == 0) return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#endif
  return std::max(requested, 1);
}

/// As `thread_count`, but no more than repay their start on `work` operations of about a
/// nanosecond each.
inline int threads_for(Index work, int requested) {
  constexpr Index least_work_per_thread = 20'000;
  return static_cast<int>(
      std::clamp<Index>(work / least_work_per_thread, 1, thread_count(requested)));
}

/// Calls `body(task)` for each task below `tasks`, handing them out as threads fall free.
/// The first exception cancels the tasks that have not begun, and reaches the caller.
template <std::invocable<Index> Body>
void parallel_tasks(Index tasks, int threads, const Body& body) {
  if (threads <= 1 || tasks <= 1) {
    for (Index task = 0; task < tasks; ++task) body(task);
    return;
  }
  std::atomic<Index> next = threads;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  // Thread t begins with task t, so repeated loops find their share still in that core's cache.
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) schedule(static, 1)
#endif
  for (int thread = 0; thread < threads; ++thread) {
    try {
      for (Index task = thread; task < tasks && !failed; task = next++) body(task);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// The positions [begin, end) that one part of a loop covers.
struct Share {
  int part;
  Index begin;
  Index end;

  [[nodiscard]] Index size() const noexcept { return end - begin; }
};

/// Cuts [0, count) into `parts` near-equal shares, some of which may be empty, and calls
/// `body(share)` for each on a thread of its own. Shares begin at multiples of `grain`.
template <std::invocable<Share> Body>
void parallel_shares(Index count, int parts, const Body& body, Index grain = 1) {
  const Index grains = (count + grain - 1) / grain;
  const auto boundary = [&](Index part) { return std::min(count, grains * part / parts * grain); };
  parallel_tasks(parts, parts, [&](Index part) {
    body(Share{static_cast<int>(part), boundary(part), boundary(part + 1)});
  });
}

}  // namespace semspace::detail
