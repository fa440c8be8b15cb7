#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>

// "u is a kind of v" is answered by comparing their directed distance with a threshold of u's own.
// One threshold for all nodes fails on a forest, whose roots lie at any depth.

namespace semspace::detail {

/// d(u, v), plus the amount by which v is farther from the origin than u.
inline double directed_distance(double distance, double depth_u, double depth_v) {
  return distance + std::max(depth_v - depth_u, 0.0);
}

struct LabelledDistance {
  double distance;
  bool positive;
};

/// The threshold with the best F1 score, just above the last distance that it accepts. `known`
/// holds all of a node's positives and its nearest negatives; it is sorted here. Beyond
/// `most_negatives` of those there may be any number of others, so the threshold goes no further.
template <class = void>
double best_threshold(std::span<LabelledDistance> known, Index most_negatives) {
  constexpr double greatest_margin = 0.01;
  std::ranges::sort(known, {}, &LabelledDistance::distance);
  const Index positives = std::ranges::count_if(known, &LabelledDistance::positive);
  double threshold = 0;
  double best = 0;
  Index right = 0;
  for (Index i = 0; i < std::ssize(known) && i - right < most_negatives; ++i) {
    right += known[i].positive ? 1 : 0;
    const double half_f1 = static_cast<double>(right) / static_cast<double>(i + 1 + positives);
    if (half_f1 <= best) continue;
    best = half_f1;
    const double room = i + 1 < std::ssize(known) ? known[i + 1].distance - known[i].distance : 1;
    threshold = known[i].distance + std::min(room / 2, greatest_margin);
  }
  return threshold;
}

}  // namespace semspace::detail
