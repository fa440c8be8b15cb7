#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/poincare/detail/active_set.hpp>
#include <semspace/poincare/detail/fit.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/evaluation.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

template <LabelType Label>
Start fixed_start(const PoincareEmbedding<Label>& ball, Index row) {
  Start start{.point = ball.values().row(row).data(), .fixed = true};
  if (!ball.thresholds().empty()) start.threshold = ball.thresholds()[row];
  return start;
}

/// For each node of `after`: its old point, fixed, if its ancestors are the same but for removed
/// ones.
template <LabelType Label>
std::vector<Start> unchanged_starts(const PoincareEmbedding<Label>& ball,
                                    const Hierarchy<Label>& before, const Hierarchy<Label>& after) {
  constexpr Node removed = -1;
  std::vector<Node> now_at;
  now_at.reserve(before.size());
  for (const Label& label : before.labels()) {
    now_at.push_back(static_cast<Node>(after.labels().find(label).value_or(removed)));
  }

  const bool same_order = ball.labels().shares_with(before.labels());
  std::vector<Start> starts(after.size());
  std::vector<Node> ancestors;
  for (Node node = 0; node < before.size(); ++node) {
    if (now_at[node] == removed) continue;
    const Index row = same_order ? node : ball.labels().position(before.labels()[node]);
    ancestors.clear();
    for (const Node ancestor : before.closure().lists()[node]) {
      if (now_at[ancestor] != removed) ancestors.push_back(now_at[ancestor]);
    }
    std::ranges::sort(ancestors);
    if (std::ranges::equal(ancestors, after.closure().lists()[now_at[node]])) {
      starts[now_at[node]] = fixed_start(ball, row);
    }
  }
  return starts;
}

/// A ball with how well it ranks each node's ancestors.
template <LabelType Label>
struct RankedBall {
  RankedBall(PoincareEmbedding<Label> trained, const Adjacency& closure, int threads)
      : ball(std::move(trained)),
        results(rank_each(panel_of(ball.values()), closure, closure, threads)),
        scores(summarize(results, closure.arcs())) {}

  [[nodiscard]] bool reaches(const RankScores& goal) const {
    return scores.mean_rank <= goal.mean_rank &&
           scores.mean_average_precision >= goal.mean_average_precision;
  }

  /// Its points, all fixed but those of the misranked nodes and their ancestors.
  [[nodiscard]] std::vector<Start> misranked_freed(const Adjacency& closure) const {
    std::vector<Start> starts(ball.size());
    for (Node node = 0; node < ball.size(); ++node) starts[node] = fixed_start(ball, node);
    for (Node node = 0; node < ball.size(); ++node) {
      if (results[node].rank_sum == std::ssize(closure[node])) continue;
      starts[node].fixed = false;
      for (const Node ancestor : closure[node]) starts[ancestor].fixed = false;
    }
    return starts;
  }

  PoincareEmbedding<Label> ball;
  std::vector<PairRanker::Result> results;
  RankScores scores;
};

/// As `update_poincare`: ever more points move, until the scores are good or no worse than before.
template <LabelType Label>
PoincareEmbedding<Label> update_ball(const PoincareEmbedding<Label>& ball,
                                     const Hierarchy<Label>& before, const Hierarchy<Label>& after,
                                     PoincareOptions options) {
  bool stopped = false;
  if (options.progress) {
    options.progress = [&stopped,
                        callback = std::move(options.progress)](const Progress& progress) {
      stopped = !callback(progress);
      return !stopped;
    };
  }
  const Adjacency& closure = after.closure().lists();
  std::vector<Start> starts = unchanged_starts(ball, before, after);
  auto local = fit_ball(after.closure(), starts, options);
  const bool all_new = std::ranges::none_of(starts, &Start::fixed);
  if (options.keep_points || stopped || all_new || closure.arcs() == 0) return local;

  RankScores goal{.mean_rank = 1.5, .mean_average_precision = 0.99};
  RankedBall<Label> best(std::move(local), closure, options.threads);
  if (!best.reaches(goal) && before.closure().size() > 0) {
    const auto old = evaluate_reconstruction(ball, before, options.threads);
    goal.mean_rank = std::max(goal.mean_rank, old.mean_rank);
    goal.mean_average_precision = std::min(goal.mean_average_precision, old.mean_average_precision);
  }
  for (const bool move_all : {false, true}) {
    if (stopped || best.reaches(goal)) break;
    starts = best.misranked_freed(closure);
    for (Start& start : starts) start.fixed = start.fixed && !move_all;
    RankedBall<Label> next(fit_ball(after.closure(), starts, options), closure, options.threads);
    if (!best.reaches(next.scores)) best = std::move(next);
  }
  return std::move(best.ball);
}

}  // namespace semspace::detail
