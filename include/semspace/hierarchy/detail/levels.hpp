#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <semspace/hierarchy/adjacency.hpp>

namespace semspace::detail {

/// The nodes of a graph from the top down, where arcs point upwards.
struct Levels {
  std::vector<Node> order;  ///< Each node after those it points to, unless a cycle prevents it.
  std::vector<int> depth;   ///< The longest path upwards through nodes earlier in `order`.
  Node before_cycle = 0;    ///< How many were placed before the first cycle had to be broken.
};

/// Kahn's algorithm, in O(nodes + arcs). Where only cycles are left it goes on at the node that
/// most others point to, so that the hubs of a general graph come out on top.
template <class = void>
Levels find_levels(const Adjacency& up) {
  const Node nodes = up.nodes();
  const Adjacency down = up.reversed();
  Levels levels{.order = {}, .depth = std::vector<int>(nodes), .before_cycle = nodes};
  std::vector<Index> waiting_for(nodes);
  std::vector<Node> hubs;  // the greatest last
  const auto place = [&](Node node) {
    waiting_for[node] = 0;
    levels.order.push_back(node);
  };

  for (Node node = 0; node < nodes; ++node) {
    waiting_for[node] = std::ssize(up[node]);
    if (up[node].empty()) place(node);
  }
  for (Node next = 0; next < nodes; ++next) {
    if (next == std::ssize(levels.order)) {
      if (hubs.empty()) {
        levels.before_cycle = next;
        hubs.resize(nodes);
        std::iota(hubs.begin(), hubs.end(), 0);
        std::ranges::sort(hubs, {}, [&](Node node) { return std::pair(down[node].size(), -node); });
      }
      while (waiting_for[hubs.back()] == 0) hubs.pop_back();
      place(hubs.back());
    }
    const Node node = levels.order[next];
    for (const Node below : down[node]) {
      if (waiting_for[below] == 0) continue;
      levels.depth[below] = std::max(levels.depth[below], levels.depth[node] + 1);
      if (--waiting_for[below] == 0) place(below);
    }
  }
  return levels;
}

/// One cycle, with its first node repeated at the end; empty if there is none.
template <class = void>
std::vector<Node> find_cycle(const Adjacency& up, const Levels& levels) {
  if (levels.before_cycle == up.nodes()) return {};
  // Each node that Kahn's algorithm left over points to another one, so a walk among them loops.
  std::vector<bool> left_over(up.nodes(), true);
  for (Node i = 0; i < levels.before_cycle; ++i) left_over[levels.order[i]] = false;
  std::vector<bool> walked(up.nodes());
  std::vector<Node> walk{levels.order[levels.before_cycle]};
  while (!walked[walk.back()]) {
    walked[walk.back()] = true;
    walk.push_back(*std::ranges::find_if(up[walk.back()], [&](Node to) { return left_over[to]; }));
  }
  return {std::ranges::find(walk, walk.back()), walk.end()};
}

}  // namespace semspace::detail
