#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/training_graph.hpp>

namespace semspace::detail {

/// Where a node starts, and whether it should stay there.
struct Origin {
  const double* point = nullptr;  ///< Null for a new place.
  bool fixed = false;
};

enum class Freedom : std::uint8_t {
  fixed,
  /// It may go only a little nearer to the origin. Most fixed nodes are never visited, so they
  /// could not push back a cap that grew over them.
  confined,
  free,
};

/// Which nodes move, and whose pairs are visited. In a full run that is all of them. In an update
/// it is the new and the moved, and as few others as will keep those in their places.
class ActiveSet {
 public:
  ActiveSet(const TrainingGraph& graph, std::span<const Origin> origins, bool move_ancestors)
      : freedom(graph.size(), Freedom::free), votes(graph.size(), 1) {
    if (std::ranges::none_of(origins, &Origin::fixed)) return;
    for (Node node = 0; node < graph.size(); ++node) {
      freedom[node] = origins[node].fixed ? Freedom::fixed : Freedom::confined;
    }
    bool joined = false;
    for (Node node = 0; move_ancestors && node < graph.size(); ++node) {
      if (!origins[node].fixed) joined = free_joined_branches(graph, origins, node) || joined;
    }

    // Parents keep a moving node from coming too near, and children keep it from leaving.
    std::ranges::fill(votes, 0);
    for (Node node = 0; node < graph.size(); ++node) {
      if (!moves(node)) continue;
      votes[node] = 1;
      for (const Node parent : graph.parents[node]) votes[parent] = 1;
      for (const Node child : graph.children[node]) votes[child] = 1;
    }
    if (joined) elect_representatives(graph);
  }

  [[nodiscard, gnu::always_inline]] bool moves(Node node) const {
    return freedom[node] != Freedom::fixed;
  }

  std::vector<Freedom> freedom;
  /// For how many nodes each one pulls and pushes others; 0 if it is not visited.
  std::vector<Node> votes;

 private:
  // No point is near to two branches that were trained apart. So where a node joins them, their
  // nodes below the fork are freed, to widen their caps over it. Returns whether there were any.
  bool free_joined_branches(const TrainingGraph& graph, std::span<const Origin> origins,
                            Node node) {
    const auto parents = graph.parents[node];
    if (parents.size() < 2) return false;
    std::vector<Node> branches(graph.related[node].begin(), graph.related[node].end());
    std::erase_if(branches, [&](Node ancestor) {
      return std::ranges::all_of(parents, [&](Node parent) {
        return parent == ancestor || graph.related.contains(parent, ancestor);
      });
    });
    if (std::ranges::none_of(branches, [&](Node other) { return origins[other].fixed; })) {
      return false;
    }
    for (const Node other : branches) freedom[other] = Freedom::free;
    return true;
  }

  // A free cap can grow over any part of the hierarchy, so every part must be able to push back.
  // The top of the hierarchy is visited, each node voting for the small subtrees below it.
  void elect_representatives(const TrainingGraph& graph) {
    constexpr Node least_subtree = 16;
    std::vector<Node> represented(graph.size(), 1);
    for (Node node = graph.size() - 1; node >= 0; --node) {
      const Node parent = graph.main_parent[node];
      if (votes[node] != 0 || graph.subtree[node] >= least_subtree) {
        votes[node] = represented[node];
      } else if (parent != TrainingGraph::no_parent) {
        represented[parent] += represented[node];
      }
    }
  }
};

}  // namespace semspace::detail
