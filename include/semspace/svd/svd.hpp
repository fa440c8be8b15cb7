#pragma once

#include <concepts>
#include <utility>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/arguments.hpp>
#include <semspace/svd/detail/custom_operator.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/linear_operator.hpp>
#include <semspace/svd/options.hpp>
#include <semspace/svd/result.hpp>

#ifdef SEMSPACE_PRECOMPILED_SOLVER
#include <semspace/svd/precompiled.hpp>
#else
#include <semspace/svd/detail/inputs.hpp>
#endif

namespace semspace {
namespace detail {

template <LabelType RowLabel, LabelType ColLabel>
CellName cell_name(const LabelIndex<RowLabel>& rows, const LabelIndex<ColLabel>& cols) {
  return [rows, cols](Index row, Index col) {
    return '(' + label_text(rows[row]) + ", " + label_text(cols[col]) + ')';
  };
}

/// Checks the arguments, calls `solve(cell_name)` and puts the labels on what it returns.
template <Real Scalar, LabelType RowLabel, LabelType ColLabel, std::invocable<CellName> Solve>
Svd<RowLabel, ColLabel, Scalar> labelled_svd(const LabelIndex<RowLabel>& rows,
                                             const LabelIndex<ColLabel>& cols, Index k,
                                             const SvdOptions& options, const Solve& solve) {
  check_svd_arguments<Scalar>(k, options);
  if (rows.empty() || cols.empty()) {
    throw InvalidArgument("svd needs a row and a column, but the matrix is " +
                          number_text(rows.size()) + " by " + number_text(cols.size()));
  }
  SvdSolution<Scalar> f = solve(cell_name(rows, cols));
  return {{rows, std::move(f.u)},
          std::move(f.s),
          {cols, std::move(f.v)},
          std::move(f.col_means),
          f.report};
}

template <LabelType RowLabel, LabelType ColLabel, class Derived>
auto labelled_dense_svd(const LabelIndex<RowLabel>& rows, const LabelIndex<ColLabel>& cols,
                        const Eigen::MatrixBase<Derived>& a, Index k, const SvdOptions& options) {
  using Scalar = typename Derived::Scalar;
  return labelled_svd<Scalar>(rows, cols, k, options, [&](const CellName& name) {
    const OperatorInfo info(a.rows(), a.cols());
    DenseValues<Scalar> tall = uninitialized_values<Scalar>(info.rows, info.cols);
    if (info.transposed) {
      tall.noalias() = a.transpose();
    } else {
      tall.noalias() = a;
    }
    return SvdSolver<Scalar>::solve_dense(info, std::move(tall), k, options, name);
  });
}

}  // namespace detail

/// The k largest singular values of `a` and their vectors, or all of them if there are fewer.
///
/// The result is measured against `a` before it is returned: every residual is within the
/// tolerance. Beside the result it takes at most two copies of `a`, and about 3 k + 100 vectors of
/// the shorter side. Once k is about a quarter of that side, it forms the whole Gram matrix.
///
/// Throws `InvalidArgument` for k < 1, a matrix without rows or columns, or an entry that is not
/// finite; `ConvergenceError` in place of an inaccurate result; `Stopped` if `progress` says so.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> svd(const SparseMatrix<RowLabel, ColLabel, Scalar>& a, Index k,
                                    const SvdOptions& options = {}) {
  return detail::labelled_svd<Scalar>(
      a.row_labels(), a.col_labels(), k, options, [&](const detail::CellName& name) {
        return SvdSolver<Scalar>::solve_sparse(a.values(), k, options, name);
      });
}

/// The same for a labelled dense matrix.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> svd(const DenseMatrix<RowLabel, ColLabel, Scalar>& a, Index k,
                                    const SvdOptions& options = {}) {
  return detail::labelled_dense_svd(a.row_labels(), a.col_labels(), a.values(), k, options);
}

/// The same for a dense Eigen matrix or expression. Rows and columns are labelled from 0.
template <class Derived>
  requires Real<typename Derived::Scalar>
Svd<int, int, typename Derived::Scalar> svd(const Eigen::MatrixBase<Derived>& a, Index k,
                                            const SvdOptions& options = {}) {
  return detail::labelled_dense_svd(LabelIndex<int>::numbered(a.rows()),
                                    LabelIndex<int>::numbered(a.cols()), a, k, options);
}

/// The same for a sparse Eigen matrix or expression. Rows and columns are labelled from 0.
template <class Derived>
  requires Real<typename Derived::Scalar>
Svd<int, int, typename Derived::Scalar> svd(const Eigen::SparseMatrixBase<Derived>& a, Index k,
                                            const SvdOptions& options = {}) {
  using Scalar = typename Derived::Scalar;
  if constexpr (requires { a.derived().outerIndexPtr(); }) {
    detail::require_entries_fit(a.derived().nonZeros());
  }
  const auto rows = LabelIndex<int>::numbered(a.rows());
  const auto cols = LabelIndex<int>::numbered(a.cols());
  return svd(SparseMatrix<int, int, Scalar>(rows, cols, SparseValues<Scalar>(a)), k, options);
}

/// The same for a matrix that is known by its products. Rows and columns are labelled from 0.
template <LinearOperator Operator>
Svd<int, int, typename Operator::Scalar> svd(const Operator& a, Index k,
                                             const SvdOptions& options = {}) {
  using Scalar = typename Operator::Scalar;
  return detail::labelled_svd<Scalar>(LabelIndex<int>::numbered(a.rows()),
                                      LabelIndex<int>::numbered(a.cols()), k, options,
                                      [&](const detail::CellName&) {
                                        detail::CustomOperator<Operator> tall(a);
                                        return SvdSolver<Scalar>::solve(tall, k, options);
                                      });
}

}  // namespace semspace
