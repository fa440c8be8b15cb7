#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/orthogonal_updates.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// The one-sided Jacobi SVD (Golub and Van Loan, section 8.6), for a square whose rows are nearly
// orthogonal already, so that few sweeps are needed. Rows that are orthogonal are never mixed.

namespace semspace::detail {

/// Singular values below this many rounding errors of the largest are returned as 0.
inline constexpr double zero_threshold = 32;

/// A = left' diag(values) right.
struct SquareSvd {
  SmallMatrix left;
  std::vector<double> values;  ///< In descending order.
  SmallMatrix right;           ///< Its rows are padded with zeros.
};

/// Rotates pairs of rows until the cosines of their first `n` entries are at most `accuracy`, and
/// returns their squared lengths. Rows that are only rounding errors, by `epsilon`, are left alone.
inline std::vector<double> orthogonalize_rows(Panel<double> rows, Index n, double accuracy,
                                              double epsilon) {
  constexpr int max_sweeps = 60;
  std::vector<double> squares(n);
  for (int sweep = 0, rotated = 1;; ++sweep) {
    for (Index i = 0; i < n; ++i) squares[i] = dot_of(rows.row(i), rows.row(i), n);
    if (rotated == 0 || sweep == max_sweeps) return squares;
    const double noise = epsilon * epsilon * largest_magnitude(squares.data(), n);
    const double zero = zero_threshold * zero_threshold * noise;
    rotated = 0;
    for (Index i = 0; i < n; ++i) {
      for (Index j = i + 1; j < n; ++j) {
        const double larger = std::max(squares[i], squares[j]);
        const double smaller = std::min(squares[i], squares[j]);
        if (larger <= zero) continue;
        const double dot = dot_of(rows.row(i), rows.row(j), n);
        const double allowed = smaller <= zero ? 16 * noise : accuracy * accuracy * smaller;
        if (dot * dot <= allowed * larger) continue;
        const double cotangent = (squares[j] - squares[i]) / (2 * dot);  // of twice the angle
        const double t = std::copysign(1.0, cotangent) /
                         (std::abs(cotangent) + std::sqrt(1 + cotangent * cotangent));
        const double c = 1 / std::sqrt(1 + t * t);
        rotate_pair(rows.row(i), rows.row(j), rows.cols, c, c * t);
        squares[i] -= t * dot;
        squares[j] += t * dot;
        rotated = 1;
      }
    }
  }
}

/// Both factors are orthonormal to `tolerance`. `epsilon` is that of the type that `a` came from.
inline SquareSvd jacobi_svd(Panel<const double> a, double tolerance, double epsilon,
                            Random& random) {
  constexpr double own_epsilon = std::numeric_limits<double>::epsilon();
  const Index n = a.rows;
  const Index half = round_up(n, max_block);
  Workspace<double> memory;
  const Panel<double> rows = memory.panel(n, 2 * half);  // [A I] becomes [diag(values) right, left]
  set_zero(rows);
  copy_panel(a, rows);
  for (Index i = 0; i < n; ++i) rows.row(i)[half + i] = 1;
  const double accuracy = std::max(tolerance / (16 * std::sqrt(n)), 4 * own_epsilon);
  const std::vector<double> squares = orthogonalize_rows(rows, n, accuracy, epsilon);

  SquareSvd f{SmallMatrix(n, n), std::vector<double>(n), zero_matrix(n, half)};
  const std::vector<Index> order = descending_order(squares);
  Index rank = 0;
  for (Index i = 0; i < n; ++i) {
    f.values[i] = std::sqrt(squares[order[i]]);
    std::copy_n(rows.row(order[i]) + half, n, &f.left(i, 0));
    if (f.values[i] > 0) add_scaled(rows.row(order[i]), 1 / f.values[i], &f.right(i, 0), n);
    if (f.values[i] > zero_threshold * epsilon * f.values[0]) ++rank;
  }
  const RowVectors<double> right{panel_of(f.right), n, 1};
  if (rank < n)
    orthonormalize(right.range(rank, n - rank), right.range(0, rank), own_epsilon, random);
  return f;
}

}  // namespace semspace::detail
