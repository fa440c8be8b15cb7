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

TEST_CASE("An exception on a thread reaches the caller") {
  const auto fail = [](ss::Index task) {
    if (task == 57) throw ss::Stopped("at 57");
  };
  CHECK_THROWS_AS(ss::detail::parallel_tasks(100, 3, fail), ss::Stopped);
}

TEST_CASE("Small work gets one thread") {
  CHECK(ss::detail::threads_for(100, 8) == 1);
  CHECK(ss::detail::threads_for(100'000'000, 8) == 8);
  CHECK_THROWS_WITH(ss::detail::thread_count(-2), mentions("threads"));
}
