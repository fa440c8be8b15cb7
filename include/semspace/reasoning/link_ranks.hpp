#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/network/network.hpp>
#include <semspace/reasoning/detail/reported_tasks.hpp>
#include <semspace/reasoning/link_predictor.hpp>
#include <semspace/reasoning/options.hpp>

namespace semspace {

struct LinkRanks {
  double mean_reciprocal_rank = 0;

  /// Two for each test edge, in ascending order, from 1. Tied candidates share their mean rank.
  std::vector<double> ranks{};

  /// Test edges with a concept or a relation that the model lacks. Their ranks are infinite.
  Index unknown = 0;

  /// The share of the ranks that are n or better.
  [[nodiscard]] double hits(Index n) const {
    const auto count = std::ranges::upper_bound(ranks, static_cast<double>(n)) - ranks.begin();
    return ranks.empty() ? 0 : static_cast<double>(count) / static_cast<double>(ranks.size());
  }
};

namespace detail {

/// The true edges of `other`, by the positions of `known`. Adds those that it lacks to `unknown`.
template <Real Scalar>
RoleGraph<Scalar> true_edges_within(const Network& known, const Network& other, Index& unknown) {
  std::vector<Network::Edge> edges;
  for (const Network::Edge& edge : distinct_edges<Scalar>(other)) {
    if (edge.weight <= 0) continue;
    const Assertion named = other.named(edge);
    const auto source = known.concepts().find(named.source);
    const auto relation = known.relations().find(named.relation);
    const auto target = known.concepts().find(named.target);
    if (source && relation && target) {
      edges.push_back(
          {static_cast<int>(*source), static_cast<int>(*relation), static_cast<int>(*target)});
    } else {
      ++unknown;
    }
  }
  return {known.concepts().size(), known.relations().size(), edges};
}

/// Appends the rank of each of `answers` among the candidates that are in none of the `true_sets`.
template <Real Scalar>
void add_filtered_ranks(Eigen::VectorX<Scalar> scores, std::span<const int> answers,
                        std::span<const SparseRow<Scalar>> true_sets, std::vector<double>& ranks) {
  const Eigen::VectorX<Scalar> wanted = scores(answers);
  for (const SparseRow<Scalar>& set : true_sets) {
    for (const auto [node, strength] : set) {
      if (strength > 0) scores[node] = -std::numeric_limits<Scalar>::infinity();
    }
  }
  for (const Scalar score : wanted) {
    const Index above = (scores.array() > score).count();
    const Index not_below = (scores.array() >= score).count();
    ranks.push_back(1 + static_cast<double>(above + not_below) / 2);
  }
}

}  // namespace detail

/// The filtered ranks of Bordes et al. (2013). For each distinct positive edge of `test`, its
/// target is ranked among all concepts for (source, relation, ?), and its source for (?, relation,
/// target). Other answers that are true in the model's network, in `test` or in `also_true`, such
/// as a validation split, are left out.
///
/// At most two queries for each edge. Throws `InvalidArgument` if `test` has no positive edge.
template <Real Scalar>
LinkRanks evaluate_links(const LinkPredictor<Scalar>& predictor, const Network& test,
                         const Network& also_true = {}, const HeldOutOptions& options = {}) {
  const auto& model = predictor.model();
  LinkRanks result;
  Index ignored = 0;
  const auto wanted = detail::true_edges_within<Scalar>(model.network, test, result.unknown);
  const auto others = detail::true_edges_within<Scalar>(model.network, also_true, ignored);
  const auto queries = detail::queries_of(wanted);
  const auto batches = detail::batches_of(queries);
  std::vector<std::vector<double>> ranks(batches.size());
  detail::reported_tasks("ranking", std::ssize(batches), options, [&](Index task) {
    auto scorer = model.scorer(batches[task]);
    for (Index i = 0; const detail::LinkQuery& query : batches[task]) {
      const std::array true_sets{wanted.answers(query), others.answers(query),
                                 model.evidence.graph->answers(query)};
      detail::add_filtered_ranks<Scalar>(scorer.scores(i++), true_sets[0].cols, true_sets,
                                         ranks[task]);
    }
  });

  result.ranks.assign(2 * result.unknown, std::numeric_limits<double>::infinity());
  for (const auto& some : ranks) result.ranks.insert(result.ranks.end(), some.begin(), some.end());
  if (result.ranks.empty()) throw InvalidArgument("no test edge has a positive weight");
  std::ranges::sort(result.ranks);
  for (const double rank : result.ranks) result.mean_reciprocal_rank += 1 / rank;
  result.mean_reciprocal_rank /= static_cast<double>(result.ranks.size());
  return result;
}

}  // namespace semspace
