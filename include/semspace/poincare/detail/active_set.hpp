#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/training_graph.hpp>

namespace semspace::detail {

/// Where a node starts, and whether it should stay there.
struct Start {
  const double* point = nullptr;  ///< Null for a new place.
  bool fixed = false;
  std::optional<double> threshold{};
};

enum class Freedom : std::uint8_t {
  fixed,
  /// It may go only a little nearer to the origin. Most fixed nodes are never sampled, so they
  /// could not push back a cone that grew over them.
  confined,
  free,
};

/// Which nodes move, and whose pairs are sampled. In a full run that is all of them. In an update
/// it is the new and the moved, and as few others as will keep those in their places.
class ActiveSet {
 public:
  ActiveSet(const TrainingGraph& graph, std::span<const Start> starts, bool move_ancestors)
      : freedom(graph.size(), Freedom::free), sample_weights(graph.size(), 1) {
    if (std::ranges::none_of(starts, &Start::fixed)) return;
    for (Node node = 0; node < graph.size(); ++node) {
      if (starts[node].point == nullptr) freedom[node] = Freedom::confined;
      if (starts[node].fixed) freedom[node] = Freedom::fixed;
    }
    for (Node node = 0; move_ancestors && node < graph.size(); ++node) {
      if (starts[node].point == nullptr) free_joined_branches(graph, starts, node);
    }

    // Parents keep a moving node from coming too near, and children keep it from leaving.
    std::ranges::fill(sample_weights, 0);
    for (Node node = 0; node < graph.size(); ++node) {
      if (!moves(node)) continue;
      sample_weights[node] = 1;
      for (const Node parent : graph.parents[node]) sample_weights[parent] = 1;
      for (const Node child : graph.children[node]) sample_weights[child] = 1;
    }
    if (std::ranges::count(freedom, Freedom::free) > 0) sample_top(graph);
  }

  [[nodiscard]] bool moves(Node node) const { return freedom[node] != Freedom::fixed; }

  std::vector<Freedom> freedom;
  /// For how many nodes each one's sample stands in the gradient of others; 0 if it is not sampled.
  std::vector<Node> sample_weights;

 private:
  // No point is near to two branches that were trained apart. So where a node joins them, their
  // nodes below the fork are freed, to widen their cones over it.
  void free_joined_branches(const TrainingGraph& graph, std::span<const Start> starts, Node node) {
    const auto parents = graph.parents[node];
    if (parents.size() < 2) return;
    std::vector<Node> branches(graph.related[node].begin(), graph.related[node].end());
    std::erase_if(branches, [&](Node ancestor) {
      return std::ranges::all_of(parents, [&](Node parent) {
        return parent == ancestor || graph.related.contains(parent, ancestor);
      });
    });
    if (std::ranges::none_of(branches, [&](Node other) { return starts[other].fixed; })) return;
    for (const Node other : branches) freedom[other] = Freedom::free;
  }

  // A free cone can grow over any part of the hierarchy, so every part must be able to push back.
  // The top of the hierarchy is sampled, each node standing for the small subtrees below it.
  void sample_top(const TrainingGraph& graph) {
    constexpr Node least_subtree = 16;
    std::vector<Node> represented(graph.size(), 1);
    for (Node node = graph.size() - 1; node >= 0; --node) {
      const Node parent = graph.main_parent[node];
      if (sample_weights[node] != 0 || graph.subtree[node] >= least_subtree) {
        sample_weights[node] = represented[node];
      } else if (parent != TrainingGraph::no_parent) {
        represented[parent] += represented[node];
      }
    }
  }
};

}  // namespace semspace::detail
