#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/kernels/sparse_panel_product.hpp>
#include <semspace/matrix/detail/dense_transpose.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// Products, by position, whose result is dense. Those with a vector are summed in double, and leave
// out what lies under its zeros, even an infinity.

namespace semspace::detail {

template <Real Scalar>
DenseValues<Scalar> multiply(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b,
                             int threads) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  parallel_shares(c.rows(), threads_for(c.size() * b.rows() / 16, threads), [&](Share share) {
    auto rows = c.middleRows(share.begin, share.size());
    const auto set_to_terms = [&](Index first, Index count) {
      rows.setZero();
      add_product<Scalar>(
          panel_of(a).middle_rows(share.begin, share.size()).middle_cols(first, count),
          panel_of(b).middle_rows(first, count), panel_of(rows));
    };
    // A long sum of floats drifts, so it is made of short ones that are added in double.
    constexpr Index piece = 1024;
    if (std::same_as<Scalar, double> || b.rows() <= piece) return set_to_terms(0, b.rows());
    DenseValues<double> sums = DenseValues<double>::Zero(rows.rows(), rows.cols());
    for (Index first = 0; first < b.rows(); first += piece) {
      set_to_terms(first, std::min(piece, b.rows() - first));
      sums += rows.template cast<double>();
    }
    rows = sums.cast<Scalar>();
  });
  return c;
}

template <Real Scalar>
DenseValues<Scalar> multiply(const SparseValues<Scalar>& a, const DenseValues<Scalar>& b,
                             int threads) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  const auto cost_before = [&](Index row) { return a.outerIndexPtr()[row] + 2 * row; };
  const int parts = threads_for(cost_before(a.rows()) * (1 + b.cols() / 8), threads);
  share_rows(a.rows(), cost_before, parts, [&](Share share) {
    multiply_sparse(sparse_panel_of(a, share.begin, share.end), panel_of(b), panel_of(c));
  });
  return c;
}

/// As (B' A')', so that each entry of B meets a contiguous row.
template <Real Scalar>
DenseValues<Scalar> multiply(const DenseValues<Scalar>& a, const SparseValues<Scalar>& b,
                             int threads) {
  return transposed(multiply(transposed(b, threads), transposed(a, threads), threads), threads);
}

/// For each line of any Eigen matrix, the sum of its values weighted by x. One value at a time.
template <Lines lines, class Matrix, Real Scalar>
Eigen::VectorX<Scalar> weighted_sums(const Matrix& a, const Eigen::VectorX<Scalar>& x) {
  constexpr bool of_rows = lines == Lines::rows;
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(of_rows ? a.rows() : a.cols());
  for (Index outer = 0; outer < (Matrix::IsRowMajor ? a.rows() : a.cols()); ++outer) {
    for (Eigen::InnerIterator<Matrix> cell(a, outer); cell; ++cell) {
      const double weight = x[of_rows ? cell.col() : cell.row()];
      if (weight != 0) sums[of_rows ? cell.row() : cell.col()] += weight * cell.value();
    }
  }
  return sums.cast<Scalar>();
}

/// A x from `sums` that multiplied by x's zeros too. Only a NaN can differ for that.
template <class Matrix, Real Scalar>
Eigen::VectorX<Scalar> skipping_zeros(const Eigen::VectorXd& sums, const Matrix& a,
                                      const Eigen::VectorX<Scalar>& x) {
  if (std::isnan(sums.sum())) return weighted_sums<Lines::rows>(a, x);
  return sums.cast<Scalar>();
}

template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const SparseValues<Scalar>& a, const Eigen::VectorX<Scalar>& x,
                                int threads) {
  const auto term = [&x](Index, Index col, double value) { return value * x[col]; };
  return skipping_zeros(line_sums<Lines::rows>(a, threads, term), a, x);
}

template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const DenseValues<Scalar>& a, const Eigen::VectorX<Scalar>& x,
                                int threads) {
  Eigen::VectorXd sums(a.rows());
  parallel_shares(a.rows(), threads_for(a.size() / 8, threads), [&](Share share) {
    row_dots(panel_of(a).middle_rows(share.begin, share.size()), x.data(),
             sums.data() + share.begin);
  });
  return skipping_zeros(sums, a, x);
}

/// sums += weight a(row, :).
template <Real Scalar>
void add_weighted_row(const SparseValues<Scalar>& a, Index row, double weight, double* sums) {
  if (weight == 0) return;
  for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
    sums[entry.col()] += weight * entry.value();
  }
}

template <Real Scalar>
void add_weighted_row(const DenseValues<Scalar>& a, Index row, double weight, double* sums) {
  if (weight == 0) return;
  Eigen::RowVectorXd::Map(sums, a.cols()) += weight * a.row(row).template cast<double>();
}

/// x' A.
template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const SparseValues<Scalar>& a,
                                int threads = 1) {
  const auto add = [&](Index row, double* sums) { add_weighted_row(a, row, x[row], sums); };
  return sum_over_rows(a.rows(), a.cols(), running_total(a.outerIndexPtr()), threads, add)
      .template cast<Scalar>();
}

/// x' A.
template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const DenseValues<Scalar>& a,
                                int threads = 1) {
  const auto cost_before = [&](Index row) { return row * a.cols() / 2; };
  const auto add = [&](Index row, double* sums) { add_weighted_row(a, row, x[row], sums); };
  return sum_over_rows(a.rows(), a.cols(), cost_before, threads, add).template cast<Scalar>();
}

}  // namespace semspace::detail
