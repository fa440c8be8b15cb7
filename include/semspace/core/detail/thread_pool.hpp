#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <concepts>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include <pthread.h>
#include <sched.h>

#if __has_include(<Eigen/ThreadPool>)
#include <Eigen/ThreadPool>
#else
#include <unsupported/Eigen/CXX11/ThreadPool>
#endif

static_assert(EIGEN_VERSION_AT_LEAST(3, 4, 0), "semspace needs Eigen 3.4 or later");

namespace semspace::detail {

/// The cores that this process may run on.
inline int core_count() noexcept {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

/// Every core, or OMP_NUM_THREADS, by which job schedulers limit all numerical libraries.
inline int default_thread_count() noexcept {
  static const int count = [] {
    const char* setting = std::getenv("OMP_NUM_THREADS");
    const long limit = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    return limit > 0 ? static_cast<int>(std::min<long>(limit, 4'096)) : core_count();
  }();
  return count;
}

/// Polls `done` for about as long as it takes to put a thread to sleep and wake it again.
template <std::predicate Done>
void spin_until(const Done& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!done() && std::chrono::steady_clock::now() < deadline) {
  }
}

/// The process's worker threads: Eigen's pool, started at its first use.
class ThreadPool {
 public:
  /// A worker runs `job` when one is free, which may be late or never.
  static void schedule(std::function<void()> job) {
    ThreadPool& pool = *current();
    std::call_once(pool.started_, [&] {
      const int workers = std::max({core_count(), default_thread_count(), 2}) - 1;
      pool.workers_.emplace(workers, Environment{&pool.queued_});
    });
    ++pool.queued_;
    pool.workers_->Schedule(std::move(job));
  }

 private:
  // How Eigen's pool makes threads and runs jobs.
  // NOLINTBEGIN(readability-identifier-naming): the names are Eigen's
  struct Environment {
    using Task = Eigen::StlThreadEnvironment::Task;
    using EnvThread = Eigen::StlThreadEnvironment::EnvThread;

    std::atomic<int>* queued;

    static EnvThread* CreateThread(std::function<void()> work) {
      try {
        return new EnvThread(std::move(work));
      } catch (const std::system_error&) {
        return nullptr;  // the process may have no more threads, so callers do more themselves
      }
    }

    static Task CreateTask(std::function<void()> job) { return {std::move(job)}; }

    // Solvers and trainers run short loops in quick succession, which a sleeping worker would miss.
    void ExecuteTask(const Task& task) const {
      --*queued;
      task.f();
      spin_until([this] { return queued->load(std::memory_order_relaxed) > 0; });
    }
  };
  // NOLINTEND(readability-identifier-naming)

  // A pool is never destroyed, so that it serves static destructors too. `fork` copies no threads,
  // so a child process starts a pool of its own.
  static ThreadPool*& current() {
    static ThreadPool* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { current() = new ThreadPool(current()); });
      return new ThreadPool(nullptr);
    }();
    return pool;
  }

  explicit ThreadPool(const ThreadPool* parent) : parent_(parent) {}

  [[maybe_unused]] const ThreadPool* parent_;  // so that leak checkers still find it
  std::once_flag started_;
  std::atomic<int> queued_ = 0;
  std::optional<Eigen::ThreadPoolTempl<Environment>> workers_;
};

}  // namespace semspace::detail
