#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/triplets.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// An error within the tolerance can still be all that a short row of V holds, and a cosine would
// scale it up. The steps here make such a row accurate or exactly 0. U = A V / s then follows.

namespace semspace::detail {

/// Overwrites some rows of V with the columns of `values`, and keeps V orthonormal. Returns
/// how many of the first columns changed by no more than `negligible`.
template <Real Scalar>
Index replace_rows(SvdProblem<Scalar>& problem, DenseValues<Scalar>& v, std::span<const int> rows,
                   const DenseValues<Scalar>& values, double negligible = 0) {
  Index unchanged = 0;
  double change = 0;
  double length = 0;
  for (Index j = 0; j < v.cols(); ++j) {
    double changes = 0;
    double squares = 0;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const double old = std::exchange(v(rows[i], j), values(j, i));
      changes += (values(j, i) - old) * (values(j, i) - old);
      squares += old * old;
    }
    change = std::max(change, std::sqrt(changes));
    if (change <= negligible) ++unchanged;
    length = std::max(length, std::sqrt(squares));
  }
  const double allowed = std::min(problem.tolerance, default_svd_tolerance<Scalar>) / 8;
  if (change * (2 * length + change) <= allowed) return unchanged;  // a bound on the change in V'V
  const ColumnVectors<Scalar> columns(v, problem.threads);
  const double rounding = std::numeric_limits<Scalar>::epsilon();
  columns.combine(panel_of(cholesky_qr(columns, rounding, problem.random).inverse));
  return 0;
}

/// For a matrix whose entries are hidden: zeroes the rows of V in components without an axis. A
/// product is exactly 0 outside the neighbours of its input, so each is a step of a breadth-first
/// search, which starts from the rows that are too long to be noise.
template <Real Scalar>
void zero_unreached_rows(SvdProblem<Scalar>& problem, DenseValues<Scalar>& v) {
  constexpr int max_depth = 50;
  const Index n = v.rows();
  // Shorter rows hold at most a tenth of an axis between them, so V keeps its rank without them.
  const double long_enough = std::sqrt(0.1 / static_cast<double>(n));
  Workspace<Scalar> memory;
  const auto room = RowVectors<Scalar>::allocate(memory, 2, n, 1);
  room.clear();
  Scalar* const reached = room[0];  // random weights, so that no sum cancels
  Scalar* const neighbours = room[1];
  for (Index i = 0; i < n; ++i) neighbours[i] = largest_magnitude(&v(i, 0), v.cols()) > long_enough;

  std::vector<int> unreached = numbers_below(n);
  for (int depth = 0; depth < max_depth; ++depth) {
    const auto reach = [&](int row) {
      if (neighbours[row] != 0) reached[row] = static_cast<Scalar>(1 + problem.random.uniform());
      return neighbours[row] != 0;
    };
    if (std::erase_if(unreached, reach) == 0) {
      replace_rows(problem, v, unreached, zero_matrix<Scalar>(v.cols(), std::ssize(unreached)));
      return;
    }
    if (unreached.empty()) return;
    problem.multiply(problem.a, room.range(0, 1), room.range(1, 1));
  }
}

/// The rows of V whose residual is not small beside their own length: more than
/// 10 sqrt(tolerance) of it, which is far above what a typical row has, or more than half.
template <Real Scalar>
std::vector<int> inaccurate_rows(const Measurement<Scalar>& m, double tolerance) {
  const double squared_share = std::min(100 * tolerance, 0.25);
  std::vector<int> rows = numbers_below(std::ssize(m.row_errors));
  std::erase_if(rows, [&](int i) { return !(m.row_errors[i] > squared_share * m.row_squares[i]); });
  return rows;
}

/// Solves G v = s^2 v for some rows of V while the others are held fixed, by Jacobi iteration.
/// Returns a column for each of those rows, which is 0 if the row does not settle.
template <Real Scalar>
DenseValues<Scalar> solve_for_rows(SvdProblem<Scalar>& problem, const Triplets<Scalar>& f,
                                   const Measurement<Scalar>& m, std::span<const int> rows) {
  const Index size = std::ssize(rows);
  const Index significant = f.count_significant();
  const std::vector<int> all = numbers_below(problem.a.rows());
  const auto g = problem.a.submatrix({all, rows});
  // Together the steps cost no more than one product of each axis with the whole matrix.
  const Index steps =
      std::clamp<Index>(problem.a.info().entries / (g->info().entries + size), 1, 30);

  // The first step, A' u / s, has been taken. Each later change is G / s^2 times the one before.
  DenseValues<Scalar> x(f.count(), size);
  DenseValues<Scalar> changes(f.count(), size);
  std::vector<double> errors(size);
  for (Index j = 0; j < f.count(); ++j) {
    for (Index i = 0; i < size; ++i) {
      const Scalar old = f.v(rows[i], j);
      x(j, i) = j < significant ? static_cast<Scalar>(m.images(j, rows[i]) / f.s[j]) : old;
      changes(j, i) = x(j, i) - old;
      const double rounding = 32 * std::numeric_limits<Scalar>::epsilon() * x(j, i);
      if (j < significant) errors[i] += rounding * rounding;
    }
  }
  DenseValues<Scalar> products(max_block, size);
  for (Index first = 0; first < significant; first += max_block) {
    const Index count = std::min(max_block, significant - first);
    for (Index step = 0; step < steps; ++step) {
      g->multiply_gram(panel_of(changes).middle_rows(first, count),
                       panel_of(products).middle_rows(0, count));
      for (Index j = first; j < first + count; ++j) {
        Scalar* const next = &products(j - first, 0);
        const double value = f.s[j] * f.s[j];
        const bool converges = norm_of(next, size) < value * norm_of(&changes(j, 0), size);
        scale(next, size, converges ? 1 / value : 0);
        std::copy_n(next, size, &changes(j, 0));
        add_scaled(next, 1, &x(j, 0), size);
      }
    }
  }
  for (Index i = 0; i < size; ++i) {
    double squares = 0;
    for (Index j = 0; j < significant; ++j) {
      errors[i] += static_cast<double>(changes(j, i)) * changes(j, i);
      squares += static_cast<double>(x(j, i)) * x(j, i);
    }
    for (Index j = 0; j < significant && 4 * errors[i] > squares; ++j) x(j, i) = 0;
  }
  return x;
}

}  // namespace semspace::detail
