#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// The search of a k-d tree for the points y with |x - y|² / gap(y) <= limit. A query tests hundreds
// of boxes, each in a few instructions, so the whole walk is one kernel.

namespace semspace::detail {

/// A k-d tree in flat arrays. Boxes are stored depth first, so a search needs no stack.
struct BoxTree {
  static constexpr Index leaf_size = 32;

  struct Box {
    std::int32_t first;  ///< Its first place in the order of the leaves: a multiple of `leaf_size`.
    std::int32_t after;  ///< The next box that is not inside this one.
    double greatest_gap;
  };

  std::vector<Box> boxes;
  PaddedRows corners;  ///< Two rows for each box: the lowest corner and the highest.
  /// For each leaf, a row for each axis and then one of 1 / gap, with a column for each point.
  /// Columns that are left over hold NaN.
  PaddedRows leaves;
};

struct RangeHit {
  std::int32_t place;
  double key;  ///< |x - y|² / gap(y)
};

template <class Isa>
[[gnu::always_inline]] inline double squared_distance_to_box(const double* x, const double* low,
                                                             const double* high, Index size) {
  using Doubles = BallLanes<Isa>;
  Doubles sum{};
  for (Index at = 0; at < size; at += Doubles::size) {
    const auto here = Doubles::load(x + at);
    const auto least = Doubles::load(low + at);
    const auto most = Doubles::load(high + at);
    Doubles nearest{here.lanes < least.lanes ? least.lanes : here.lanes};
    nearest.lanes = nearest.lanes > most.lanes ? most.lanes : nearest.lanes;
    sum.lanes += (here.lanes - nearest.lanes) * (here.lanes - nearest.lanes);
  }
  return sum.sum();
}

template <class Isa>
[[gnu::always_inline]] inline void keys_of_leaf(const double* x, Index dimensions,
                                                const double* leaf, double* keys) {
  using Doubles = Pack<double, Isa::bytes>;
  for (Index i = 0; i < BoxTree::leaf_size; i += Doubles::size) {
    Doubles sum{};
    for (Index k = 0; k < dimensions; ++k) {
      const Doubles difference{Doubles::load(leaf + k * BoxTree::leaf_size + i).lanes - x[k]};
      sum.lanes += difference.lanes * difference.lanes;
    }
    sum.lanes *= Doubles::load(leaf + dimensions * BoxTree::leaf_size + i).lanes;
    sum.store(keys + i);
  }
}

/// Appends to `hits` each point whose key is at most `limit`. `x` is padded as the corners are.
inline void range_search(const BoxTree& tree, const double* x, double limit,
                         std::vector<RangeHit>& hits) {
  dispatch([&]<class Isa>(Isa) {
    const Index dimensions = tree.corners.cols();
    for (Index at = 0; at < std::ssize(tree.boxes);) {
      const BoxTree::Box& box = tree.boxes[at];
      const double squared = squared_distance_to_box<Isa>(
          x, tree.corners[2 * at].data(), tree.corners[2 * at + 1].data(), tree.corners.stride());
      if (squared > limit * box.greatest_gap) {
        at = box.after;
      } else if (box.after == ++at) {
        std::array<double, BoxTree::leaf_size> keys;  // NOLINT(*-member-init): filled below
        const auto leaf = tree.leaves[box.first / BoxTree::leaf_size * (dimensions + 1)];
        keys_of_leaf<Isa>(x, dimensions, leaf.data(), keys.data());
        for (std::int32_t i = 0; i < BoxTree::leaf_size; ++i) {
          if (keys[i] <= limit) hits.push_back({box.first + i, keys[i]});
        }
      }
    }
  });
}

}  // namespace semspace::detail
