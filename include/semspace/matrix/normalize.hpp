#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

// Every norm here is Euclidean, and a row or column of zeros stays zero.

namespace semspace {
namespace detail {

struct LineNorms {
  Eigen::VectorXd rows;
  Eigen::VectorXd cols;
};

template <Real Scalar>
LineNorms line_norms(const SparseValues<Scalar>& a) {
  // In units of the largest entry, so that very large and very small values can be squared.
  double unit = std::numeric_limits<double>::min();
  if (a.nonZeros() > 0) unit = std::max<double>(unit, a.coeffs().abs().maxCoeff());
  const double per_unit = 1 / unit;
  LineNorms squares{Eigen::VectorXd::Zero(a.rows()), Eigen::VectorXd::Zero(a.cols())};
  for (Index row = 0; row < a.rows(); ++row) {
    double sum = 0;
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      const double value = entry.value() * per_unit;
      sum += value * value;
      squares.cols[entry.col()] += value * value;
    }
    squares.rows[row] = sum;
  }
  return {squares.rows.cwiseSqrt() * unit, squares.cols.cwiseSqrt() * unit};
}

template <LabelType RowLabel, LabelType ColLabel, Real Scalar, std::invocable<Index, Index> Divisor>
SparseMatrix<RowLabel, ColLabel, Scalar> divide_entries(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, const Divisor& divisor) {
  const auto divide = [&](Index row, Index col, Scalar value) {
    const double by = divisor(row, col);
    return by == 0 ? 0 : value / by;
  };
  return {a.row_labels(), a.col_labels(), map_entries<Scalar>(a.values(), divide)};
}

}  // namespace detail

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a) {
  const auto norms = detail::line_norms(a.values());
  return detail::divide_entries(a, [&](Index row, Index) { return norms.rows[row]; });
}

/// Scales each column to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_cols(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a) {
  const auto norms = detail::line_norms(a.values());
  return detail::divide_entries(a, [&](Index, Index col) { return norms.cols[col]; });
}

/// a(i, j) / sqrt(|row i| |column j|). Rows and columns cannot all have length 1, but this brings
/// both nearer, so that well-known labels do not take over an SVD.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_all(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a) {
  const auto norms = detail::line_norms(a.values());
  const Eigen::VectorXd rows = norms.rows.cwiseSqrt();
  const Eigen::VectorXd cols = norms.cols.cwiseSqrt();
  return detail::divide_entries(a, [&](Index row, Index col) { return rows[row] * cols[col]; });
}

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const DenseMatrix<RowLabel, ColLabel, Scalar>& a) {
  DenseValues<Scalar> values = a.values();
  if (values.cols() > 0) {
    for (auto row : values.rowwise()) row.stableNormalize();
  }
  return {a.row_labels(), a.col_labels(), std::move(values)};
}

}  // namespace semspace
