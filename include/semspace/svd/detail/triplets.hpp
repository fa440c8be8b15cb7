#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/jacobi_svd.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/signs.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// From the right singular vectors to whole triplets, and the measurement of their errors.

namespace semspace::detail {

/// An SVD without labels.
template <Real Scalar>
struct Triplets {
  DenseValues<Scalar> u{};
  std::vector<double> s;
  DenseValues<Scalar> v;

  [[nodiscard]] Index count() const { return std::ssize(s); }

  /// How many of the first values are large enough to divide by.
  [[nodiscard]] Index count_significant() const {
    const double least = default_svd_tolerance<Scalar> * s[0];
    return std::count_if(s.begin(), s.end(), [&](double value) { return value > least; });
  }
};

/// Triplets as measured against the matrix itself.
template <Real Scalar>
struct Measurement {
  std::vector<double> residuals;  ///< |A' u - s v| over the first value; 0 if left out.
  double overlap = 0;  ///< The largest entry of U'U - I, where A V = U S and no value is tiny.
  DenseValues<Scalar> images;  ///< A' u, a row for each triplet.

  /// For each row of V, the squared lengths of that row in A'U - V S and in V S. Axes whose value
  /// is not significant are left out.
  std::vector<Scalar> row_errors;
  std::vector<Scalar> row_squares;

  [[nodiscard]] double residual() const {
    return largest_magnitude(residuals.data(), std::ssize(residuals));
  }
};

/// It may leave out the first `known` triplets.
template <Real Scalar>
Measurement<Scalar> measure(SvdProblem<Scalar>& problem, const Triplets<Scalar>& f,
                            Index known = 0) {
  const Index k = f.count();
  const Index n = f.v.rows();
  const Index significant = f.count_significant();
  Workspace<Scalar> memory;
  const auto room = RowVectors<Scalar>::allocate(memory, k + max_block, n, problem.threads);
  room.clear_padding();
  Measurement<Scalar> m{.residuals = std::vector<double>(k),
                        .images = uninitialized_values<Scalar>(k, n),
                        .row_errors = std::vector<Scalar>(n),
                        .row_squares = std::vector<Scalar>(n)};
  const auto add_squares = [n](const Scalar* x, double factor, std::vector<Scalar>& sums) {
    as_vector(sums.data(), n) += (static_cast<Scalar>(factor) * as_vector(x, n)).cwiseAbs2();
  };
  for (Index first = 0; first < k; first += max_block) {
    const Index count = std::min(max_block, k - first);
    const RowVectors<Scalar> v = room.range(first, count);
    const RowVectors<Scalar> residuals = room.range(k, count);
    const Panel<Scalar> images = panel_of(m.images).middle_rows(first, count);
    copy_transposed(panel_of(f.v).middle_cols(first, count), v.panel());
    if (first + count <= known) continue;
    problem.a.multiply_transposed(panel_of(f.u).middle_cols(first, count), images);
    for (Index i = 0; i < count; ++i) {
      std::copy_n(images.row(i), n, residuals[i]);
      add_scaled(v[i], -f.s[first + i], residuals[i], n);
      m.residuals[first + i] = norm_of(residuals[i], n) / f.s[0];
      if (first + i >= significant) continue;
      add_squares(residuals[i], 1, m.row_errors);
      add_squares(v[i], f.s[first + i], m.row_squares);
    }
    // u_i . u_j = v_i . A' u_j / s_i, which spares a pass over the long vectors.
    const SmallMatrix dots = room.range(0, first + count).dots(residuals);
    for (Index i = 0; i < dots.rows(); ++i) {
      m.overlap = std::max(m.overlap, largest_magnitude(&dots(i, 0), count) / f.s[i]);
    }
  }
  return m;
}

/// U = A V / `divisors`.
template <Real Scalar>
void multiply_columns(TallOperator<Scalar>& a, Triplets<Scalar>& f,
                      const std::vector<double>& divisors) {
  if (f.u.size() == 0) f.u = uninitialized_values<Scalar>(a.rows(), f.count());
  Workspace<Scalar> memory;
  for (Index first = 0; first < f.count(); first += max_block) {
    const Index count = std::min(max_block, f.count() - first);
    const Panel<Scalar> x = memory.panel(count, a.cols(), a.cols() | max_block);
    copy_transposed(panel_of(f.v).middle_cols(first, count), x);
    for (Index i = 0; i < count; ++i) scale(x.row(i), x.cols, 1 / divisors[first + i]);
    a.multiply(x, panel_of(f.u).middle_cols(first, count));
  }
}

/// Replaces the triplets by the thin SVD of U diag(weights), which must equal A V. Unlike A v / s,
/// this is accurate and orthonormal for values that are small or zero.
template <Real Scalar>
void refine_triplets(SvdProblem<Scalar>& problem, Triplets<Scalar>& f,
                     const std::vector<double>& weights) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  const Index k = f.count();
  std::vector<int> zero_rows = numbers_below(f.u.rows());
  std::erase_if(zero_rows, [&](int row) { return largest_magnitude(&f.u(row, 0), k) > 0; });

  const ColumnVectors<Scalar> u(f.u, problem.threads);
  CholeskyStep qr =
      cholesky_qr(u, epsilon * std::max(f.s[0] / weights[0], epsilon), problem.random);
  for (Index i = 0; i < k; ++i) scale(&qr.lower(i, 0), k, weights[i]);
  const double tolerance = std::min(problem.tolerance, default_svd_tolerance<Scalar>);
  const SquareSvd core = jacobi_svd(panel_of(qr.lower), tolerance, epsilon, problem.random);
  u.combine(panel_of(product_of(panel_of(core.right), panel_of(qr.inverse))));
  ColumnVectors<Scalar>(f.v, problem.threads).combine(panel_of(core.left));
  f.s = core.values;

  // The random directions that complete U leave rounding errors on the other axes.
  std::vector<double> squares(k);
  for (const int row : zero_rows) {
    for (Index j = 0; j < k; ++j) squares[j] += f.u(row, j) * f.u(row, j);
  }
  for (const int row : zero_rows) {
    for (Index j = 0; j < k; ++j) {
      if (squares[j] < tolerance * tolerance / 100) f.u(row, j) = 0;
    }
  }
}

/// Sets U from the values and V, and refines all three if that is not accurate enough.
/// The first `known` have been measured before.
template <Real Scalar>
Measurement<Scalar> complete_triplets(SvdProblem<Scalar>& problem, Triplets<Scalar>& f,
                                      Index known = 0) {
  std::vector<double> divisors(f.count(), 1);
  if (f.count_significant() == f.count()) {
    divisors = f.s;
    // Where this side decides the signs, settling them now spares a pass over the long one.
    if (problem.a.info().transposed) {
      apply_signs(panel_of(f.v), leading_signs(panel_of(f.v)), problem.threads);
    }
    multiply_columns(problem.a, f, divisors);
    Measurement<Scalar> m = measure(problem, f, known);
    const double allowed_overlap = std::min(problem.tolerance, default_svd_tolerance<Scalar>) / 2;
    if (m.residual() <= problem.tolerance && m.overlap <= allowed_overlap) return m;
  } else {
    multiply_columns(problem.a, f, divisors);
  }
  refine_triplets(problem, f, divisors);
  return measure(problem, f);
}

}  // namespace semspace::detail
