#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// nDCG at n: the sum of 1 / log2(1 + rank) over the relevant entries of a ranking, divided by the
/// most that `relevant_count` of them could reach.
template <class Ranking, class IsRelevant>
double normalized_gain(const Ranking& ranking, const IsRelevant& is_relevant, Index relevant_count,
                       Index n) {
  const auto discount = [](Index i) { return 1 / std::log2(static_cast<double>(i + 2)); };
  double gain = 0;
  for (Index i = 0; i < std::ssize(ranking); ++i) gain += is_relevant(ranking[i]) ? discount(i) : 0;
  double ideal = 0;
  for (Index i = 0; i < std::min(n, relevant_count); ++i) ideal += discount(i);
  return gain / ideal;
}

}  // namespace semspace::detail
