#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <semspace/core/detail/parallel.hpp>

#include "support/test.hpp"

TEST_CASE("Threaded loops visit everything once") {
  for (const int threads : {1, 2, 5}) {
    for (const ss::Index count : {0, 1, 3, 1000}) {
      std::vector<int> visits(count);
      ss::detail::parallel_tasks(count, threads, [&](ss::Index task) { ++visits[task]; });
      const auto visit = [&](ss::detail::Share share) {
        for (ss::Index i = share.begin; i < share.end; ++i) ++visits[i];
      };
      ss::detail::parallel_shares(count, threads, visit);
      ss::detail::parallel_shares(count, threads, visit, 16);
      CHECK(visits == std::vector<int>(count, 3));
    }
  }
}

TEST_CASE("Of several exceptions on threads, the earliest task's reaches the caller") {
  const auto fail = [](ss::Index task) {
    if (task == 57) std::this_thread::yield();
    if (task >= 57) throw ss::Stopped(std::to_string(task));
  };
  for (int round = 0; round < 100; ++round) {
    CHECK_THROWS_WITH(ss::detail::parallel_tasks(100, 3, fail), "57");
  }
}

TEST_CASE("Threaded loops nest") {
  std::atomic<int> visits = 0;
  ss::detail::parallel_tasks(
      20, 4, [&](ss::Index) { ss::detail::parallel_tasks(50, 4, [&](ss::Index) { ++visits; }); });
  CHECK(visits == 1'000);
}

TEST_CASE("A loop does not wait for worker threads that are busy elsewhere") {
  const auto released = std::make_shared<std::atomic<bool>>(false);
  const int workers = std::max(ss::detail::core_count(), ss::detail::default_thread_count());
  for (int i = 0; i < workers; ++i) {
    ss::detail::ThreadPool::schedule([released] { released->wait(false); });
  }
  std::atomic<int> visits = 0;
  ss::detail::parallel_tasks(10, 4, [&](ss::Index) { ++visits; });
  *released = true;
  released->notify_all();
  CHECK(visits == 10);
}

TEST_CASE("Small work gets one thread") {
  CHECK(ss::detail::threads_for(100, 8) == 1);
  CHECK(ss::detail::threads_for(100'000'000, 8) == 8);
  CHECK_THROWS_WITH(ss::detail::thread_count(-2), mentions("threads"));
}
