#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/detail/levels.hpp>
#include <semspace/poincare/detail/likely_pairs.hpp>

namespace semspace::detail {

/// The pairs to learn, and the direct parents guessed from them, which guide the starting layout
/// and the search for negatives.
///
/// Nodes are renumbered depth first, so that those which meet in training are close in memory.
class TrainingGraph {
 public:
  static constexpr Node no_parent = -1;

  /// `pair_weights` has one for each pair, or is empty. The `likely` pairs are added.
  template <class = void>
  explicit TrainingGraph(const Adjacency& pairs, std::span<const double> pair_weights = {},
                         const WeightedArcs& likely = {}) {
    const Levels levels = find_levels(pairs);
    height = levels.depth.empty() ? 0 : std::ranges::max(levels.depth);
    auto edges = guess_parents(pairs, levels.depth);
    std::vector<Node> deepest_parent(pairs.nodes(), no_parent);
    for (const auto& [child, parent] : edges | std::views::reverse) {
      deepest_parent[child] = parent;
    }
    number_depth_first(levels.order, deepest_parent);

    for (Arc& arc : edges) arc = {position[arc.from], position[arc.to]};
    parents = Adjacency(pairs.nodes(), edges);
    children = parents.reversed();
    related = pairs.renumbered(position, likely.arcs);
    if (pair_weights.empty() && likely.arcs.empty()) return;
    weights.resize(related.arcs());
    Index arc = 0;
    pairs.for_each_arc([&](Node from, Node to) {
      const double weight = pair_weights.empty() ? 1 : pair_weights[arc++];
      weights[related.position(position[from], position[to])] = weight;
    });
    for (Index i = 0; const auto [from, to] : likely.arcs) {
      weights[related.position(position[from], position[to])] = likely.weights[i++];
    }
  }

  [[nodiscard]] Node size() const noexcept { return related.nodes(); }

  /// Of `related[node]`; empty if no pair has a weight.
  [[nodiscard]] std::span<const double> weights_of(Node node) const {
    if (weights.empty()) return {};
    return std::span(weights).subspan(related.start(node), related[node].size());
  }

  std::vector<Node> position;  ///< The number here of each of the caller's nodes.
  Adjacency related;
  std::vector<double> weights;
  Adjacency parents;
  Adjacency children;
  std::vector<Node> top_down;     ///< Every node after its parents.
  std::vector<Node> main_parent;  ///< A spanning forest.
  std::vector<Node> subtree;      ///< The nodes of that forest from each node down.
  int height = 0;

 private:
  // A node's parents, deepest first, are those above it that its deeper relatives are not related
  // to. Several relatives are asked, because some pairs may be missing from the input.
  template <class = void>
  static std::vector<Arc> guess_parents(const Adjacency& pairs, std::span<const int> depth) {
    constexpr std::size_t most_parents = 8;
    constexpr std::size_t deepest_asked = 4;
    std::vector<Arc> edges;
    std::vector<Node> above;
    std::vector<Node> asked;
    for (Node node = 0; node < pairs.nodes(); ++node) {
      above.assign(pairs[node].begin(), pairs[node].end());
      std::erase_if(above, [&](Node other) { return depth[other] >= depth[node]; });
      std::ranges::sort(above, std::greater(), [&](Node a) { return Index{depth[a]} << 32 | a; });
      asked.clear();
      const std::size_t full = edges.size() + most_parents;
      for (const Node candidate : above) {
        const bool is_parent = std::ranges::none_of(
            asked, [&](Node relative) { return pairs.contains(relative, candidate); });
        if (is_parent) edges.push_back({node, candidate});
        if (is_parent || asked.size() < deepest_asked) asked.push_back(candidate);
        if (edges.size() == full) break;
      }
    }
    return edges;
  }

  // Each node takes the next free range, as long as its subtree, within its parent's range.
  template <class = void>
  void number_depth_first(std::span<const Node> order, std::span<const Node> parent_of) {
    std::vector<Node> sizes(order.size(), 1);
    for (const Node node : order | std::views::reverse) {
      if (parent_of[node] != no_parent) sizes[parent_of[node]] += sizes[node];
    }
    position = main_parent = subtree = std::vector<Node>(order.size());
    std::vector<Node> next_below(order.size());
    Node next_root = 0;
    for (const Node node : order) {
      const Node parent = parent_of[node];
      Node& next = parent == no_parent ? next_root : next_below[parent];
      position[node] = next;
      next_below[node] = next + 1;
      main_parent[next] = parent == no_parent ? no_parent : position[parent];
      subtree[next] = sizes[node];
      top_down.push_back(next);
      next += sizes[node];
    }
  }
};

}  // namespace semspace::detail
