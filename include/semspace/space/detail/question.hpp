#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>

namespace semspace::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// A vector to hold against rows. A row's *product* with it is
/// row . vector / (the row's divisor * divisor).
struct Probe {
  Eigen::VectorXd vector;
  double divisor = 1;
};

/// A probe whose products are cosines, if the rows' divisors are their lengths.
///
/// The vector is scaled by a power of two, which rounds nothing. So no dot product overflows, and
/// cos(a, b) equals cos(b, a) to the last bit.
inline Probe cosine_probe(Eigen::VectorXd vector, double length) {
  if (length == 0) return {std::move(vector)};
  const double scale = std::ldexp(1.0, -std::max(std::ilogb(length), -1000));
  vector *= scale;
  return {std::move(vector), length * scale};
}

/// Turns a row's products with a few probes into its score. No score may fall as a product rises,
/// so that bounds on the products give a bound on the score. If `is_plain()`, the score depends
/// on the first product alone, which must be at least `least_product(score)` to reach that score.
/// If `copies_tie()`, equal rows have equal scores.
template <class Q>
concept Question = requires(const Q& question, Index row, std::array<double, Q::terms> products) {
  { question.probes } -> std::convertible_to<std::array<Probe, Q::terms>>;
  { question.excluded } -> std::convertible_to<std::vector<Index>>;  // in rising order
  { question.score(row, products) } -> std::same_as<double>;
  { question.least_product(0.0) } -> std::same_as<double>;
  { question.is_plain() } -> std::same_as<bool>;
  { question.copies_tie() } -> std::same_as<bool>;
};

/// score = product + offset + shift_weight * shifts[row].
struct LinearQuestion {
  static constexpr int terms = 1;

  std::array<Probe, terms> probes{};
  std::vector<Index> excluded{};
  double limit = unlimited;  ///< 1 for cosines, which rounding could carry past it.
  double offset = 0;
  const double* shifts = nullptr;
  double shift_weight = 1;

  [[nodiscard]] double score(Index row, std::array<double, terms> products) const {
    const double unshifted = std::clamp(products[0], -limit, limit) + offset;
    return shifts == nullptr ? unshifted : unshifted + shift_weight * shifts[row];
  }

  /// The same in place, for an Eigen array with a column for each row from `first` on.
  template <class Products>
  void score_all(Index first,
                 Products&& products) const {  // NOLINT(*-missing-std-forward): a block
    using Scalar = typename std::remove_cvref_t<Products>::Scalar;
    const auto most = static_cast<Scalar>(limit);
    if (limit != unlimited) products = products.max(-most).min(most);
    const auto unshifted = products.template cast<double>() + offset;
    if (shifts != nullptr) {
      const auto own = Eigen::RowVectorXd::Map(shifts + first, products.size());
      products = (unshifted + shift_weight * own.array()).template cast<Scalar>();
    } else if (offset != 0) {
      products = unshifted.template cast<Scalar>();
    }
  }

  [[nodiscard]] double least_product(double score) const {
    const double least = score - offset - 1e-15 * (std::abs(score) + std::abs(offset));
    return least > -limit ? least : -unlimited;
  }

  [[nodiscard]] bool is_plain() const { return shifts == nullptr; }
  [[nodiscard]] bool copies_tie() const { return shifts == nullptr; }

  /// The question with the opposite scores.
  [[nodiscard]] LinearQuestion operator-() const {
    LinearQuestion opposite = *this;
    opposite.probes[0].vector *= -1;
    opposite.offset *= -1;
    opposite.shift_weight *= -1;
    return opposite;
  }
};

/// "a is to b as c is to what?" by Levy and Goldberg's 3CosMul, with cosines moved to [0, 1].
/// The probes are b, c and -a.
struct RatioQuestion {
  static constexpr int terms = 3;
  static constexpr double epsilon = 1e-6;  // as in gensim

  std::array<Probe, terms> probes{};
  std::vector<Index> excluded{};

  [[nodiscard]] static double score(Index /*row*/, std::array<double, terms> cosines) {
    const auto moved = [](double cosine) { return (1 + std::clamp(cosine, -1.0, 1.0)) / 2; };
    return moved(cosines[0]) * moved(cosines[1]) / (moved(-cosines[2]) + epsilon);
  }

  /// The same for an Eigen array with a row for each probe. The scores replace the first row.
  template <class Cosines>
  static void score_all(Index /*first*/, Cosines& cosines) {
    const auto moved = [](const auto& cosine) { return (1 + cosine.max(-1.0).min(1.0)) * 0.5; };
    cosines.row(0) =
        moved(cosines.row(0)) * moved(cosines.row(1)) / (moved(-cosines.row(2)) + epsilon);
  }

  [[nodiscard]] static bool is_plain() { return false; }
  [[nodiscard]] static double least_product(double /*score*/) { return -unlimited; }
  [[nodiscard]] static bool copies_tie() { return true; }
};

}  // namespace semspace::detail
