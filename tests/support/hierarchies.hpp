#pragma once

// Made-up hierarchies, and changes to them, for tests and benchmarks.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/ranking.hpp>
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

struct AnswerScores {
  double r_precision = 0;  ///< The share of ancestors among as many best labels by `kind_of`.
  double parent = 0;       ///< How often the first of `likely_parents` is one.
  double f1 = 0;           ///< Of `is_a`.
};

/// How well a ball answers about at most `most` evenly spaced nodes, each against all others.
template <class Ball, class Label>
AnswerScores answer_scores(const Ball& ball, const semspace::Hierarchy<Label>& hierarchy,
                           semspace::Index most = 1000) {
  AnswerScores scores;
  double asked = 0;
  double accepted_and_true = 0;
  for (semspace::Index i = 0; i < hierarchy.size(); i += 1 + hierarchy.size() / most) {
    const Label& u = hierarchy.labels()[i];
    const auto ancestors = std::ssize(hierarchy.ancestors(u));
    semspace::TopN best(ancestors);
    for (semspace::Index j = 0; const Label& v : hierarchy.labels()) {
      if (j++ == i) continue;
      const double score = ball.kind_of(u, v);
      best.offer(j - 1, score);
      accepted_and_true += score > 0 ? 1 : 0;
      scores.f1 += score > 0 && hierarchy.is_a(u, v) ? 2 : 0;
    }
    if (ancestors == 0) continue;
    ++asked;
    accepted_and_true += static_cast<double>(ancestors);
    for (const auto& found : std::move(best).ranked(hierarchy.labels())) {
      scores.r_precision += hierarchy.is_a(u, found.label) ? 1 / static_cast<double>(ancestors) : 0;
    }
    for (const auto& found : ball.likely_parents(u, 1)) {
      scores.parent += hierarchy.edges().contains(u, found.label) ? 1 : 0;
    }
  }
  return {scores.r_precision / asked, scores.parent / asked, scores.f1 / accepted_and_true};
}
