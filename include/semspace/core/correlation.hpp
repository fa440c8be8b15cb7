#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// Each value's rank, from 1 for the smallest. Equal values share the mean of their ranks.
/// Throws `InvalidArgument` on NaN.
inline std::vector<double> average_ranks(std::span<const double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
    throw InvalidArgument("cannot rank values that include NaN");
  }
  const Index count = std::ssize(values);
  std::vector<std::pair<double, Index>> sorted(values.size());
  for (Index i = 0; i < count; ++i) sorted[i] = {values[i], i};
  std::sort(sorted.begin(), sorted.end());

  std::vector<double> ranks(values.size());
  for (Index begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && sorted[end].first == sorted[begin].first) ++end;
    const double shared = static_cast<double>(begin + 1 + end) / 2;
    for (Index i = begin; i < end; ++i) ranks[sorted[i].second] = shared;
  }
  return ranks;
}

/// Spearman's correlation, which is Pearson's on the average ranks, in O(n log n).
/// It is 0 if either side has fewer than two distinct values.
inline double spearman(std::span<const double> a, std::span<const double> b) {
  detail::require_count("values to correlate", std::ssize(b), std::ssize(a));
  const auto ranks_a = average_ranks(a);
  const auto ranks_b = average_ranks(b);
  const double mean = static_cast<double>(a.size() + 1) / 2;
  double covariance = 0;
  double variance_a = 0;
  double variance_b = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    covariance += (ranks_a[i] - mean) * (ranks_b[i] - mean);
    variance_a += (ranks_a[i] - mean) * (ranks_a[i] - mean);
    variance_b += (ranks_b[i] - mean) * (ranks_b[i] - mean);
  }
  return covariance == 0 ? 0 : covariance / std::sqrt(variance_a * variance_b);
}

}  // namespace semspace
