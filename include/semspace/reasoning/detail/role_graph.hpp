#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/network/network.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>

namespace semspace::detail {

// A role is a relation with a direction: 2 r leads along an edge of relation r, and 2 r + 1 back.
constexpr int forward_role(int relation) { return 2 * relation; }
constexpr int inverse_role(int role) { return role ^ 1; }
constexpr int relation_of(int role) { return role / 2; }
constexpr bool is_forward(int role) { return role % 2 == 0; }

/// An edge with one end left open: where does `role` lead from `node`?
struct LinkQuery {
  int role;
  int node;

  friend auto operator<=>(const LinkQuery&, const LinkQuery&) = default;
};

/// Each edge of `network` once, in sorted order, with its strength as its weight. For the summed
/// weight w of its repeats, that is sign(w) sqrt(|w| / median), kept from 0.001 to 4.
template <Real Scalar>
std::vector<Network::Edge> distinct_edges(const Network& network) {
  const auto key = [](const Network::Edge& e) { return std::tie(e.source, e.relation, e.target); };
  std::vector<Network::Edge> all = network.edges();
  std::ranges::sort(all, {}, [&](const auto& e) { return std::pair(key(e), e.weight); });
  std::vector<Network::Edge> edges;
  for (const Network::Edge& edge : all) {
    if (!edges.empty() && key(edges.back()) == key(edge)) {
      edges.back().weight += edge.weight;
    } else {
      edges.push_back(edge);
    }
  }
  std::vector<double> sizes;
  for (const Network::Edge& edge : edges) {
    if (std::isfinite(edge.weight) && edge.weight != 0) sizes.push_back(std::abs(edge.weight));
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  const double median = sizes.empty() ? 1 : *middle;
  for (Network::Edge& edge : edges) {
    if (edge.weight == 0) continue;
    const double size = std::clamp(std::sqrt(std::abs(edge.weight) / median), 1e-3, 4.0);
    edge.weight = static_cast<Scalar>(std::copysign(size, edge.weight));
  }
  return edges;
}

/// A network's edges from both ends, in groups by node and role.
///
/// The group (leg, HasA backwards) holds all that has a leg. So a group is also a feature, here
/// HasA/leg, and its members are the concepts that have the feature.
template <Real Scalar>
class RoleGraph {
 public:
  static constexpr int none = -1;

  /// `edges` are distinct, and their weights are strengths.
  RoleGraph(Index nodes, Index relations, std::span<const Network::Edge> edges)
      : first_group_(nodes + 1), degrees_(nodes), groups_of_role_(2 * relations) {
    struct Arc {
      int node;
      int role;
      int member;
      Scalar strength;
    };
    require_entries_fit(2 * std::ssize(edges));
    std::vector<Arc> arcs;
    arcs.reserve(2 * edges.size());
    for (const auto& [source, relation, target, weight] : edges) {
      const int role = forward_role(relation);
      arcs.push_back({source, role, target, static_cast<Scalar>(weight)});
      arcs.push_back({target, inverse_role(role), source, static_cast<Scalar>(weight)});
    }
    std::ranges::sort(arcs, {}, [](const Arc& a) { return std::tie(a.node, a.role, a.member); });

    std::vector<int> starts;
    for (int at = 0; const Arc& arc : arcs) {
      if (groups_.empty() || groups_.back() != LinkQuery{arc.role, arc.node}) {
        groups_of_role_[arc.role].push_back(static_cast<int>(groups_.size()));
        groups_.push_back({arc.role, arc.node});
        weights_.push_back(0);
        starts.push_back(at);
        ++first_group_[arc.node + 1];
      }
      weights_.back() += std::max<Scalar>(arc.strength, 0);
      ++degrees_[arc.node];
      ++at;
    }
    starts.push_back(static_cast<int>(arcs.size()));
    std::partial_sum(first_group_.begin(), first_group_.end(), first_group_.begin());

    members_.resize(group_count(), nodes);
    allocate_entries(members_, std::ssize(arcs));
    std::ranges::copy(starts, members_.outerIndexPtr());
    std::ranges::transform(arcs, members_.innerIndexPtr(), &Arc::member);
    std::ranges::transform(arcs, members_.valuePtr(), &Arc::strength);
    features_ = transposed(members_, 1);
  }

  [[nodiscard]] int node_count() const noexcept { return static_cast<int>(degrees_.size()); }
  [[nodiscard]] int role_count() const noexcept { return static_cast<int>(groups_of_role_.size()); }
  [[nodiscard]] int group_count() const noexcept { return static_cast<int>(groups_.size()); }
  [[nodiscard]] Index edge_count() const noexcept { return members_.nonZeros() / 2; }

  /// Edges at either end, true or false.
  [[nodiscard]] int degree(int node) const { return degrees_[node]; }

  /// A node's groups run from here up to the next node's first, in order of role.
  [[nodiscard]] int first_group(int node) const { return first_group_[node]; }
  [[nodiscard]] const std::vector<int>& groups_of_role(int role) const {
    return groups_of_role_[role];
  }

  [[nodiscard]] int owner(int group) const { return groups_[group].node; }
  [[nodiscard]] int role(int group) const { return groups_[group].role; }

  /// The sum of the positive strengths.
  [[nodiscard]] Scalar weight(int group) const { return group == none ? 0 : weights_[group]; }

  /// The group of a query's known answers, or `none`.
  [[nodiscard]] int find(LinkQuery query) const {
    const auto last = groups_.begin() + first_group_[query.node + 1];
    const auto at = std::lower_bound(groups_.begin() + first_group_[query.node], last, query);
    return at != last && *at == query ? static_cast<int>(at - groups_.begin()) : none;
  }

  /// Nodes with their strengths.
  [[nodiscard]] SparseRow<Scalar> members(int group) const {
    return group == none ? SparseRow<Scalar>{} : sparse_row(members_, group);
  }
  [[nodiscard]] SparseRow<Scalar> answers(LinkQuery query) const { return members(find(query)); }

  /// The groups of which a node is a member, with its strengths.
  [[nodiscard]] SparseRow<Scalar> features(int node) const { return sparse_row(features_, node); }

  /// Groups by nodes: the transpose of `concept_feature_matrix`.
  [[nodiscard]] const SparseValues<Scalar>& member_matrix() const noexcept { return members_; }

 private:
  std::vector<int> first_group_;
  std::vector<int> degrees_;
  std::vector<std::vector<int>> groups_of_role_;
  std::vector<LinkQuery> groups_;
  std::vector<Scalar> weights_;
  SparseValues<Scalar> members_;
  SparseValues<Scalar> features_;
};

}  // namespace semspace::detail
