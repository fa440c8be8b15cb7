#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/detail/levels.hpp>

namespace semspace::detail {

/// The transitive closure and the transitive reduction of a graph without cycles.
struct Closure {
  Adjacency ancestors;
  Adjacency parents;
};

inline void require_closure_within(Index pairs, Index limit) {
  if (pairs <= limit) return;
  throw LimitExceeded("the closure of this hierarchy has at least " + number_text(pairs) +
                      " pairs; the limit is " + number_text(limit));
}

/// Each node merges the finished lists of its parents. The deepest of the nodes that it points to
/// is a direct parent, and so is the deepest of those that this leaves out, and so on.
template <class = void>
Closure find_closure(const Adjacency& up, const Levels& levels, Index limit) {
  // Exact for a forest, and known before anything is allocated.
  const Index least = std::reduce(levels.depth.begin(), levels.depth.end(), Index{0});
  require_closure_within(least, limit);

  Adjacency by_turn;
  by_turn.reserve(up.nodes(), std::max(least + least / 2, up.arcs()));
  std::vector<Node> turn(up.nodes());
  std::vector<Node> reached_from(up.nodes(), -1);
  std::vector<Arc> edges;
  std::vector<Node> others;
  std::vector<Node> found;
  const auto depth_of = [&](Node node) { return levels.depth[node]; };
  for (const Node node : levels.order) {
    found.clear();
    others.clear();
    if (!up[node].empty()) {
      const Node deepest = std::ranges::max(up[node], {}, depth_of);
      edges.push_back({node, deepest});
      found.assign(by_turn[turn[deepest]].begin(), by_turn[turn[deepest]].end());
      found.insert(std::ranges::upper_bound(found, deepest), deepest);
      if (up[node].size() > 1)
        std::ranges::set_difference(up[node], found, std::back_inserter(others));
    }
    if (!others.empty()) {
      std::ranges::sort(others, std::greater(), depth_of);
      for (const Node ancestor : found) reached_from[ancestor] = node;
      for (const Node parent : others) {
        if (reached_from[parent] == node) continue;
        edges.push_back({node, parent});
        found.push_back(parent);
        for (const Node ancestor : by_turn[turn[parent]]) {
          if (std::exchange(reached_from[ancestor], node) != node) found.push_back(ancestor);
        }
      }
      std::ranges::sort(found);
    }
    require_closure_within(by_turn.arcs() + std::ssize(found), limit);
    turn[node] = by_turn.nodes();
    by_turn.append(found);
  }

  Closure closure{.ancestors = {}, .parents = Adjacency(up.nodes(), edges)};
  closure.ancestors.reserve(up.nodes(), by_turn.arcs());
  for (const Node position : turn) closure.ancestors.append(by_turn[position]);
  return closure;
}

}  // namespace semspace::detail
