#pragma once

#include <algorithm>
#include <functional>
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

/// Each node copies the finished lists of its parents. Taking the deepest candidate first means
/// that one which is not yet among the ancestors is a direct parent.
inline Closure find_closure(const Adjacency& up, const Levels& levels, Index limit) {
  // Exact for a forest, and known before anything is allocated.
  require_closure_within(std::reduce(levels.depth.begin(), levels.depth.end(), Index{0}), limit);

  Adjacency by_turn;
  std::vector<Node> turn(up.nodes());
  std::vector<Node> reached_from(up.nodes(), -1);
  std::vector<Arc> edges;
  std::vector<Node> candidates;
  std::vector<Node> found;
  for (const Node node : levels.order) {
    candidates.assign(up[node].begin(), up[node].end());
    std::ranges::sort(candidates, std::greater(), [&](Node to) { return levels.depth[to]; });
    found.clear();
    const auto reach = [&](Node ancestor) {
      if (std::exchange(reached_from[ancestor], node) != node) found.push_back(ancestor);
    };
    for (const Node parent : candidates) {
      if (reached_from[parent] == node) continue;
      edges.push_back({node, parent});
      std::ranges::for_each(by_turn[turn[parent]], reach);
      reach(parent);
    }
    // Below a single parent, only the last entry is out of place.
    if (const auto stray = std::ranges::is_sorted_until(found); found.end() - stray == 1) {
      std::rotate(std::upper_bound(found.begin(), stray, *stray), stray, found.end());
    } else if (stray != found.end()) {
      std::ranges::sort(found);
    }
    require_closure_within(by_turn.arcs() + std::ssize(found), limit);
    turn[node] = by_turn.nodes();
    by_turn.append(found);
  }

  Closure closure{.ancestors = {}, .parents = Adjacency(up.nodes(), edges)};
  for (const Node position : turn) closure.ancestors.append(by_turn[position]);
  return closure;
}

}  // namespace semspace::detail
