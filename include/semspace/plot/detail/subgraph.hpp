#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/plot/detail/marks.hpp>
#include <semspace/plot/options.hpp>

namespace semspace::detail {

/// The part of a graph that a picture has room for, with a forest that spans it.
///
/// It grows from the focus, or else from the roots. Round a focus, its ancestors come first, then
/// its descendants, then the others by their distance. The more important go first among equals.
class Subgraph {
 public:
  struct Member {
    Node node;
    int from;   ///< The earlier member that it was reached from; -1 for a start.
    int steps;  ///< From its start.
    int degree = 0;
  };

  /// `up` lists each node's parents. `focus` is -1 if there is none.
  Subgraph(const Adjacency& up, std::vector<double> importance, Node focus, int budget)
      : importance_(std::move(importance)), member_of_(importance_.size(), -1), focus_(focus) {
    const Adjacency down = up.reversed();
    grow(up, down, budget);
    for (int i = 0; i < size(); ++i) {
      const Node node = members_[i].node;
      members_[i].degree = static_cast<int>(up[node].size() + down[node].size());
      for (const Node parent : up[node]) {
        const bool drawn_already = parent < node && up.contains(parent, node);
        if (member_of_[parent] >= 0 && !drawn_already) edges_.push_back({i, member_of_[parent]});
      }
    }
  }

  [[nodiscard]] int size() const noexcept { return static_cast<int>(members_.size()); }
  [[nodiscard]] const std::vector<Member>& members() const noexcept { return members_; }

  /// From child to parent, as places in `members()`. An undirected edge is there once.
  [[nodiscard]] const std::vector<Arc>& edges() const noexcept { return edges_; }

  /// Puts one mark for each member in the order in which they should be labelled.
  [[nodiscard]] std::vector<Mark> by_importance(std::vector<Mark> marks) const {
    const auto order = order_by_falling(marks.size(), [&](int i) {
      return std::tuple(marks[i].ringed, marks[i].heading, importance_[members_[i].node]);
    });
    std::vector<Mark> sorted;
    sorted.reserve(marks.size());
    for (const int i : order) sorted.push_back(std::move(marks[i]));
    return sorted;
  }

 private:
  enum class Kinship : std::uint8_t { ancestor, descendant, other };

  struct Candidate {
    std::tuple<Kinship, int, double, Node> rank;  ///< The lowest goes first.
    Member member;

    bool operator<(const Candidate& other) const { return rank > other.rank; }
  };

  void grow(const Adjacency& up, const Adjacency& down, int budget) {
    std::priority_queue<Candidate> queue;
    const auto offer = [&](Node node, int from, Kinship kinship) {
      if (member_of_[node] >= 0) return;
      const int steps = from < 0 ? 0 : members_[from].steps + 1;
      queue.push(
          {{kinship, focus_ < 0 ? 0 : steps, -importance_[node], node}, {node, from, steps}});
    };
    const auto nodes = static_cast<Node>(importance_.size());
    for (Node node = 0; node < nodes; ++node) {
      const bool is_root = focus_ < 0 && up[node].empty();
      if (node == focus_ || is_root) offer(node, -1, Kinship::descendant);
    }
    // Any node may have to start a piece of its own, once the queue runs dry.
    std::vector<Node> starts;
    for (std::size_t start = 0; size() < std::min(budget, nodes);) {
      if (queue.empty() && starts.empty()) {
        starts = order_by_falling(importance_.size(), [&](Node node) { return importance_[node]; });
      }
      while (queue.empty()) offer(starts[start++], -1, Kinship::other);
      const auto [rank, member] = queue.top();
      queue.pop();
      if (member_of_[member.node] >= 0) continue;
      const int self = member_of_[member.node] = size();
      members_.push_back(member);
      const Kinship kinship = std::get<Kinship>(rank);
      const bool rising = member.node == focus_ || kinship == Kinship::ancestor;
      for (const Node parent : up[member.node]) {
        offer(parent, self, rising ? Kinship::ancestor : Kinship::other);
      }
      for (const Node child : down[member.node]) {
        offer(child, self, kinship == Kinship::descendant ? kinship : Kinship::other);
      }
    }
  }

  std::vector<double> importance_;
  std::vector<int> member_of_;
  Node focus_;
  std::vector<Member> members_;
  std::vector<Arc> edges_;
};

/// What to draw of `edges`. Throws `UnknownLabel` and `InvalidArgument` for bad options.
template <LabelType Label>
Subgraph subgraph_to_draw(const RelatedPairs<Label>& edges, std::vector<double> default_importance,
                          const PlotOptions<Label>& options) {
  validate(options);
  const auto& labels = edges.labels();
  return {edges.lists(), importance_of(labels, options, std::move(default_importance)),
          options.focus ? static_cast<Node>(labels.position(*options.focus)) : -1,
          options.max_nodes};
}

template <LabelType Label>
std::vector<int> depths_of(const Subgraph& part, const Hierarchy<Label>& hierarchy) {
  std::vector<int> depths;
  for (const auto& member : part.members()) {
    depths.push_back(hierarchy.depth(hierarchy.labels()[member.node]));
  }
  return depths;
}

/// A dot whose area grows with its degree.
inline double node_radius(const Subgraph& part, int degree) {
  return dot_radius(part.size()) * std::min(0.55 + 0.45 * std::sqrt(degree), 4.0);
}

}  // namespace semspace::detail
