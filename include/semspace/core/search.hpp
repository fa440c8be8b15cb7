#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// The last argument of every search. The limits apply before the top n are chosen, so n labels
/// come back if n qualify.
template <LabelType Label = std::string>
struct SearchOptions {
  /// Only labels that it accepts are returned. It is called on the calling thread alone, at most
  /// once for each label.
  std::function<bool(const Label&)> filter{};

  /// Lower scores are left out.
  double min_score = -std::numeric_limits<double>::infinity();

  /// Higher scores are left out. Where scores are distances, this is the radius of the search.
  double max_score = std::numeric_limits<double>::infinity();

  /// 0 is every core. The answer does not depend on it.
  int threads = 0;

  /// Counts the queries of a batch. Stopping throws `Stopped`.
  ProgressCallback progress{};
};

namespace detail {

/// A search's filter by position, which remembers its answers.
class RowFilter {
 public:
  /// Both arguments must outlive it.
  template <LabelType Label>
  RowFilter(const LabelIndex<Label>& labels, const std::function<bool(const Label&)>& filter) {
    if (!filter) return;
    filter_ = [&labels, &filter](Index row) { return filter(labels[row]); };
    answers_.resize(static_cast<std::size_t>(labels.size()), Answer::unknown);
  }

  [[nodiscard]] bool accepts(Index row) {
    if (answers_.empty()) return true;
    if (answers_[row] == Answer::unknown) answers_[row] = filter_(row) ? Answer::yes : Answer::no;
    return answers_[row] == Answer::yes;
  }

  /// Calls the filter on every row, after which `accepts` is safe from many threads.
  void evaluate_all() {
    for (Index row = 0; row < std::ssize(answers_); ++row) static_cast<void>(accepts(row));
  }

 private:
  enum class Answer : std::uint8_t { unknown, no, yes };

  std::function<bool(Index)> filter_;
  std::vector<Answer> answers_;
};

/// A `TopN` that keeps only what a search's options allow.
class Collector {
 public:
  Collector(Index n, double min_score, double max_score, RowFilter& filter)
      : top_(n, min_score), min_score_(min_score), max_score_(max_score), filter_(&filter) {}

  /// No lower score can enter any more.
  [[nodiscard]] double threshold() const noexcept { return top_.threshold(); }

  /// Whether a row that lies after all those offered so far, and so loses ties, needs a higher
  /// score than this to enter.
  [[nodiscard]] bool rules_out(double score) const noexcept {
    return score < threshold() || (score == threshold() && score > min_score_);
  }

  /// Whether the filter accepts a row. Worth asking only before a costly score.
  [[nodiscard]] bool accepts(Index row) const { return filter_->accepts(row); }

  void offer(Index row, double score) {
    if (score >= threshold() && score <= max_score_ && accepts(row)) top_.offer(row, score);
  }

  [[nodiscard]] TopN& top() noexcept { return top_; }

 private:
  TopN top_;
  double min_score_;
  double max_score_;
  RowFilter* filter_;
};

/// The size and kind of a search.
struct SearchTask {
  Index queries = 1;
  Index cost = 0;             ///< Roughly the nanoseconds that one query takes on all rows.
  Index row_grain = 1;        ///< A share of the rows begins at a multiple of this.
  bool lowest_first = false;  ///< For distances: the scan offers each score negated.
};

/// How a search is shared among threads: a few queries split the rows, and many split into groups.
struct SearchPlan {
  int threads;
  int row_shares;
  Index group_size;  ///< Queries that share one pass over the rows.

  static SearchPlan of(const SearchTask& task, Index rows, Index n, int requested_threads) {
    constexpr Index largest_group = 240;  // whose vectors stay in the second-level cache
    constexpr Index smallest_group = 24;  // which repays a pass of its own
    const Index work = (task.cost + 200 + 20 * n) * std::min(task.queries, Index{1} << 16U);
    const int threads = threads_for(work, requested_threads);
    if (task.queries < smallest_group * threads && rows / threads >= task.row_grain) {
      return {threads, threads, task.queries};
    }
    const Index groups = ((task.queries - 1) / (largest_group * threads) + 1) * threads;
    return {threads, 1, (task.queries + groups - 1) / groups};
  }
};

/// `scan(first_query, rows, collectors)` offers `collectors[i]` the score that query
/// `first_query + i` gives each of `rows`. It may skip rows that are below the collector's
/// threshold. Many threads call it at once, and `rows` may be empty.
template <class Scan>
concept RowScan = std::invocable<const Scan&, Index, Share, std::span<Collector>>;

/// The n best labels for each query of a batch. Throws `InvalidArgument` on a bad n or option.
template <LabelType Label, RowScan Scan>
std::vector<Ranking<Label>> search_each(const LabelIndex<Label>& labels, const SearchTask& task,
                                        Index n, const SearchOptions<Label>& options,
                                        const Scan& scan) {
  if (std::isnan(options.min_score)) throw InvalidArgument("min_score is not a number");
  if (std::isnan(options.max_score)) throw InvalidArgument("max_score is not a number");
  require_at_least("the number of results", n, 0);
  require_at_least("threads", options.threads, 0);
  n = std::min(n, labels.size());

  // A single query filters only its few candidates, which keeps it on the calling thread.
  const int threads = options.filter && task.queries == 1 ? 1 : options.threads;
  const auto plan = SearchPlan::of(task, labels.size(), n, threads);
  RowFilter filter(labels, options.filter);
  if (plan.threads > 1) filter.evaluate_all();
  const Collector empty = task.lowest_first
                              ? Collector(n, -options.max_score, -options.min_score, filter)
                              : Collector(n, options.min_score, options.max_score, filter);

  std::vector<Ranking<Label>> answers(static_cast<std::size_t>(task.queries));
  const auto answer_group = [&](Index first) {
    const Index count = std::min(plan.group_size, task.queries - first);
    std::vector<std::vector<Collector>> found(static_cast<std::size_t>(plan.row_shares));
    const auto scan_share = [&](Share rows) {
      found[rows.part].assign(static_cast<std::size_t>(count), empty);
      scan(first, rows, std::span(found[rows.part]));
    };
    parallel_shares(labels.size(), plan.row_shares, scan_share, task.row_grain);
    for (Index i = 0; i < count; ++i) {
      TopN& best = found[0][i].top();
      for (int part = 1; part < plan.row_shares; ++part) best.merge(found[part][i].top());
      answers[first + i] = std::move(best).ranked(labels);
      if (!task.lowest_first) continue;
      for (auto& entry : answers[first + i]) entry.score = 0 - entry.score;
    }
  };

  // The callback runs on this thread, so it needs the others to pause after a group each.
  const Index round = options.progress ? plan.group_size * plan.threads : task.queries;
  for (Index done = 0; done < task.queries;) {
    const Index size = std::min(round, task.queries - done);
    parallel_tasks((size + plan.group_size - 1) / plan.group_size, plan.threads,
                   [&](Index group) { answer_group(done + group * plan.group_size); });
    done += size;
    continue_or_throw(options.progress, {.stage = "search", .done = done, .total = task.queries});
  }
  return answers;
}

}  // namespace detail
}  // namespace semspace
