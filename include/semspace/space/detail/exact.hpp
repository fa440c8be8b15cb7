#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

// Every score that a search returns comes from this one kernel. It sums in double, in an order
// that depends on nothing but the row's size, so equal rows tie exactly wherever they stand.

namespace semspace::detail {

/// Loads as many scalars as `Doubles` has lanes.
template <class Doubles, Real Scalar>
[[gnu::always_inline]] inline Doubles load_widened(const Scalar* from) noexcept {
  using Narrow = Pack<Scalar, Doubles::size* static_cast<int>(sizeof(Scalar))>;
  const auto narrow = Narrow::load(from).lanes;
  // GCC 12 makes one instruction of this, but four of __builtin_convertvector.
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) __attribute__((always_inline)) {
    return Doubles{typename Doubles::Lanes{narrow[Lane]...}};
  }(std::make_integer_sequence<int, Doubles::size>{});
}

/// The sum over j of row[j]^Power weights[j].
template <int Power, class Doubles, Real Scalar>
[[gnu::always_inline]] inline double weighted_sum(const Scalar* row, const double* weights,
                                                  Index size) noexcept {
  const auto add_term = [&](Doubles& sum, Index at) __attribute__((always_inline)) {
    auto term = load_widened<Doubles>(row + at);
    if constexpr (Power == 2) term.lanes *= term.lanes;
    sum.lanes += term.lanes * Doubles::load(weights + at).lanes;
  };
  constexpr Index width = Doubles::size;
  std::array<Doubles, 4> sums{};  // four chains hide the latency of an addition
  Index at = 0;
  for (; at + 4 * width <= size; at += 4 * width) {
#pragma GCC unroll 4
    for (int chain = 0; chain < 4; ++chain) add_term(sums[chain], at + chain * width);
  }
  for (; at + width <= size; at += width) add_term(sums[0], at);
  double rest = 0;
  for (; at < size; ++at) rest += (Power == 2 ? double{row[at]} * row[at] : row[at]) * weights[at];
  return Doubles{(sums[0].lanes + sums[1].lanes) + (sums[2].lanes + sums[3].lanes)}.sum() + rest;
}

/// sums[i] = the sum over j of rows(i, j)^Power weights[j].
template <int Power, Real Scalar>
[[gnu::noinline]] void weighted_sums(Panel<const Scalar> rows, const double* weights,
                                     double* sums) {
  dispatch([&]<class Isa>(Isa) {
    for (Index i = 0; i < rows.rows; ++i) {
      sums[i] = weighted_sum<Power, Pack<double, Isa::bytes>>(rows.row(i), weights, rows.cols);
    }
  });
}

/// Whether a sum of squares lies far enough inside the range of a double to have lost nothing.
inline bool is_sound(double squares) noexcept { return squares > 1e-280 && squares < 1e280; }

/// The Euclidean length, at any scale.
inline double length_of(const Eigen::VectorXd& vector) {
  if (const double squares = vector.squaredNorm(); is_sound(squares)) return std::sqrt(squares);
  double length = 0;
  for (const double value : vector) length = value == 0 ? length : std::hypot(length, value);
  return length;
}

/// The Euclidean length of each row, once its axes are multiplied by `scales`.
template <Real Scalar>
std::vector<double> row_lengths(Panel<const Scalar> rows, const Eigen::VectorXd& scales,
                                int threads) {
  const Eigen::VectorXd weights = scales.cwiseAbs2();
  std::vector<double> lengths(static_cast<std::size_t>(rows.rows));
  parallel_shares(rows.rows, threads_for(rows.rows * rows.cols / 8, threads), [&](Share share) {
    double* const out = lengths.data();
    weighted_sums<2>(rows.middle_rows(share.begin, share.size()), weights.data(),
                     out + share.begin);
    for (Index i = share.begin; i < share.end; ++i) {
      const auto row = Eigen::VectorX<Scalar>::Map(rows.row(i), rows.cols);
      out[i] = is_sound(out[i]) ? std::sqrt(out[i])
                                : length_of(row.template cast<double>().cwiseProduct(scales));
    }
  });
  return lengths;
}

}  // namespace semspace::detail
