#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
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
  template <class = void>
  explicit PointTree(Panel<const double> points)
      : points_(points.rows, points.cols),
        order_(points.rows),
        places_(points.rows),
        tree_{{},
              PaddedRows(4 * (points.rows / leaf_size + 1), points.cols),
              PaddedRows((points.rows / leaf_size + 1) * (points.cols + 1), leaf_size)} {
    std::iota(order_.begin(), order_.end(), 0);
    gaps_.reserve(points.rows);
    for (const Node node : order_) {
      std::copy_n(points.row(node), points.cols, points_[node].begin());
      gaps_.push_back(gap_of(points_[node]));
    }
    std::vector<std::pair<double, Node>> keys(points.rows);
    if (!order_.empty()) build(0, keys);
    for (Node place = 0; const Node node : order_) places_[node] = place++;
  }

  /// The node at each place. Neighbours in this list are near each other.
  [[nodiscard]] std::span<const Node> order() const noexcept { return order_; }

  [[nodiscard]] Node place_of(Node node) const { return places_[node]; }

  /// Makes `query` one for the places that are as near to the node `from` as the farthest of the
  /// nodes `targets`, and perhaps a few more. They include `from` and the targets, so every key
  /// that a caller compares comes from the same arithmetic, and equal points tie exactly.
  void prepare(RangeQuery& query, Node from, std::span<const Node> targets) const {
    double limit = 0;
    for (const Node target : targets) {
      double squared = 0;
      squared_distances(points_, places_[from], {&places_[target], 1}, &squared);
      limit = std::max(limit, squared / gaps_[places_[target]]);
    }
    query.point = points_[places_[from]].data();
    query.limit = limit * (1 + 1e-9) + 1e-300;  // far above any difference in rounding
    query.hits.clear();
  }

  void search(std::span<RangeQuery> queries) const { range_search(tree_, queries); }

 private:
  static constexpr Index leaf_size = BoxTree::leaf_size;

  // Builds the box of the places from `first`, one for each of `keys`, which is scratch space.
  template <class = void>
  // NOLINTNEXTLINE(misc-no-recursion): the depth is logarithmic in the size
  void build(Index first, std::span<std::pair<double, Node>> keys) {
    const Index count = std::ssize(keys);
    const Index at = std::ssize(tree_.boxes);
    const auto low = tree_.corners[2 * at];
    const auto high = tree_.corners[2 * at + 1];
    std::ranges::fill(low, 1);
    std::ranges::fill(high, -1);
    for (Index place = first; place < first + count; ++place) {
      for (Index k = 0; k < points_.cols(); ++k) {
        low[k] = std::min(low[k], points_[place][k]);
        high[k] = std::max(high[k], points_[place][k]);
      }
    }
    const auto [least, greatest] = std::ranges::minmax(std::span(gaps_).subspan(first, count));
    tree_.boxes.push_back({static_cast<Node>(first), static_cast<Node>(at + 1), greatest});
    if (count <= leaf_size) return fill_leaf(first, count);

    Index axis = 0;
    for (Index k = 1; k < points_.cols(); ++k) {
      if (high[k] - low[k] > high[axis] - low[axis]) axis = k;
    }
    // A point is in range within about sqrt(gap). One great gap would bring its whole box in range,
    // so such points are split off first.
    const bool by_gap = greatest > 4 * least && 8 * std::sqrt(greatest) > high[axis] - low[axis];
    // The middle of the range, unlike the median, seldom cuts through a cluster.
    const double middle = by_gap ? greatest / 4 : (low[axis] + high[axis]) / 2;
    Index below = by_gap ? 0 : leaf_size / 2;
    for (Node i = 0; i < count; ++i) {
      keys[i] = {by_gap ? gaps_[first + i] : points_[first + i][axis], i};
      below += keys[i].first < middle ? 1 : 0;
    }
    const Index leaves = (count + leaf_size - 1) / leaf_size;
    const Index fewest = 1 + leaves / 32;  // which bounds the depth
    const Index split = std::clamp(below / leaf_size, fewest, leaves - fewest) * leaf_size;
    std::nth_element(keys.begin(), keys.begin() + split, keys.end());
    move_to_front(first, keys, split);
    build(first, keys.first(split));
    build(first + split, keys.subspan(split));
    tree_.boxes[at].after = static_cast<Node>(tree_.boxes.size());
  }

  // Moves the points that the first `split` of `keys` name to the places from `first`. Points move
  // with their places, so that every later pass reads memory in order.
  void move_to_front(Index first, std::span<const std::pair<double, Node>> keys, Index split) {
    std::vector<char> in_front(keys.size());
    for (const auto& key : keys.first(split)) in_front[key.second] = 1;
    for (Index left = 0, right = split; left < split; ++left) {
      if (in_front[left] != 0) continue;
      while (in_front[right] == 0) ++right;
      const Index a = first + left;
      const Index b = first + right++;
      std::ranges::swap_ranges(points_[a], points_[b]);
      std::swap(gaps_[a], gaps_[b]);
      std::swap(order_[a], order_[b]);
    }
  }

  void fill_leaf(Index first, Index count) {
    const Index dimensions = points_.cols();
    const Index top = first / leaf_size * (dimensions + 1);
    std::ranges::fill(tree_.leaves[top + dimensions], std::numeric_limits<double>::quiet_NaN());
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < dimensions; ++k) tree_.leaves[top + k][i] = points_[first + i][k];
      tree_.leaves[top + dimensions][i] = 1 / gaps_[first + i];
    }
  }

  PaddedRows points_;
  std::vector<double> gaps_;
  std::vector<Node> order_;
  std::vector<Node> places_;
  BoxTree tree_;
};

}  // namespace semspace::detail
