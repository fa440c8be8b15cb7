#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

// Every score that a search returns comes from this one kernel. It sums in double, in an order
// that depends on nothing but the row's size, so equal rows tie exactly wherever they stand.

namespace semspace::detail {

/// For each of the first `Rows` rows, the sum over j of row[j]^Power weights[j].
template <int Power, int Rows, class Doubles, Real Scalar>
[[gnu::always_inline]] inline std::array<double, Rows> weighted_sum(
    Panel<const Scalar> rows, const double* weights) noexcept {
  constexpr Index width = Doubles::size;
  std::array<double, Rows> totals{};
  if (rows.cols < width) {
    for (int i = 0; i < Rows; ++i) {
      for (Index at = 0; at < rows.cols; ++at) {
        const double value = rows.row(i)[at];
        totals[i] += (Power == 2 ? value * value : value) * weights[at];
      }
    }
    return totals;
  }
  const auto add = [&](std::array<Doubles, Rows>& sums, Index at, const auto& keep)
                       __attribute__((always_inline)) {
                         const Doubles weight = keep(Doubles::load(weights + at));
#pragma GCC unroll 4
                         for (int i = 0; i < Rows; ++i) {
                           Doubles term = keep(load_widened<Doubles>(rows.row(i) + at));
                           if constexpr (Power == 2) term.lanes *= term.lanes;
                           sums[i].lanes += term.lanes * weight.lanes;
                         }
                       };
  std::array<Doubles, Rows> even;  // two chains hide the latency of an addition
  std::array<Doubles, Rows> odd;
#pragma GCC unroll 4
  for (int i = 0; i < Rows; ++i) even[i] = odd[i] = Doubles{};
  const auto whole = [](const Doubles& x) __attribute__((always_inline)) { return x; };
  Index at = 0;
  for (; at + 2 * width <= rows.cols; at += 2 * width) {
    add(even, at, whole);
    add(odd, at + width, whole);
  }
  if (at + width <= rows.cols) add(even, at, whole);
  if (const Index rest = rows.cols % width; rest > 0) {
    add(odd, rows.cols - width,
        [rest](const Doubles& x) __attribute__((always_inline)) { return x.only_last(rest); });
  }
#pragma GCC unroll 4
  for (int i = 0; i < Rows; ++i) totals[i] = Doubles{even[i].lanes + odd[i].lanes}.sum();
  return totals;
}

/// out[i] = `finish(i, sum)` for each row's `weighted_sum`. A division or a root in `finish` is
/// nearly free, because it overlaps the next rows' sums.
template <int Power, Real Scalar, std::invocable<Index, double> Finish>
[[gnu::noinline]] void weighted_sums(Panel<const Scalar> rows, const double* weights, double* out,
                                     Finish finish) {
  dispatch([=]<class Isa>(Isa) {
    Index first = 0;
    const auto take = [&]<int Rows>() __attribute__((always_inline)) {
      for (; first + Rows <= rows.rows; first += Rows) {
        const auto sums = weighted_sum<Power, Rows, Pack<double, Isa::bytes>>(
            rows.middle_rows(first, Rows), weights);
#pragma GCC unroll 4
        for (int i = 0; i < Rows; ++i) out[first + i] = finish(first + i, sums[i]);
      }
    };
    // A compiler may fuse the scalar loop for four rows and not for one, so narrow rows go singly.
    if (rows.cols >= Pack<double, Isa::bytes>::size) take.template operator()<4>();
    take.template operator()<1>();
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
    weighted_sums<2>(rows.middle_rows(share.begin, share.size()), weights.data(), out + share.begin,
                     [](Index, double sum) { return is_sound(sum) ? std::sqrt(sum) : 0; });
    for (Index i = share.begin; i < share.end; ++i) {
      if (out[i] > 0) continue;
      const auto row = Eigen::VectorX<Scalar>::Map(rows.row(i), rows.cols);
      out[i] = length_of(row.template cast<double>().cwiseProduct(scales));
    }
  });
  return lengths;
}

}  // namespace semspace::detail
