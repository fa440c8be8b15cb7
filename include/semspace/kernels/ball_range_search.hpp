#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// The search of a k-d tree for the points y with |x - y|² / gap(y) <= limit. A query tests hundreds
// of boxes, each in a few instructions, so the whole walk is one kernel. Neighbouring queries walk
// together: their tests of one box do not wait for each other, and read it from memory once.

namespace semspace::detail {

/// A k-d tree in flat arrays. Boxes are stored depth first.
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

struct RangeQuery {
  static constexpr Index most_at_once = 64;

  const double* point = nullptr;  ///< Padded as the corners are.
  double limit = 0;
  std::vector<RangeHit> hits{};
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
[[gnu::always_inline]] inline void search_leaf(const double* leaf, std::int32_t first,
                                               Index dimensions, RangeQuery& query) {
  using Doubles = Pack<double, Isa::bytes>;
  constexpr Index packs = BoxTree::leaf_size / Doubles::size;
  std::array<Doubles, packs> keys{};
  for (Index k = 0; k < dimensions; ++k, leaf += BoxTree::leaf_size) {
    const double x = query.point[k];
#pragma GCC unroll 16
    for (Index i = 0; i < packs; ++i) {
      const Doubles difference{Doubles::load(leaf + i * Doubles::size).lanes - x};
      keys[i].lanes += difference.lanes * difference.lanes;
    }
  }
  std::array<double, BoxTree::leaf_size> all;  // NOLINT(*-member-init): filled below
  Doubles found{};
#pragma GCC unroll 16
  for (Index i = 0; i < packs; ++i) {
    keys[i].lanes *= Doubles::load(leaf + i * Doubles::size).lanes;
    found.lanes = keys[i].lanes <= query.limit ? Doubles::broadcast(1).lanes : found.lanes;
    keys[i].store(&all[i * Doubles::size]);
  }
  if (found.sum() == 0) return;
  std::uint32_t within = 0;
  for (Index i = 0; i < BoxTree::leaf_size; ++i)
    within |= std::uint32_t{all[i] <= query.limit} << i;
  for (; within != 0; within &= within - 1) {
    const int i = std::countr_zero(within);
    query.hits.emplace_back() = {first + i, all[i]};
  }
}

/// Appends to each query's hits the points whose key is at most its limit. There must be from 1 to
/// `most_at_once` queries.
inline void range_search(const BoxTree& tree, std::span<RangeQuery> queries) {
  // Each is a box, and a bit for each query that reaches its parent.
  std::vector<std::pair<Index, std::uint64_t>> stack{
      {0, ~std::uint64_t{0} >> (64 - queries.size())}};
  dispatch([&]<class Isa>(Isa) {
    const Index dimensions = tree.corners.cols();
    while (!stack.empty()) {
      const auto [at, candidates] = stack.back();
      stack.pop_back();
      const BoxTree::Box box = tree.boxes[at];
      std::uint64_t reaching = 0;
      for (std::uint64_t left = candidates; left != 0; left &= left - 1) {
        const int i = std::countr_zero(left);
        const double squared =
            squared_distance_to_box<Isa>(queries[i].point, tree.corners[2 * at].data(),
                                         tree.corners[2 * at + 1].data(), tree.corners.stride());
        reaching |= std::uint64_t{squared <= queries[i].limit * box.greatest_gap} << i;
      }
      if (reaching != 0 && box.after != at + 1) {
        stack.emplace_back(tree.boxes[at + 1].after, reaching);
        stack.emplace_back(at + 1, reaching);
        continue;
      }
      for (; reaching != 0; reaching &= reaching - 1) {
        const auto leaf = tree.leaves[box.first / BoxTree::leaf_size * (dimensions + 1)];
        search_leaf<Isa>(leaf.data(), box.first, dimensions, queries[std::countr_zero(reaching)]);
      }
    }
  });
}

}  // namespace semspace::detail
