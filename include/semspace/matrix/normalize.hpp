#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/stored_matrix.hpp>

// Every norm here is Euclidean, and a row or column of zeros stays zero. An entry that is not
// finite would spoil its whole line, so each call throws `InvalidArgument` and names it. 0 threads
// is every core.

namespace semspace {
namespace detail {

/// Whether a sum of squares has neither overflowed nor lost digits to underflow.
template <Real Scalar>
bool in_safe_range(Scalar squares) {
  using Limits = std::numeric_limits<Scalar>;
  return squares >= Limits::min() / Limits::epsilon() && squares <= Limits::max();
}

template <Lines lines, Real Scalar>
Eigen::VectorXd norms_of(const SparseValues<Scalar>& a, int threads) {
  Eigen::VectorXd norms = line_sums<lines>(a, threads, [](Index, Index, double value) {
    // A square that underflows is made to look like one that overflows. No float's does either.
    if (std::same_as<Scalar, double> && value * value < 1e-290 && value != 0) [[unlikely]] {
      return std::numeric_limits<double>::infinity();
    }
    return value * value;
  });
  if (std::isfinite(norms.sum())) {
    norms = norms.cwiseSqrt();
    return norms;
  }
  norms.setZero();
  for (Index row = 0; row < a.rows(); ++row) {
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      double& norm = norms[lines == Lines::rows ? row : entry.col()];
      norm = std::hypot(norm, entry.value());
    }
  }
  return norms;
}

struct LineNorms {
  Eigen::VectorXd rows;
  Eigen::VectorXd cols;
};

template <Real Scalar>
LineNorms line_norms(const SparseValues<Scalar>& a) {
  return {norms_of<Lines::rows>(a, 1), norms_of<Lines::cols>(a, 1)};
}

/// The norms, with 1 for a line of zeros so that they can be divided by.
template <Lines lines, Sparse M>
Eigen::VectorXd divisors_of(const M& a, int threads) {
  Eigen::VectorXd norms = norms_of<lines>(a.values(), threads);
  if (!std::isfinite(norms.sum())) {
    require_finite_entries(a, "normalise");
    throw InvalidArgument("cannot normalise lines whose lengths are too large for a double");
  }
  for (double& norm : norms) norm += static_cast<double>(norm == 0);
  return norms;
}

template <Sparse M, std::invocable<Index, Index> Divisor>
M divide_entries(const M& a, int threads, const Divisor& divisor) {
  const auto divide = [&](Index row, Index col, double value) { return value / divisor(row, col); };
  return {a.row_labels(), a.col_labels(), map_entries<ScalarOf<M>>(a.values(), divide, threads)};
}

}  // namespace detail

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  const Eigen::VectorXd rows = detail::divisors_of<detail::Lines::rows>(a, threads);
  return detail::divide_entries(a, threads, [&](Index row, Index) { return rows[row]; });
}

/// Scales each column to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_cols(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  const Eigen::VectorXd cols = detail::divisors_of<detail::Lines::cols>(a, threads);
  return detail::divide_entries(a, threads, [&](Index, Index col) { return cols[col]; });
}

/// a(i, j) / sqrt(|row i| |column j|). Rows and columns cannot all have length 1, but this brings
/// both nearer, so that well-known labels do not take over an SVD.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_all(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  Eigen::VectorXd rows = detail::divisors_of<detail::Lines::rows>(a, threads);
  Eigen::VectorXd cols = detail::divisors_of<detail::Lines::cols>(a, threads);
  rows = rows.cwiseSqrt();
  cols = cols.cwiseSqrt();
  return detail::divide_entries(a, threads,
                                [&](Index row, Index col) { return rows[row] * cols[col]; });
}

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const DenseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  DenseValues<Scalar> values = detail::same_cells<Scalar>(a.values());
  detail::parallel_shares(
      a.rows(), detail::threads_for(values.size() / 4, threads), [&](detail::Share share) {
        for (Index i = share.begin; i < share.end && a.cols() > 0; ++i) {
          const auto row = a.values().row(i);
          if (const Scalar squares = row.squaredNorm(); detail::in_safe_range(squares)) {
            values.row(i) = row / std::sqrt(squares);
          } else {
            if (!row.allFinite()) detail::require_finite_entries(a, "normalise");
            values.row(i) = row;
            values.row(i).stableNormalize();
          }
        }
      });
  return {a.row_labels(), a.col_labels(), std::move(values)};
}

}  // namespace semspace
