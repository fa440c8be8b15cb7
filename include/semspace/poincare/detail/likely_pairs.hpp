#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>

// In most real graphs, two nodes with many common neighbours are likely to be linked. Mining would
// choose just such pairs as negatives and push them apart, so they are trained as weak positives.

namespace semspace::detail {

/// A likely pair's weight is negative, so it comes after all given pairs, in the order of its
/// score.
inline double likely_weight(double score) { return -1 / score; }
inline bool is_likely_weight(double weight) { return weight < 0; }

struct WeightedArcs {
  std::vector<Arc> arcs{};
  std::vector<double> weights{};
};

/// For each node of an undirected graph, the few unlinked nodes with the highest resource
/// allocation index: Σ 1 / degree, over the common neighbours. Hubs add little to it at a cost of
/// their degree squared, and are left out.
///
/// A graph in which few edges have a common neighbour, such as a tree, a grid or one of two kinds
/// of node, gets none.
template <class = void>
WeightedArcs likely_pairs(const Adjacency& graph) {
  constexpr Index greatest_degree = 256;
  constexpr double least_score = 0.1;
  constexpr double least_share_in_triangles = 0.1;
  WeightedArcs pairs;
  Index in_triangles = 0;
  std::vector<double> scores(graph.nodes());
  std::vector<Node> reached;
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (const Node common : graph[u]) {
      const Index degree = std::ssize(graph[common]);
      if (degree > greatest_degree) continue;
      for (const Node v : graph[common]) {
        if (scores[v] == 0) reached.push_back(v);
        scores[v] += 1 / static_cast<double>(degree);
      }
    }
    scores[u] = 0;
    for (const Node v : graph[u]) in_triangles += std::exchange(scores[v], 0) > 0 ? 1 : 0;
    TopN best(6 + std::ssize(graph[u]) / 3, least_score);
    for (const Node v : reached) {
      best.offer(v, std::exchange(scores[v], 0));
    }
    reached.clear();
    for (const auto& [v, score] : std::move(best).ranked()) {
      pairs.arcs.push_back({u, static_cast<Node>(v)});
      pairs.weights.push_back(likely_weight(score));
    }
  }
  const double needed = least_share_in_triangles * static_cast<double>(graph.arcs());
  return static_cast<double>(in_triangles) >= needed ? pairs : WeightedArcs();
}

}  // namespace semspace::detail
