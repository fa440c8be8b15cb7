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

// The boundary between `svd`, which knows labels, and the solver, which does not.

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

/// The settings that decide how Eigen allocates, aligns and packs memory. Code that differs in them
/// cannot share a matrix, nor the inline functions of which the linker keeps one copy.
template <int... Setting>
struct EigenSettings {};

using CurrentEigenSettings =
    EigenSettings<EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, EIGEN_MAX_ALIGN_BYTES,
                  EIGEN_MAX_STATIC_ALIGN_BYTES, EIGEN_DEFAULT_ALIGN_BYTES,
                  EIGEN_MALLOC_ALREADY_ALIGNED, Eigen::internal::packet_traits<float>::size>;

}  // namespace semspace::detail

namespace semspace {

/// All of `svd` that does not depend on labels. It is public only for `svd/precompiled.hpp`.
/// `Settings` is part of each function's symbol, so a solver that was built otherwise cannot link.
template <Real Scalar, class Settings = detail::CurrentEigenSettings>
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
