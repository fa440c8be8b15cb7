#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/detail/levels.hpp>

namespace semspace::detail {

/// The pairs to learn, and a skeleton guessed from them, which guides the starting layout and the
/// search for negatives. The skeleton is a subset of the pairs: no pair is ever added.
///
/// Nodes are renumbered depth first, so that those which meet in training are close in memory.
class TrainingGraph {
 public:
  static constexpr Node no_parent = -1;

  explicit TrainingGraph(const Adjacency& pairs) {
    const Levels levels = find_levels(pairs);
    height = levels.depth.empty() ? 0 : std::ranges::max(levels.depth);
    auto skeleton = find_skeleton(pairs, levels.depth);
    std::vector<Node> deepest_parent(pairs.nodes(), no_parent);
    for (const auto& [child, parent] : skeleton | std::views::reverse) {
      deepest_parent[child] = parent;
    }
    number_depth_first(levels.order, deepest_parent);

    for (Arc& arc : skeleton) arc = {position[arc.from], position[arc.to]};
    parents = Adjacency(pairs.nodes(), skeleton);
    children = parents.reversed();
    related = pairs.renumbered(position);
  }

  [[nodiscard]] Node size() const noexcept { return related.nodes(); }

  std::vector<Node> position;  ///< The number here of each of the caller's nodes.
  Adjacency related;
  Adjacency parents;
  Adjacency children;
  std::vector<Node> top_down;     ///< Every node after its parents.
  std::vector<Node> main_parent;  ///< A spanning forest.
  std::vector<Node> subtree;      ///< The nodes of that forest from each node down.
  int height = 0;

 private:
  // A node's parents, deepest first, are those above it that its deeper relatives are not related
  // to. Several relatives are asked, because some pairs may be missing from the input.
  static std::vector<Arc> find_skeleton(const Adjacency& pairs, std::span<const int> depth) {
    constexpr std::size_t most_parents = 8;
    constexpr std::size_t deepest_asked = 4;
    std::vector<Arc> skeleton;
    std::vector<Node> above;
    std::vector<Node> asked;
    for (Node node = 0; node < pairs.nodes(); ++node) {
      above.assign(pairs[node].begin(), pairs[node].end());
      std::erase_if(above, [&](Node other) { return depth[other] >= depth[node]; });
      std::ranges::sort(above, std::greater(), [&](Node a) { return Index{depth[a]} << 32 | a; });
      asked.clear();
      const std::size_t full = skeleton.size() + most_parents;
      for (const Node candidate : above) {
        const bool is_parent = std::ranges::none_of(
            asked, [&](Node relative) { return pairs.contains(relative, candidate); });
        if (is_parent) skeleton.push_back({node, candidate});
        if (is_parent || asked.size() < deepest_asked) asked.push_back(candidate);
        if (skeleton.size() == full) break;
      }
    }
    return skeleton;
  }

  // Each node takes the next free range, as long as its subtree, within its parent's range.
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
