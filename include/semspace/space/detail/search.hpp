#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scan.hpp>
#include <semspace/space/query.hpp>

// The one search, under `Embedding` and the lazy views.

namespace semspace::detail {

/// How a search is shared among threads.
struct SearchPlan {
  int threads;
  Index group_size;  ///< Questions that share one pass over the rows.
  int row_parts;     ///< Threads that share the rows of such a pass.

  template <Real Scalar>
  static SearchPlan of(const RowStore<Scalar>& rows, Index questions, bool sieved, int threads) {
    constexpr Index largest_group = 240;  // whose probes stay in the second-level cache
    constexpr Index smallest_group = 24;  // which repays a pass of its own
    const Index pass = rows.size() * (rows.values().cols() + 16) / (sieved ? 48 : 8);
    const int used = threads_for(pass * std::min(questions, Index{1} << 16U), threads);
    if (questions < smallest_group * used) return {used, questions, used};
    const Index rounds = (questions + largest_group * used - 1) / (largest_group * used);
    return {used, (questions + rounds * used - 1) / (rounds * used), 1};
  }
};

/// The n best rows for each of `questions`, with the rows cut into `parts` shares.
template <Real Scalar, Question Q>
std::vector<TopN> search_group(const RowStore<Scalar>& rows, const Sieve* sieve,
                               std::span<const Q> questions, const TopN& empty,
                               const RowFilter& filter, int parts) {
  std::vector<std::vector<TopN>> found(static_cast<std::size_t>(parts));
  const auto scan = [&](Share share) {
    found[static_cast<std::size_t>(share.part)] =
        Scan<Scalar, Q>(rows, questions, empty, filter).run(sieve, share.begin, share.end);
  };
  parallel_shares(rows.size(), parts, scan, strip_rows);
  for (std::size_t part = 1; part < found.size(); ++part) {
    for (std::size_t q = 0; q < questions.size(); ++q) found[0][q].merge(found[part][q]);
  }
  return std::move(found[0]);
}

template <std::invocable<Index> Ask>
auto ask_range(const Ask& ask, Index begin, Index end) {
  std::vector<std::invoke_result_t<Ask, Index>> questions;
  questions.reserve(static_cast<std::size_t>(end - begin));
  for (Index i = begin; i < end; ++i) questions.push_back(ask(i));
  return questions;
}

/// The user's filter by position. For a batch, which threads share, it is evaluated beforehand.
template <LabelType Label>
RowFilter row_filter(const LabelIndex<Label>& labels, const SearchOptions<Label>& options,
                     bool batch) {
  if (!options.filter) return {};
  if (!batch) return [&](Index row) { return options.filter(labels[row]); };
  std::vector<bool> accepted;
  accepted.reserve(static_cast<std::size_t>(labels.size()));
  for (const Label& label : labels) accepted.push_back(options.filter(label));
  return [mask = std::move(accepted)](Index row) { return mask[static_cast<std::size_t>(row)]; };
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
  const TopN empty(n, options.min_score);
  int threads = thread_count(options.threads);
  if (count == 0) return {};
  const Sieve* const sieve = rows.sieve_for(count, threads);
  const RowFilter filter = row_filter(labels, options, count > 1);
  if (filter && count == 1) threads = 1;

  const auto plan = SearchPlan::of(rows, count, sieve != nullptr, threads);
  std::vector<Ranking<Label>> answers(static_cast<std::size_t>(count));
  const auto answer_group = [&](Index first) {
    const auto questions = ask_range(ask, first, std::min(first + plan.group_size, count));
    auto found = search_group<Scalar, Q>(rows, sieve, questions, empty, filter, plan.row_parts);
    for (auto answer = answers.begin() + first; TopN & best : found) {
      *answer++ = std::move(best).ranked(labels);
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

/// The exact score of every row.
template <Real Scalar, Question Q>
Eigen::VectorXd all_scores(const RowStore<Scalar>& rows, const Q& question, int threads) {
  Eigen::VectorXd scores(rows.size());
  parallel_shares(rows.size(), SearchPlan::of(rows, 1, false, threads).threads, [&](Share share) {
    for_each_score(rows, question, share.begin, share.end,
                   [&](Index row, double score) { scores[row] = score; });
  });
  return scores;
}

/// The exact scores of every row for each of the questions `ask(0)` to `ask(count - 1)`.
template <Real Scalar, std::invocable<Index> Ask>
DenseValues<Scalar> score_table(const RowStore<Scalar>& rows, Index count, const Ask& ask,
                                int threads) {
  constexpr Index band = 32;  // questions that a strip of rows serves while it is in the cache
  auto table = uninitialized_values<Scalar>(count, rows.size());
  const int used = SearchPlan::of(rows, count, false, threads).threads;
  parallel_tasks((count + band - 1) / band, used, [&](Index task) {
    const auto questions = ask_range(ask, task * band, std::min((task + 1) * band, count));
    for (Index first = 0; first < rows.size(); first += strip_rows) {
      const Index last = std::min(first + strip_rows, rows.size());
      for (Index i = task * band; const auto& question : questions) {
        for_each_score(rows, question, first, last, [&](Index row, double score) {
          table(i, row) = static_cast<Scalar>(score);
        });
        ++i;
      }
    }
  });
  return table;
}

}  // namespace semspace::detail
