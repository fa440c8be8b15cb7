#pragma once

// Made-up hierarchies, and changes to them, for tests and benchmarks.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/hierarchy/hierarchy.hpp>

/// Nodes 0 to `size` - 1, each below `parent_of(node)`, or a root if that is the node itself.
template <std::invocable<int> ParentOf>
semspace::Hierarchy<int> tree_of(int size, ParentOf parent_of) {
  std::vector<std::pair<int, int>> edges;
  edges.reserve(size);
  for (int node = 0; node < size; ++node) edges.emplace_back(node, node == 0 ? 0 : parent_of(node));
  return semspace::Hierarchy<int>(edges);
}

/// After the roots, each node hangs below any earlier one.
inline semspace::Hierarchy<int> random_forest(int size, int roots = 1) {
  semspace::Random random(size);
  return tree_of(size, [&](int node) { return node < roots ? node : random.below(node); });
}

/// The same nodes and edges, labelled by position.
template <class Label>
semspace::Hierarchy<int> numbered(const semspace::Hierarchy<Label>& hierarchy) {
  std::vector<semspace::Arc> edges;
  for (semspace::Node node = 0; node < hierarchy.size(); ++node) {
    for (const auto parent : hierarchy.edges().lists()[node]) edges.push_back({node, parent});
  }
  return semspace::Hierarchy<int>(
      {semspace::LabelIndex<int>::numbered(hierarchy.size()), std::move(edges)});
}

/// Edits 1% of the nodes, in equal parts: adds a leaf, removes a node and hands its children to
/// its parents, or moves a node with all that is below it to any other place.
inline semspace::Hierarchy<int> edited(const semspace::Hierarchy<int>& before,
                                       semspace::Random& random) {
  std::vector<std::vector<int>> parents(std::ranges::max(before.labels()) + 1);
  for (const int node : before.labels()) parents[node] = before.parents(node);
  std::vector<bool> kept(parents.size());
  for (const int node : before.labels()) kept[node] = true;

  // The nodes reached by going up from `open`, and further up from those that `pass` accepts.
  const auto climb = [&](std::vector<int> open, auto pass) {
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (pass(open[i])) open.insert(open.end(), parents[open[i]].begin(), parents[open[i]].end());
    }
    return open;
  };
  for (int edit = 0; edit < before.size() / 100; ++edit) {
    const int node = before.labels()[random.below(before.size())];
    const int place = before.labels()[random.below(before.size())];
    if (edit % 3 == 0) {
      parents.push_back({place});
      kept.push_back(true);
    } else if (edit % 3 == 1) {
      kept[node] = false;
    } else if (std::ranges::count(climb({place}, [](int) { return true; }), node) == 0) {
      parents[node] = {place};
    }
  }

  std::vector<std::pair<int, int>> edges;
  for (int node = 0; node < std::ssize(parents); ++node) {
    if (!kept[node]) continue;
    edges.emplace_back(node, node);
    for (const int above : climb(parents[node], [&](int other) { return !kept[other]; })) {
      if (kept[above]) edges.emplace_back(node, above);
    }
  }
  return semspace::Hierarchy<int>(edges);
}

/// The F1 score of a ball's `is_a`, over all pairs.
template <class Ball, class Label>
double is_a_f1(const Ball& ball, const semspace::Hierarchy<Label>& hierarchy) {
  double accepted = 0;
  double right = 0;
  for (const Label& u : hierarchy.labels()) {
    for (const Label& v : hierarchy.labels()) {
      if (!ball.is_a(u, v)) continue;
      ++accepted;
      right += hierarchy.is_a(u, v) ? 1 : 0;
    }
  }
  return 2 * right / (accepted + static_cast<double>(hierarchy.closure().size()));
}
