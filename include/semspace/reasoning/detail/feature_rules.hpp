#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/sparse_accumulator.hpp>
#include <semspace/reasoning/detail/role_graph.hpp>

namespace semspace::detail {

/// Rules with constants, such as "what IsA swine HasA snout". They hold what rare features say,
/// which a truncated SVD loses. There are too many to store, so they are counted for each query.
///
/// A concept's score for a feature sums the squared confidences of the rules from its other
/// features. One object serves one thread.
template <Real Scalar>
class FeatureRules {
 public:
  using Line = Eigen::Ref<Eigen::RowVectorX<Scalar>>;

  /// `graph` must outlive it.
  explicit FeatureRules(const RoleGraph<Scalar>& graph)
      : graph_(&graph), overlaps_(std::max(graph.node_count(), graph.group_count())) {}

  /// For each candidate, whether the query's node has the feature (role, candidate).
  void predict_for_node(LinkQuery query, Line out) {
    index_answers(query.role);
    for (const auto [premise, strength] : graph_->features(query.node)) {
      if (!is_premise(premise)) continue;
      for (const auto [member, has_premise] : graph_->members(premise)) {
        for (const auto [candidate, has_conclusion] : answers_[member]) {
          overlaps_.add(candidate, has_premise * has_conclusion);
        }
      }
      const int itself =
          graph_->role(premise) == inverse_role(query.role) ? graph_->owner(premise) : -1;
      overlaps_.take([&, feature = premise, weight = strength](int candidate, double overlap) {
        if (candidate != itself) out[candidate] += weight * rule_score(feature, overlap);
      });
    }
  }

  /// For each candidate, whether it has the feature that the known answers share.
  void predict_for_candidates(LinkQuery query, Line out) {
    for_each_rule(graph_->find(query), [&](int premise, Scalar score) {
      for (const auto [node, strength] : graph_->members(premise)) out[node] += strength * score;
    });
  }

  /// What each other feature of `node` adds to its score for the feature `group`.
  [[nodiscard]] Ranking<int> terms(int node, int group) {
    Ranking<int> result;
    for_each_rule(group, [&](int premise, Scalar score) {
      const Scalar* strength = graph_->features(node).find(premise);
      if (strength != nullptr) result.push_back({premise, *strength * score});
    });
    return result;
  }

 private:
  /// Spares a search for each member of each premise. Queries come in batches of one role.
  void index_answers(int role) {
    if (std::exchange(indexed_role_, role) == role) return;
    answers_.assign(graph_->node_count(), {});
    for (const int group : graph_->groups_of_role(role)) {
      answers_[graph_->owner(group)] = graph_->members(group);
    }
  }

  /// Common features would cost the most, and the SVD holds them well.
  [[nodiscard]] bool is_premise(int group) const {
    const Index size = graph_->members(group).size();
    return size >= 2 && size <= 128;
  }

  [[nodiscard]] Scalar rule_score(int premise, double overlap) const {
    constexpr double unseen_misses = 3;
    const double confidence = overlap / (graph_->weight(premise) + unseen_misses);
    return static_cast<Scalar>(confidence * std::abs(confidence));
  }

  template <class Visit>
  void for_each_rule(int conclusion, const Visit& visit) {
    for (const auto [member, has_conclusion] : graph_->members(conclusion)) {
      for (const auto [premise, has_premise] : graph_->features(member)) {
        if (is_premise(premise)) overlaps_.add(premise, has_premise * has_conclusion);
      }
    }
    overlaps_.take([&](int premise, double overlap) {
      if (premise != conclusion) visit(premise, rule_score(premise, overlap));
    });
  }

  const RoleGraph<Scalar>* graph_;
  SparseAccumulator overlaps_;
  int indexed_role_ = -1;
  std::vector<SparseRow<Scalar>> answers_;  // by node
};

}  // namespace semspace::detail
