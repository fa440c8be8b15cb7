#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_filter.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scan.hpp>
#include <semspace/space/query.hpp>

// The one search, under `Embedding` and the lazy views.

namespace semspace::detail {

/// How a search is shared among threads.
struct ScanPlan {
  int threads;
  Index group_size;  ///< Questions that share one pass over the rows.
  int row_parts;     ///< Threads that share the rows of such a pass.

  /// `pass` is the cost of one question's pass over the rows, and n the length of its answer.
  static ScanPlan of(Index pass, Index n, Index questions, int threads) {
    constexpr Index largest_group = 240;  // whose probes stay in the second-level cache
    constexpr Index smallest_group = 24;  // which repays a pass of its own
    const Index counted = std::min(questions, Index{1} << 16U);
    const int for_rows = threads_for(pass * counted, threads);
    if (questions < smallest_group * for_rows) return {for_rows, questions, for_rows};
    // Threads that take whole questions also share the making of them and of their answers.
    const int used = static_cast<int>(std::min<Index>(
        threads_for((pass + 200 + 20 * n) * counted, threads), questions / smallest_group));
    const Index rounds = (questions + largest_group * used - 1) / (largest_group * used);
    return {used, (questions + rounds * used - 1) / (rounds * used), 1};
  }
};

/// The n best rows for each of `questions`, with the rows cut into `parts` shares.
template <Real Scalar, Question Q>
std::vector<TopN> search_group(const ScanTask<Scalar>& task, std::span<const Q> questions,
                               int parts) {
  const Index size = task.rows->size();
  if (task.filter.is_lazy()) return Scan<Scalar, Q>(task, questions).run(0, size, parts);
  std::vector<std::vector<TopN>> found(static_cast<std::size_t>(parts));
  const auto scan = [&](Share share) {
    found[static_cast<std::size_t>(share.part)] =
        Scan<Scalar, Q>(task, questions).run(share.begin, share.end);
  };
  parallel_shares(size, parts, scan, strip_rows);
  for (std::size_t part = 1; part < found.size(); ++part) {
    for (std::size_t q = 0; q < questions.size(); ++q) found[0][q].merge(found[part][q]);
  }
  return std::move(found[0]);
}

/// The n best labels for each of the questions `ask(0)` to `ask(count - 1)`, which are made a
/// group at a time. The answers are those of scoring every row exactly.
template <LabelType Label, Real Scalar, std::invocable<Index> Ask>
  requires Question<std::invoke_result_t<Ask, Index>>
std::vector<Ranking<Label>> search_each(const LabelIndex<Label>& labels,
                                        const RowStore<Scalar>& rows, Index count, const Ask& ask,
                                        Index n, const SearchOptions<Label>& options) {
  using Q = std::invoke_result_t<Ask, Index>;
  if (std::isnan(options.min_score)) throw InvalidArgument("min_score is not a number");
  require_at_least("the number of results", n, 0);
  const int threads = thread_count(options.threads);
  if (count == 0) return {};
  n = std::min(n, rows.size());
  // For a large share of the rows, scoring and sorting them all is faster than choosing.
  const bool sort_all = n > rows.size() / 4 && options.min_score == -unlimited;
  const ScanTask<Scalar> task{&rows, sort_all ? nullptr : rows.sieve_for(count, threads),
                              StripFilter(labels, options.filter, count > 1),
                              sort_all ? rows.size() + 1 : n, options.min_score};

  const auto plan = ScanPlan::of(rows.pass_cost(task.sieve != nullptr), n, count, threads);
  std::vector<Ranking<Label>> answers(static_cast<std::size_t>(count));
  const auto answer_group = [&](Index first) {
    const Index last = std::min(first + plan.group_size, count);
    std::vector<Q> questions;
    questions.reserve(static_cast<std::size_t>(last - first));
    for (Index i = first; i < last; ++i) questions.push_back(ask(i));
    if (n == 0) return;
    auto found = search_group<Scalar, Q>(task, questions, plan.row_parts);
    for (auto answer = answers.begin() + first; TopN & best : found) {
      const Ranking<Index> ranked = std::move(best).ranked();
      const auto top = std::span(ranked).first(std::min<std::size_t>(n, ranked.size()));
      answer->reserve(top.size());
      for (const auto& [row, score] : top) answer->emplace_back(labels[row], score);
      ++answer;
    }
  };
  // The callback runs on this thread, so it needs the others to pause after a group each.
  const Index round = options.progress ? plan.group_size * plan.threads : count;
  for (Index done = 0; done < count;) {
    const Index size = std::min(round, count - done);
    parallel_tasks((size + plan.group_size - 1) / plan.group_size, plan.threads,
                   [&](Index group) { answer_group(done + group * plan.group_size); });
    done += size;
    continue_or_throw(options.progress, {.stage = "search", .done = done, .total = count});
  }
  return answers;
}

/// The n best labels for one question.
template <LabelType Label, Real Scalar, Question Q>
Ranking<Label> search(const LabelIndex<Label>& labels, const RowStore<Scalar>& rows,
                      const Q& question, Index n, const SearchOptions<Label>& options) {
  const auto ask = [&](Index) { return question; };
  return std::move(search_each(labels, rows, 1, ask, n, options).front());
}

}  // namespace semspace::detail
