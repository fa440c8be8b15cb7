#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/random.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/matrix/storage.hpp>

#include "support/test.hpp"

template <class Scalar>
ss::DenseValues<Scalar> normal_values(ss::Index rows, ss::Index cols, std::uint64_t seed) {
  ss::Random random(seed);
  ss::DenseValues<Scalar> values(rows, cols);
  for (Scalar& value : values.reshaped()) value = static_cast<Scalar>(random.normal());
  return values;
}

/// Labels that are never their positions: 1000, 1001, and so on.
inline constexpr int first_label = 1000;

inline ss::LabelIndex<int> int_labels(ss::Index count) {
  return ss::LabelIndex<int>::numbered(count, first_label);
}

/// The n best of `scores`, by sorting them all.
inline ss::Ranking<int> sorted_top(const Eigen::VectorXd& scores, std::size_t n,
                                   const std::vector<int>& left_out = {}) {
  ss::Ranking<int> all;
  for (int i = 0; i < scores.size(); ++i) {
    if (std::ranges::count(left_out, first_label + i) == 0)
      all.push_back({first_label + i, scores[i]});
  }
  std::ranges::sort(all, {},
                    [](const auto& entry) { return std::pair(-entry.score, entry.label); });
  all.resize(std::min(n, all.size()));
  return all;
}

inline void check_same_ranking(const ss::Ranking<int>& found, const ss::Ranking<int>& expected) {
  REQUIRE(labels_of(found) == labels_of(expected));
  for (std::size_t i = 0; i < found.size(); ++i) {
    REQUIRE(found[i].score == Approx(expected[i].score).epsilon(1e-10).margin(1e-13));
  }
}
