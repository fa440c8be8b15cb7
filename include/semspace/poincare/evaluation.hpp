#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/poincare/detail/point_tree.hpp>
#include <semspace/poincare/embedding.hpp>

namespace semspace {

/// How well distances single out pairs. The rank of (u, v) is 1 plus the number of nodes,
/// unrelated to u and other than u, that are at least as near to u as v is. Ties count against.
struct RankScores {
  double mean_rank = 0;               ///< Over pairs; 1 is perfect.
  double mean_average_precision = 0;  ///< Over nodes that have a pair; 1 is perfect.
  Index pairs = 0;
  Index nodes = 0;
};

namespace detail {

/// Ranks the targets of a few neighbouring nodes at a time. One for each thread.
class PairRanker {
 public:
  struct Result {
    Index rank_sum = 0;
    double average_precision = 0;
  };

  explicit PairRanker(const PointTree& tree) : tree_(tree), roles_(tree.order().size()) {}

  /// Sets `results[node]` for each of at most `RangeQuery::most_at_once` nodes.
  void rank(std::span<const Node> nodes, const Adjacency& targets, const Adjacency& ignored,
            std::span<Result> results) {
    Index count = 0;
    for (const Node node : nodes) {
      if (!targets[node].empty()) tree_.prepare(queries_[count++], node, targets[node]);
    }
    if (count > 0) tree_.search(std::span(queries_).first(count));
    for (Index i = 0; const Node node : nodes) {
      if (targets[node].empty()) continue;
      mark(ignored[node], Role::ignored);
      mark({&node, 1}, Role::ignored);
      mark(targets[node], Role::target);
      results[node] = rank_among(queries_[i++].hits);
      for (const auto marked : {ignored[node], std::span(&node, 1), targets[node]}) {
        mark(marked, Role::unrelated);
      }
    }
  }

 private:
  enum class Role : std::uint8_t { unrelated, target, ignored };

  void mark(std::span<const Node> nodes, Role role) {
    for (const Node node : nodes) roles_[tree_.place_of(node)] = role;
  }

  Result rank_among(std::span<const RangeHit> hits) {
    keys_.clear();
    for (const auto& hit : hits) {
      if (roles_[hit.place] == Role::target) keys_.push_back(hit.key);
    }
    std::ranges::sort(keys_);
    just_before_.assign(keys_.size() + 1, 0);
    for (const auto& hit : hits) {
      if (roles_[hit.place] != Role::unrelated) continue;
      ++just_before_[std::ranges::lower_bound(keys_, hit.key) - keys_.begin()];
    }

    Result result;
    Index unrelated = 0;
    for (Index found = 1; found <= std::ssize(keys_); ++found) {
      unrelated += just_before_[found - 1];
      result.rank_sum += 1 + unrelated;
      result.average_precision +=
          static_cast<double>(found) / static_cast<double>(found + unrelated);
    }
    result.average_precision /= static_cast<double>(keys_.size());
    return result;
  }

  const PointTree& tree_;
  std::vector<Role> roles_;  // By place in the tree.
  std::array<RangeQuery, RangeQuery::most_at_once> queries_;
  std::vector<double> keys_;        // Of the targets, in ascending order.
  std::vector<Index> just_before_;  // The unrelated nodes between each target and the one before.
};

template <LabelType Label>
DenseValues<double> rows_of_labels(const PoincareEmbedding<Label>& ball,
                                   const LabelIndex<Label>& labels) {
  auto points = uninitialized_values<double>(labels.size(), ball.dimensions());
  for (Index i = 0; const Index row : ball.labels().positions(labels)) {
    points.row(i++) = ball.values().row(row);
  }
  return points;
}

/// Ranks each node's `targets`, with the pairs of `ignored` counting neither for nor against.
template <class = void>
std::vector<PairRanker::Result> rank_each(Panel<const double> points, const Adjacency& targets,
                                          const Adjacency& ignored, int threads) {
  const PointTree tree(points);
  // Threads take runs of neighbours, which read the same parts of the tree.
  constexpr Index run = RangeQuery::most_at_once;
  const int parts = threads_for(points.rows * 500, threads);
  std::vector<PairRanker::Result> results(points.rows);
  std::atomic<Index> next = 0;
  parallel_tasks(parts, parts, [&](Index) {
    PairRanker ranker(tree);
    for (Index first = next.fetch_add(run); first < points.rows; first = next.fetch_add(run)) {
      const auto nodes = tree.order().subspan(first, std::min(run, points.rows - first));
      ranker.rank(nodes, targets, ignored, results);
    }
  });
  return results;
}

inline RankScores summarize(std::span<const PairRanker::Result> results, Index pairs) {
  RankScores scores{.pairs = pairs};
  for (const auto& [rank_sum, average_precision] : results) {
    scores.nodes += rank_sum > 0 ? 1 : 0;
    scores.mean_rank += static_cast<double>(rank_sum);
    scores.mean_average_precision += average_precision;
  }
  scores.mean_rank /= static_cast<double>(scores.pairs);
  scores.mean_average_precision /= static_cast<double>(scores.nodes);
  return scores;
}

/// The scores of pairs of positions in `labels`.
template <LabelType Label>
RankScores rank_pairs(const PoincareEmbedding<Label>& ball, const LabelIndex<Label>& labels,
                      const Adjacency& targets, const Adjacency& ignored, int threads) {
  if (targets.arcs() == 0) throw InvalidArgument("there are no pairs to evaluate");
  const auto scores_of = [&](const DenseValues<double>& points) {
    return summarize(rank_each(panel_of(points), targets, ignored, threads), targets.arcs());
  };
  if (ball.labels().shares_with(labels)) return scores_of(ball.values());
  return scores_of(rows_of_labels(ball, labels));
}

}  // namespace detail

/// Ranks every pair among all the nodes of `pairs`, exactly. Other points of `ball` take no part.
/// The cost is O(nodes² dimensions) at worst, and far less for a good embedding.
/// Throws `UnknownLabel` if `ball` lacks a node, and `InvalidArgument` if there are no pairs.
template <LabelType Label>
RankScores evaluate_reconstruction(const PoincareEmbedding<Label>& ball,
                                   const RelatedPairs<Label>& pairs, int threads = 0) {
  return detail::rank_pairs(ball, pairs.labels(), pairs.lists(), pairs.lists(), threads);
}

/// Ranks each node's ancestors.
template <LabelType Label>
RankScores evaluate_reconstruction(const PoincareEmbedding<Label>& ball,
                                   const Hierarchy<Label>& hierarchy, int threads = 0) {
  return evaluate_reconstruction(ball, hierarchy.closure(), threads);
}

}  // namespace semspace
