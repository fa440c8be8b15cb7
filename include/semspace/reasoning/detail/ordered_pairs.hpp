#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>

// Counting the pairs that two lists of scores put in the same order, as for Kendall's tau.

namespace semspace::detail {

/// How often each rank has been met. It is a binary tree of counts, in which every walk has the
/// same length, so that no branch is mispredicted.
class RankCounts {
 public:
  explicit RankCounts(int ranks)
      : leaves_(std::bit_ceil(static_cast<std::size_t>(ranks))), counts_(2 * leaves_) {}

  void add(int rank) {
    for (std::size_t node = leaves_ + rank; node > 1; node /= 2) ++counts_[node];
  }

  [[nodiscard]] std::int64_t below(int rank) const {
    std::int64_t total = 0;
    for (std::size_t node = leaves_ + rank; node > 1; node /= 2) {
      total += counts_[node ^ 1U] * static_cast<int>(node & 1U);  // a left sibling
    }
    return total;
  }

 private:
  std::size_t leaves_;
  std::vector<int> counts_;
};

/// Of the pairs whose ratings differ.
struct OrderedPairs {
  std::int64_t all = 0;
  std::int64_t agreeing = 0;
  std::int64_t tied = 0;  ///< In their predictions.
};

/// Both lists hold the positions from 0, each with its score, and are left sorted. O(n log n).
inline OrderedPairs count_ordered_pairs(std::span<Scored<int>> ratings,
                                        std::span<Scored<int>> predictions, int threads) {
  parallel_tasks(2, threads_for(10 * std::ssize(ratings), threads) > 1 ? 2 : 1, [&](Index list) {
    std::ranges::sort(list == 0 ? ratings : predictions, ranks_before);
  });
  OrderedPairs pairs;
  std::vector<int> ranks(ratings.size());  // equal ratings share one, and the highest is 0
  int rank = 0;
  for (std::size_t i = 1, higher = 0; i < ratings.size(); ++i) {
    if (ratings[i].score != ratings[i - 1].score) {
      ++rank;
      higher = i;
    }
    ranks[ratings[i].label] = rank;
    pairs.all += static_cast<std::int64_t>(higher);
  }
  for (Scored<int>& prediction : predictions) prediction.label = ranks[prediction.label];

  // From the highest prediction down, each agrees with the better rated of those that came before.
  RankCounts seen(rank + 1);
  for (auto first = predictions.begin(), last = first; first != predictions.end(); first = last) {
    while (last != predictions.end() && last->score == first->score) ++last;
    const auto better_rated = [&] {
      std::int64_t total = 0;
      for (const auto& entry : std::span(first, last)) total += seen.below(entry.label);
      return total;
    };
    const std::int64_t before = better_rated();
    pairs.agreeing += before;
    for (const auto& entry : std::span(first, last)) seen.add(entry.label);
    if (last - first > 1) pairs.tied += better_rated() - before;
  }
  return pairs;
}

}  // namespace semspace::detail
