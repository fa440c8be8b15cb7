#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The vector `values` / `divisor`. The division comes after the dot product, so that cos(a, b)
/// equals cos(b, a) to the last bit.
struct ScaledVector {
  std::vector<double> values{};
  double divisor = 1;

  void negate() {
    for (double& value : values) value = -value;
  }
};

/// A few vectors, and a formula that turns a row's dot products with them into its score. No score
/// may fall as a product rises, so that upper bounds on the products give one on the score.
/// No row from `begin` to `end` reaches a score unless its first product reaches `least_product`.
template <class Q>
concept SearchQuery = requires(const Q& query, Index row, std::array<double, Q::terms> products) {
  { query.vectors } -> std::convertible_to<std::array<ScaledVector, Q::terms>>;
  { query.excluded } -> std::convertible_to<std::vector<Index>>;  // in ascending order
  { query.score(row, products) } -> std::same_as<double>;
  { query.least_product(0.0, row, row) } -> std::same_as<double>;
};

/// score = product + offset + shift_weight * shifts[row].
struct LinearQuery {
  static constexpr int terms = 1;

  std::array<ScaledVector, terms> vectors{};
  std::vector<Index> excluded{};
  double limit = unlimited;  ///< 1 for cosines, which rounding could carry past it.
  double offset = 0;
  const double* shifts = nullptr;
  double shift_weight = 1;

  [[nodiscard]] double score(Index row, std::array<double, terms> products) const {
    const double unshifted = std::clamp(products[0], -limit, limit) + offset;
    return shifts == nullptr ? unshifted : unshifted + shift_weight * shifts[row];
  }

  [[nodiscard]] double least_product(double score, Index begin, Index end) const {
    double shift = shifts == nullptr ? 0 : -unlimited;
    for (Index row = begin; shifts != nullptr && row < end; ++row) {
      shift = std::max(shift, shift_weight * shifts[row]);
    }
    const double rounding = 1e-15 * (std::abs(score) + std::abs(offset) + std::abs(shift));
    const double least = score - offset - shift - rounding;
    return least > -limit ? least : -unlimited;
  }

  /// Turns every score into its opposite.
  void negate() {
    vectors[0].negate();
    offset = -offset;
    shift_weight = -shift_weight;
  }
};

/// "a is to b as c is to what?" by Levy and Goldberg's 3CosMul, with cosines moved to [0, 1].
/// The vectors are b, c and -a.
struct RatioQuery {
  static constexpr int terms = 3;
  static constexpr double epsilon = 1e-6;  // as in gensim

  std::array<ScaledVector, terms> vectors{};
  std::vector<Index> excluded{};

  [[nodiscard]] static double score(Index /*row*/, std::array<double, terms> cosines) {
    const auto moved = [](double cosine) { return (1 + std::clamp(cosine, -1.0, 1.0)) / 2; };
    return moved(cosines[0]) * moved(cosines[1]) / (moved(-cosines[2]) + epsilon);
  }

  [[nodiscard]] static double least_product(double /*score*/, Index /*begin*/, Index /*end*/) {
    return -unlimited;
  }
};

}  // namespace semspace::detail
