#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/poincare/detail/padded_rows.hpp>
#include <semspace/poincare/detail/row_scan.hpp>

namespace semspace::detail {

/// A k-d tree for exact range searches in the ball. Seen from x, points y are in the order of
/// their spread |x - y|² / gap(y), so a box can be skipped if its nearest corner and its greatest
/// gap give too much. Trained points cluster tightly, and a search reads few of them.
class PointTree {
 public:
  struct Hit {
    Node node;
    double spread;
  };

  explicit PointTree(const DenseValues<double>& points)
      : dimensions_(points.cols()),
        gaps_(rim_gaps(points)),
        order_(points.rows()),
        tiles_((points.rows() + tile - 1) / tile * (dimensions_ + 1), tile),
        corners_(4 * (points.rows() / tile + 1), dimensions_),
        points_(points.rows(), dimensions_) {
    std::iota(order_.begin(), order_.end(), 0);
    for (const Node node : order_) points_.vector(node) = points.row(node);
    if (!order_.empty()) build(0, points.rows());
  }

  /// Every node, such that neighbours in the list are near each other.
  [[nodiscard]] std::span<const Node> order() const noexcept { return order_; }

  /// The nodes whose spread from `from` is no greater than that of the farthest of `targets`,
  /// and perhaps a few more. They include `from` and the targets, so every spread that a caller
  /// compares comes from the same arithmetic, and equal points tie exactly.
  std::span<const Hit> search(Node from, std::span<const Node> targets,
                              std::vector<Hit>& buffer) const {
    buffer.resize(order_.size() + 1);
    return dispatch([&]<class Isa>(Isa) {
      const RowMath<Isa> math{points_.width()};
      const double* const x = points_[from];
      double limit = 0;
      for (const Node target : targets) {
        limit = std::max(limit, math.squared_distance(x, points_[target]) / gaps_[target]);
      }
      limit = limit * (1 + 1e-9) + 1e-300;  // Far above any difference in rounding.

      Hit* end = buffer.data();
      for (Index at = 0; at < std::ssize(boxes_);) {
        const Box& box = boxes_[at];
        const bool skipped = squared_distance_to_box<Isa>(x, at) > limit * box.greatest_gap;
        if (!skipped && box.after == at + 1) end = scan_tile<Isa>(x, box.first, limit, end);
        at = skipped ? box.after : at + 1;
      }
      return std::span<const Hit>(buffer.data(), end);
    });
  }

 private:
  static constexpr Index tile = 32;  // Points in a leaf, stored axis by axis, then 1 / gap.

  // Boxes are stored depth first, so a search needs no stack.
  struct Box {
    Index first;  // in `order_`
    Index after;  // the next box that is not inside this one
    double greatest_gap;
  };

  // NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the size
  void build(Index first, Index count) {
    const auto nodes = std::span(order_).subspan(first, count);
    const Index at = std::ssize(boxes_);
    auto low = corners_.vector(2 * at);
    auto high = corners_.vector(2 * at + 1);
    low = high = points_.vector(nodes[0]);
    for (const Node node : nodes) {
      low = low.cwiseMin(points_.vector(node));
      high = high.cwiseMax(points_.vector(node));
    }
    const auto gap_of = [&](Node node) { return gaps_[node]; };
    const auto [least, greatest] = std::ranges::minmax(nodes, {}, gap_of);
    boxes_.push_back({first, at + 1, gaps_[greatest]});
    if (count <= tile) {
      fill_tile(first, nodes);
      return;
    }

    // A point is in range within about sqrt(gap), so that counts as one more axis.
    Index axis = 0;
    const double widest = (high - low).maxCoeff(&axis);
    const bool by_gap = 2 * (std::sqrt(gaps_[greatest]) - std::sqrt(gaps_[least])) > widest;
    const Index half = (count / tile + 1) / 2 * tile;
    std::ranges::nth_element(nodes, nodes.begin() + half, {},
                             [&](Node node) { return by_gap ? gaps_[node] : points_[node][axis]; });
    build(first, half);
    build(first + half, count - half);
    boxes_[at].after = std::ssize(boxes_);
  }

  void fill_tile(Index first, std::span<const Node> nodes) {
    const Index top = first / tile * (dimensions_ + 1);
    for (Index i = 0; i < std::ssize(nodes); ++i) {
      for (Index k = 0; k < dimensions_; ++k) tiles_[top + k][i] = points_[nodes[i]][k];
      tiles_[top + dimensions_][i] = 1 / gaps_[nodes[i]];
    }
  }

  template <class Isa>
  [[gnu::always_inline]] double squared_distance_to_box(const double* x, Index box) const {
    using Doubles = Pack<double, Isa::bytes>;
    Doubles total{};
    for (Index i = 0; i < corners_.width(); i += Doubles::size) {
      const auto here = Doubles::load(x + i);
      const auto low = Doubles::load(corners_[2 * box] + i);
      const auto high = Doubles::load(corners_[2 * box + 1] + i);
      Doubles nearest{here.lanes < low.lanes ? low.lanes : here.lanes};
      nearest.lanes = nearest.lanes > high.lanes ? high.lanes : nearest.lanes;
      total.lanes += (here.lanes - nearest.lanes) * (here.lanes - nearest.lanes);
    }
    return total.sum();
  }

  template <class Isa>
  [[gnu::always_inline]] Hit* scan_tile(const double* x, Index first, double limit,
                                        Hit* end) const {
    using Doubles = Pack<double, Isa::bytes>;
    const double* const values = tiles_[first / tile * (dimensions_ + 1)];
    std::array<double, tile> spreads;  // NOLINT(*-member-init): filled below
    for (Index i = 0; i < tile; i += Doubles::size) {
      Doubles total{};
      for (Index k = 0; k < dimensions_; ++k) {
        const Doubles difference{Doubles::load(values + k * tile + i).lanes - x[k]};
        total.lanes += difference.lanes * difference.lanes;
      }
      total.lanes *= Doubles::load(values + dimensions_ * tile + i).lanes;
      total.store(&spreads[i]);
    }
    for (Index i = 0; i < std::min(tile, std::ssize(order_) - first); ++i) {
      if (spreads[i] <= limit) *end++ = {order_[first + i], spreads[i]};
    }
    return end;
  }

  Index dimensions_;
  std::vector<double> gaps_;
  std::vector<Node> order_;
  std::vector<Box> boxes_;
  PaddedRows tiles_;
  PaddedRows corners_;  // Two rows for each box: the lowest corner and the highest.
  PaddedRows points_;
};

}  // namespace semspace::detail
