#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/reasoning/detail/ridge.hpp>
#include <semspace/reasoning/detail/role_graph.hpp>

namespace semspace::detail {

/// The matrix of concepts by features, with each row and column divided by the fourth root of its
/// size, much as `normalize_all` does, so that hubs do not take all the axes.
template <Real Scalar>
struct ScaledFeatures {
  explicit ScaledFeatures(const RoleGraph<Scalar>& graph)
      : node_scales(graph.node_count()), group_scales(graph.group_count()) {
    const auto scale = [](Index size) {
      return 1 / std::sqrt(std::sqrt(static_cast<Scalar>(size + 1)));
    };
    for (int node = 0; node < graph.node_count(); ++node) {
      node_scales[node] = scale(graph.degree(node));
    }
    for (int group = 0; group < graph.group_count(); ++group) {
      group_scales[group] = scale(graph.members(group).size());
    }
    columns =
        map_entries<Scalar>(graph.member_matrix(), [&](Index group, Index node, Scalar value) {
          return value * group_scales[group] * node_scales[node];
        });
  }

  Eigen::VectorX<Scalar> node_scales;
  Eigen::VectorX<Scalar> group_scales;
  SparseValues<Scalar> columns;  ///< A row for each feature.
};

/// Predicts each feature of a concept from its other features, by ridge regression. An edge is two
/// cells, so a query has two predictions for each candidate.
template <Real Scalar>
class FeatureRidge {
 public:
  using Line = Eigen::Ref<Eigen::RowVectorX<Scalar>>;

  /// `ridge` is that of the graph's `ScaledFeatures`. The graph must outlive this.
  FeatureRidge(const RoleGraph<Scalar>& graph, Ridge<Scalar> ridge, int threads)
      : graph_(&graph), scaled_(graph), ridge_(std::move(ridge)), leverages_(graph.group_count()) {
    ridge_.require_size(graph.node_count());
    constexpr Index batch = 256;
    const Index groups = graph.group_count();
    parallel_tasks(
        (groups + batch - 1) / batch, threads_for(100 * groups, threads), [&](Index task) {
          for (Index group = task * batch; group < std::min(groups, (task + 1) * batch); ++group) {
            leverages_[group] = ridge_.leverage(column(static_cast<int>(group)));
          }
        });
  }

  [[nodiscard]] const Ridge<Scalar>& ridge() const noexcept { return ridge_; }

  /// The costly part of some queries, as one product. Row 2 i is the row of H for the node of query
  /// i, and row 2 i + 1 is the fit of its known answers.
  [[nodiscard]] DenseValues<Scalar> fit(std::span<const LinkQuery> queries) const {
    std::vector<SparseRow<Scalar>> vectors;
    vectors.reserve(2 * queries.size());
    for (const LinkQuery& query : queries) {
      vectors.push_back(unit_row<Scalar>(query.node));
      vectors.push_back(column(graph_->find(query)));
    }
    return ridge_.fit(vectors);
  }

  /// For each candidate, whether the query's node has the feature (role, candidate).
  void predict_for_node(LinkQuery query, const Scalar* hat_row, Line out) const {
    for (const int group : graph_->groups_of_role(inverse_role(query.role))) {
      out[graph_->owner(group)] = column(group).dot(hat_row) * unscale(query.node, group);
    }
    for (const auto [known, strength] : graph_->answers(query)) {
      out[known] -= strength * own_share(graph_->find({inverse_role(query.role), known}));
    }
  }

  /// For each candidate, whether it has the feature that the known answers share.
  void predict_for_candidates(LinkQuery query, const Scalar* fitted, Line out) const {
    const int group = graph_->find(query);
    if (group == RoleGraph<Scalar>::none) return;
    for (int node = 0; node < out.size(); ++node) out[node] = fitted[node] * unscale(node, group);
    for (const auto [known, strength] : graph_->members(group)) {
      out[known] -= strength * own_share(group);
    }
  }

  /// What each other feature of `node` adds to the prediction that it has the feature `group`.
  [[nodiscard]] Ranking<int> terms(int node, int group) const {
    Ranking<int> result;
    if (group == RoleGraph<Scalar>::none) return result;
    const Eigen::VectorX<Scalar> solution = ridge_.solve(column(group));
    for (const auto [feature, strength] : graph_->features(node)) {
      if (feature == group) continue;
      const double entry = strength * scaled_.node_scales[node] * scaled_.group_scales[feature];
      result.push_back(
          {feature, entry * column(feature).dot(solution.data()) * unscale(node, group)});
    }
    return result;
  }

 private:
  [[nodiscard]] SparseRow<Scalar> column(int group) const {
    if (group == RoleGraph<Scalar>::none) return {};
    return sparse_row(scaled_.columns, group);
  }

  [[nodiscard]] Scalar unscale(int node, int group) const {
    return 1 / (scaled_.node_scales[node] * scaled_.group_scales[group] * (1 - leverages_[group]));
  }

  /// What a feature adds to its own prediction, for a strength of 1.
  [[nodiscard]] Scalar own_share(int group) const {
    return leverages_[group] / (1 - leverages_[group]);
  }

  const RoleGraph<Scalar>* graph_;
  ScaledFeatures<Scalar> scaled_;
  Ridge<Scalar> ridge_;
  Eigen::VectorX<Scalar> leverages_;
};

}  // namespace semspace::detail
