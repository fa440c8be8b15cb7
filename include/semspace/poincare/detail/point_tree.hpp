#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/kernels/ball_range_search.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/poincare/geometry.hpp>

namespace semspace::detail {

/// A k-d tree for exact range searches in the ball. Seen from x, points y are in the order of the
/// key |x - y|² / gap(y), so a box can be skipped if its nearest corner and its greatest gap give
/// too much. Trained points cluster tightly, and a search reads few of them.
class PointTree {
 public:
  explicit PointTree(Panel<const double> points)
      : points_(points.rows, points.cols),
        order_(points.rows),
        tree_{{},
              PaddedRows(4 * (points.rows / leaf_size + 1), points.cols),
              PaddedRows((points.rows / leaf_size + 1) * (points.cols + 1), leaf_size)} {
    std::iota(order_.begin(), order_.end(), 0);
    gaps_.reserve(points.rows);
    for (const Node node : order_) {
      std::copy_n(points.row(node), points.cols, points_[node].begin());
      gaps_.push_back(gap_of(points_[node]));
    }
    if (!order_.empty()) build(0, points.rows);
  }

  /// The node at each place. Neighbours in this list are near each other.
  [[nodiscard]] std::span<const Node> order() const noexcept { return order_; }

  /// Finds the nodes that are as near to `from` as the farthest of `targets`, and perhaps a few
  /// more. They include `from` and the targets, so every key that a caller compares comes from the
  /// same arithmetic, and equal points tie exactly.
  void search(Node from, std::span<const Node> targets, std::vector<RangeHit>& hits) const {
    double limit = 0;
    for (const Node target : targets) {
      double squared = 0;
      squared_distances(points_, from, {&target, 1}, &squared);
      limit = std::max(limit, squared / gaps_[target]);
    }
    hits.clear();
    // The slack is far above any difference in rounding.
    range_search(tree_, points_[from].data(), limit * (1 + 1e-9) + 1e-300, hits);
  }

 private:
  static constexpr Index leaf_size = BoxTree::leaf_size;

  // NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the size
  void build(Index first, Index count) {
    const auto nodes = std::span(order_).subspan(first, count);
    const Index at = std::ssize(tree_.boxes);
    const auto low = tree_.corners[2 * at];
    const auto high = tree_.corners[2 * at + 1];
    std::ranges::fill(low, 1);
    std::ranges::fill(high, -1);
    for (const Node node : nodes) {
      for (Index k = 0; k < points_.cols(); ++k) {
        low[k] = std::min(low[k], points_[node][k]);
        high[k] = std::max(high[k], points_[node][k]);
      }
    }
    const auto [least, greatest] = std::ranges::minmax(nodes, {}, [&](Node n) { return gaps_[n]; });
    tree_.boxes.push_back({static_cast<Node>(first), static_cast<Node>(at + 1), gaps_[greatest]});
    if (count <= leaf_size) {
      fill_leaf(first, nodes);
      return;
    }

    Index axis = 0;
    for (Index k = 1; k < points_.cols(); ++k) {
      if (high[k] - low[k] > high[axis] - low[axis]) axis = k;
    }
    // A point is in range within about sqrt(gap), so that counts as one more axis.
    const bool by_gap =
        2 * (std::sqrt(gaps_[greatest]) - std::sqrt(gaps_[least])) > high[axis] - low[axis];
    const Index half = (count / leaf_size + 1) / 2 * leaf_size;
    std::ranges::nth_element(nodes, nodes.begin() + half, {},
                             [&](Node node) { return by_gap ? gaps_[node] : points_[node][axis]; });
    build(first, half);
    build(first + half, count - half);
    tree_.boxes[at].after = static_cast<Node>(tree_.boxes.size());
  }

  void fill_leaf(Index first, std::span<const Node> nodes) {
    const Index dimensions = points_.cols();
    const Index top = first / leaf_size * (dimensions + 1);
    std::ranges::fill(tree_.leaves[top + dimensions], std::numeric_limits<double>::quiet_NaN());
    for (Index i = 0; i < std::ssize(nodes); ++i) {
      for (Index k = 0; k < dimensions; ++k) tree_.leaves[top + k][i] = points_[nodes[i]][k];
      tree_.leaves[top + dimensions][i] = 1 / gaps_[nodes[i]];
    }
  }

  PaddedRows points_;
  std::vector<double> gaps_;
  std::vector<Node> order_;
  BoxTree tree_;
};

}  // namespace semspace::detail
