#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/feature_ridge.hpp>
#include <semspace/reasoning/detail/feature_rules.hpp>
#include <semspace/reasoning/detail/link_signals.hpp>
#include <semspace/reasoning/detail/path_rules.hpp>
#include <semspace/reasoning/detail/ridge.hpp>
#include <semspace/reasoning/detail/role_graph.hpp>

namespace semspace::detail {

/// All that the signals are read from.
template <Real Scalar>
struct LinkEvidence {
  std::shared_ptr<const RoleGraph<Scalar>> graph;
  FeatureRidge<Scalar> features;
  Ridge<Scalar> types;  ///< Predicts each role of a concept from its other roles.
  PathFinder<Scalar> paths;
  std::vector<PathRule> rules;
};

/// Calls `visit(signal, value)` for what one path says about its ends.
template <std::invocable<Signal::Kind, double> Visit>
void path_signals(const Path& path, const PathRule& rule, const Visit& visit) {
  if (path.length == 1) {
    visit(Signal::edge_for, rule.odds);
    visit(Signal::edge_against, 1 / (rule.odds + 1 / rule.paths));
    return;
  }
  visit(path.length == 2 ? Signal::paths_of_two : Signal::paths_of_three,
        rule.odds * path.weight / rule.mean_weight);
}

/// What a stated edge adds to its own score, for each unit of strength. No held-out edge can tell.
inline constexpr int stated_weight = 10;

/// The signals and scores of every candidate, for a batch of queries with one role. A triple has
/// the same signals from either end. One object serves one thread.
template <Real Scalar>
class LinkScorer {
 public:
  using Scores = Eigen::VectorX<Scalar>;

  /// `evidence` and `queries` must outlive it.
  LinkScorer(const LinkEvidence<Scalar>& evidence, const CurveWeights<Scalar>& weights,
             Scalar offset, std::span<const LinkQuery> queries)
      : evidence_(&evidence),
        weights_(weights),
        queries_(queries),
        own_end_(queries[0].role % 2),
        fitted_(evidence.features.fit(queries)),
        feature_rules_(*evidence.graph),
        signals_(DenseValues<Scalar>::Zero(Signal::count, evidence.graph->node_count())),
        priors_(DenseValues<Scalar>::Zero(2, signals_.cols())) {
    for (const int end : {0, 1}) set_priors(end, forward_role(relation_of(queries[0].role)) + end);
    priors_.row(0).array() += offset;
  }

  /// The score of each candidate for query `i` of the batch.
  [[nodiscard]] Scores scores(Index i) {
    query_ = queries_[i];
    set_pair_signals(i);
    Scores result = priors_.row(1 - own_end_).array() + priors_(own_end_, query_.node);
    for (int signal = 0; signal < Signal::first_prior; ++signal) {
      add_curve(weights_, signal, signals_.row(signal).data(), result.size(), result.data());
    }
    for (const auto [known, strength] : evidence_->graph->answers(query_)) {
      result[known] += stated_weight * strength;
    }
    return result;
  }

  [[nodiscard]] const CurveWeights<Scalar>& weights() const noexcept { return weights_; }

  /// For the query that was scored last.
  [[nodiscard]] Scalar signal(int kind, int candidate) const {
    const bool is_own = kind >= Signal::first_prior && (kind - Signal::first_prior) % 2 == own_end_;
    return signals_(kind, is_own ? query_.node : candidate);
  }

 private:
  /// The signals of every concept as the source (end 0) or as the target (end 1).
  void set_priors(int end, int role) {
    const RoleGraph<Scalar>& graph = *evidence_->graph;
    Eigen::VectorX<Scalar> predictors = evidence_->types.fit(unit_row<Scalar>(role));
    predictors /= 1 - evidence_->types.row_leverage(role);
    predictors[role] = 0;
    for (int group = 0; group < graph.group_count(); ++group) {
      if (graph.weight(group) == 0) continue;
      signals_(Signal::source_type + end, graph.owner(group)) += predictors[graph.role(group)];
    }
    for (const int group : graph.groups_of_role(role)) {
      signals_(Signal::source_count + end, graph.owner(group)) = graph.weight(group);
    }
    for (int node = 0; node < graph.node_count(); ++node) {
      signals_(Signal::source_degree + end, node) = static_cast<Scalar>(graph.degree(node));
    }
    for (int signal = Signal::first_prior + end; signal < Signal::count; signal += 2) {
      add_curve(weights_, signal, signals_.row(signal).data(), signals_.cols(),
                priors_.row(end).data());
    }
  }

  void set_pair_signals(Index i) {
    const int other_end = 1 - own_end_;
    signals_.topRows(Signal::first_prior).setZero();
    evidence_->features.predict_for_node(query_, fitted_.row(2 * i).data(),
                                         signals_.row(Signal::source_ridge + own_end_));
    evidence_->features.predict_for_candidates(query_, fitted_.row(2 * i + 1).data(),
                                               signals_.row(Signal::source_ridge + other_end));
    feature_rules_.predict_for_node(query_, signals_.row(Signal::source_rules + own_end_));
    feature_rules_.predict_for_candidates(query_, signals_.row(Signal::source_rules + other_end));
    signals_(Signal::same_concept, query_.node) = 1;
    evidence_->paths.apply(evidence_->rules, query_, [&](const Path& path, const PathRule& rule) {
      path_signals(path, rule, [&](Signal::Kind signal, double value) {
        signals_(signal, path.end()) += static_cast<Scalar>(value);
      });
    });
  }

  const LinkEvidence<Scalar>* evidence_;
  CurveWeights<Scalar> weights_;
  std::span<const LinkQuery> queries_;
  int own_end_;
  LinkQuery query_{};
  DenseValues<Scalar> fitted_;
  FeatureRules<Scalar> feature_rules_;
  DenseValues<Scalar> signals_;  // by signal and concept
  DenseValues<Scalar> priors_;   // the summed curves of each concept, as source and as target
};

/// Cuts queries that are sorted by role into batches for `LinkScorer`.
inline std::vector<std::span<const LinkQuery>> batches_of(std::span<const LinkQuery> queries) {
  constexpr std::size_t largest = 32;
  std::vector<std::span<const LinkQuery>> batches;
  while (!queries.empty()) {
    std::size_t size = 1;
    while (size < std::min(largest, queries.size()) && queries[size].role == queries[0].role)
      ++size;
    batches.push_back(queries.first(size));
    queries = queries.subspan(size);
  }
  return batches;
}

/// The two queries of each edge, sorted by role and without repeats.
template <Real Scalar>
std::vector<LinkQuery> queries_of(const RoleGraph<Scalar>& graph) {
  std::vector<LinkQuery> queries;
  queries.reserve(graph.group_count());
  for (int role = 0; role < graph.role_count(); ++role) {
    for (const int group : graph.groups_of_role(role))
      queries.push_back({role, graph.owner(group)});
  }
  return queries;
}

}  // namespace semspace::detail
