#pragma once

#include <algorithm>
#include <concepts>
#include <string_view>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// `parallel_tasks` with the `threads` and `progress` of `options`. The callback runs on this
/// thread, so if there is one the tasks go in rounds.
template <class Options, std::invocable<Index> Body>
void reported_tasks(std::string_view stage, Index tasks, const Options& options, const Body& body) {
  const int threads = thread_count(options.threads);
  const Index round = options.progress ? std::max<Index>(4 * threads, tasks / 50) : tasks;
  for (Index done = 0; done < tasks; done += round) {
    continue_or_throw(options.progress, {stage, done, tasks});
    parallel_tasks(std::min(round, tasks - done), threads, [&](Index task) { body(done + task); });
  }
}

}  // namespace semspace::detail
