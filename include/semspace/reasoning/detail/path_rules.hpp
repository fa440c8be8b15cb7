#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/role_graph.hpp>

// Rules such as "x IsA y and y HasA z imply x HasA z", and the paths that they apply to.

namespace semspace::detail {

inline constexpr int longest_path = 3;

/// The roles along a path, padded with `no_role`.
using PathType = std::array<int, longest_path>;
inline constexpr int no_role = -1;

/// A path of positive edges that visits no node twice.
struct Path {
  int length = 0;
  std::array<int, longest_path + 1> nodes{};
  PathType roles{no_role, no_role, no_role};

  /// The product over its edges of strength / sqrt(fan-out x fan-in), so that a path through hubs
  /// counts for less.
  double weight = 1;

  [[nodiscard]] int end() const { return nodes[length]; }
};

/// A path of type `body` implies the role `head` between its ends.
struct PathRule {
  int head;
  PathType body;

  /// Paths whose ends are so joined, over those whose ends are not. The chance that a missing edge
  /// is true grows as the odds do, and not as the confidence.
  double odds;

  double paths;        ///< How many paths were counted.
  double mean_weight;  ///< Of those.

  /// Rules are kept in this order, so that those which begin alike stand together.
  [[nodiscard]] std::pair<int, PathType> key() const { return {head, body}; }
};

/// Extends paths alike for learning and for prediction, and alike from either end.
template <Real Scalar>
class PathFinder {
 public:
  /// In a path of three edges, the degrees of the inner nodes multiply to at most `limit`.
  /// `graph` must outlive the finder.
  PathFinder(const RoleGraph<Scalar>& graph, double limit) : graph_(&graph), limit_(limit) {
    edge_weights_.reserve(2 * graph.edge_count());
    for (int group = 0; group < graph.group_count(); ++group) {
      const auto members = graph.members(group);
      for (const auto [node, strength] : members) {
        const Index fan_in = graph.answers({inverse_role(graph.role(group)), node}).size();
        edge_weights_.push_back(strength / std::sqrt(static_cast<Scalar>(members.size() * fan_in)));
      }
    }
  }

  [[nodiscard]] double limit() const noexcept { return limit_; }

  [[nodiscard]] bool may_extend(const Path& path) const {
    if (path.length < 2) return true;
    return path.length < longest_path &&
           static_cast<double>(graph_->degree(path.nodes[1])) * graph_->degree(path.end()) <=
               limit_;
  }

  /// Calls `visit(longer path)` for every `stride`-th member of a group of the path's end.
  template <std::invocable<const Path&> Visit>
  void extend(const Path& path, int group, Index first, Index stride, const Visit& visit) const {
    const SparseRow<Scalar> members = graph_->members(group);
    const Scalar* weights = edge_weights_.data() + graph_->member_matrix().outerIndexPtr()[group];
    Path longer = path;
    longer.roles[longer.length++] = graph_->role(group);
    for (Index at = first; at < members.size(); at += stride) {
      const int node = members.cols[at];
      if (weights[at] <= 0 || node == path.nodes[0] || node == path.end() ||
          (path.length == 2 && node == path.nodes[1])) {
        continue;
      }
      longer.nodes[longer.length] = node;
      longer.weight = path.weight * weights[at];
      visit(longer);
    }
  }

  /// Calls `visit(path, rule)` for each path from the query's node that one of `rules`, which are
  /// sorted by key, turns into an answer.
  template <std::invocable<const Path&, const PathRule&> Visit>
  void apply(std::span<const PathRule> rules, LinkQuery query, const Visit& visit) const {
    follow({.nodes = {query.node}},
           std::ranges::equal_range(rules, query.role, {}, &PathRule::head), visit);
  }

 private:
  /// The bodies of `rules` all begin as `path` does.
  template <class Visit>
  void follow(const Path& path, std::span<const PathRule> rules, const Visit& visit) const {
    const auto next_role = [&](const PathRule& rule) { return rule.body[path.length]; };
    const int last = graph_->first_group(path.end() + 1);
    for (int group = graph_->first_group(path.end()); group < last; ++group) {
      const std::span<const PathRule> matching =
          std::ranges::equal_range(rules, graph_->role(group), {}, next_role);
      if (matching.empty()) continue;
      const bool ends =
          path.length + 1 == longest_path || matching[0].body[path.length + 1] == no_role;
      const auto longer_rules = matching.subspan(ends ? 1 : 0);
      extend(path, group, 0, 1, [&](const Path& longer) {
        if (ends) visit(longer, matching[0]);
        if (!longer_rules.empty() && may_extend(longer)) follow(longer, longer_rules, visit);
      });
    }
  }

  const RoleGraph<Scalar>* graph_;
  double limit_;
  std::vector<Scalar> edge_weights_;  // in the order of the graph's members
};

}  // namespace semspace::detail
