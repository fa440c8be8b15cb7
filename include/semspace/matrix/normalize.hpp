#pragma once

#include <cmath>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/matrix/detail/line_norms.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
#include <semspace/matrix/entries.hpp>
#include <semspace/matrix/stored_matrix.hpp>

// Every norm here is Euclidean, and a row or column of zeros stays zero. An entry that is not
// finite would spoil its whole line, so each call throws `InvalidArgument` and names it. 0 threads
// is every core.

namespace semspace {
namespace detail {

/// The norms, with 1 for a line of zeros so that they can be divided by.
template <Lines lines, Sparse M>
ScaledNorms divisors_of(const M& a, int threads) {
  ScaledNorms divisors = scaled_norms<lines>(a.values(), threads);
  for (double& norm : divisors.norms) {
    if (!std::isfinite(norm)) require_finite_entries(a, "normalise");
    if (norm == 0) norm = 1;
  }
  return divisors;
}

template <Lines lines, Sparse M>
M normalize_lines(const M& a, int threads) {
  const ScaledNorms divisors = divisors_of<lines>(a, threads);
  const auto divide = [&](Index row, Index col, double value) {
    const Index line = lines == Lines::rows ? row : col;
    return value * divisors.scale(line) / divisors.norms[line];
  };
  return {a.row_labels(), a.col_labels(), map_entries<ScalarOf<M>>(a.values(), divide, threads)};
}

/// 1 / sqrt(norm) for each line, which a double holds whatever the norm.
template <Lines lines, Sparse M>
Eigen::VectorXd inverse_root_norms(const M& a, int threads) {
  auto [factors, scales] = divisors_of<lines>(a, threads);
  factors = factors.cwiseSqrt().cwiseInverse();
  for (Index line = 0; const double scale : scales) factors[line++] *= std::sqrt(scale);
  return std::move(factors);
}

}  // namespace detail

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  return detail::normalize_lines<detail::Lines::rows>(a, threads);
}

/// Scales each column to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_cols(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  return detail::normalize_lines<detail::Lines::cols>(a, threads);
}

/// a(i, j) / sqrt(|row i| |column j|). Rows and columns cannot all have length 1, but this brings
/// both nearer, so that well-known labels do not take over an SVD.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> normalize_all(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  const Eigen::VectorXd rows = detail::inverse_root_norms<detail::Lines::rows>(a, threads);
  const Eigen::VectorXd cols = detail::inverse_root_norms<detail::Lines::cols>(a, threads);
  const auto scale = [&](Index i, Index j, double value) { return value * rows[i] * cols[j]; };
  return {a.row_labels(), a.col_labels(), detail::map_entries<Scalar>(a.values(), scale, threads)};
}

/// Scales each row to length 1.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<RowLabel, ColLabel, Scalar> normalize_rows(
    const DenseMatrix<RowLabel, ColLabel, Scalar>& a, int threads = 0) {
  DenseValues<Scalar> values = detail::same_cells<Scalar>(a.values());
  const auto normalize = [&](detail::Share share) {
    for (Index i = share.begin; i < share.end && a.cols() > 0; ++i) {
      const auto from = a.values().row(i);
      auto to = values.row(i);
      const auto norm = static_cast<Scalar>(detail::norm_of(from.data(), a.cols()));
      if (norm == 0) {
        to.setZero();
      } else if (std::isnormal(norm)) {
        to = from / norm;
      } else {  // a subnormal norm has too few digits, and a huge one overflows
        if (!from.allFinite()) detail::require_finite_entries(a, "normalise");
        to = from / from.cwiseAbs().maxCoeff();
        to /= static_cast<Scalar>(detail::norm_of(to.data(), a.cols()));
      }
    }
  };
  detail::parallel_shares(a.rows(), detail::threads_for(values.size() / 4, threads), normalize);
  return {a.row_labels(), a.col_labels(), std::move(values)};
}

}  // namespace semspace
