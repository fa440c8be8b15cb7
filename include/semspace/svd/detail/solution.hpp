#pragma once

#include <functional>
#include <string>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/options.hpp>
#include <semspace/svd/result.hpp>

// The boundary between the front door, which knows labels, and the solver, which does not.

namespace semspace::detail {

template <Real Scalar>
struct SvdSolution {
  DenseValues<Scalar> u;
  Eigen::VectorX<Scalar> s;
  DenseValues<Scalar> v;
  Eigen::VectorX<Scalar> col_means;
  SvdReport report;
};

/// Names the cell at a row and column in an error.
using CellName = std::function<std::string(Index, Index)>;

}  // namespace semspace::detail

namespace semspace {

/// All of `svd` that does not depend on labels. It is public only for `svd/precompiled.hpp`.
template <Real Scalar>
struct SvdSolver {
  using Solution = detail::SvdSolution<Scalar>;

  static Solution solve(detail::TallOperator<Scalar>& a, Index k, const SvdOptions& options);

  static Solution solve_sparse(const SparseValues<Scalar>& a, Index k, const SvdOptions& options,
                               const detail::CellName& name);

  /// `tall` is a copy of the matrix, transposed if `info` says so.
  static Solution solve_dense(detail::OperatorInfo info, DenseValues<Scalar> tall, Index k,
                              SvdOptions options, const detail::CellName& name);
};

}  // namespace semspace
