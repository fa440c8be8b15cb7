#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/all_pairs.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/poincare/detail/likely_pairs.hpp>
#include <semspace/poincare/detail/points.hpp>

namespace semspace::detail {

/// A node with its positives, which are nodes that it is related to, and its negatives. Each array
/// has the positives in [0, `positives`) and the negatives in [`positives`, `size`).
struct Sample {
  /// Starts with no negatives, and room for `most_negatives`.
  void reset(Node of, std::span<const Node> related, std::span<const double> related_weights,
             Index most_negatives) {
    node = of;
    weights = related_weights;
    size = positives = std::ssize(related);
    if (const Index room = size + most_negatives + all_pairs_padding; room > std::ssize(others)) {
      others.resize(room);
      for (auto* values : {&squared, &cosh, &scratch, &slope, &curvature}) values->resize(room);
    }
    std::ranges::copy(related, others.begin());
  }

  /// cosh d(x, y) = 1 + 2 |x - y|² / (gap(x) gap(y)).
  void measure(const TrainingPoints& points) {
    squared_distances(points.rows, node, std::span(others).first(size), squared.data());
    const double half_gap = points.gaps[node] / 2;
    for (Index i = 0; i < size; ++i) cosh[i] = 1 + squared[i] / (half_gap * points.gaps[others[i]]);
  }

  [[nodiscard]] bool is_likely(Index positive) const {
    return !weights.empty() && is_likely_weight(weights[positive]);
  }

  /// A likely pair counts for less than one that was given.
  [[nodiscard]] double importance(Index positive) const { return is_likely(positive) ? 0.1 : 1; }

  Node node = 0;
  Index positives = 0;
  Index size = 0;
  std::vector<Node> others;
  std::span<const double> weights;  ///< Of the positives; empty if they have none.
  std::vector<double> squared;      ///< |x - y|²
  std::vector<double> cosh;         ///< cosh d(x, y)

  // Set by a loss.
  std::vector<double> slope;      ///< ∂loss/∂cosh d
  std::vector<double> curvature;  ///< Σ |∂term/∂d| over its terms, which bounds ∂²loss/∂d²
  std::vector<double> scratch;
};

}  // namespace semspace::detail
