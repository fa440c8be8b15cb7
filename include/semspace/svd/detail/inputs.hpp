#pragma once

#include <cmath>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/centering.hpp>
#include <semspace/svd/detail/dense_operator.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/detail/solve.hpp>
#include <semspace/svd/detail/sparse_operator.hpp>

// Checks, centres and scales each kind of input, then hands it to the solver.

namespace semspace {
namespace detail {

inline void require_finite_cell(double value, Index row, Index col, const CellName& name) {
  if (std::isfinite(value)) return;
  throw InvalidArgument("svd needs finite entries, but the cell " + name(row, col) + " is " +
                        number_text(value));
}

template <Real Scalar>
double largest_magnitude(const Scalar* values, Index count) {
  if (count == 0) return 0;
  const Eigen::Map<const Eigen::ArrayX<Scalar>> all(values, count);
  return all.abs().template maxCoeff<Eigen::PropagateNaN>();
}

/// Throws `InvalidArgument`, naming the cell, if an entry is not finite.
template <Real Scalar>
double largest_finite_entry(const SparseValues<Scalar>& a, const CellName& name) {
  const double largest = largest_magnitude(a.valuePtr(), a.nonZeros());
  for (Index row = 0; !std::isfinite(largest) && row < a.rows(); ++row) {
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      require_finite_cell(entry.value(), row, entry.col(), name);
    }
  }
  return largest;
}

}  // namespace detail

template <Real Scalar>
auto SvdSolver<Scalar>::solve(detail::TallOperator<Scalar>& a, Index k, const SvdOptions& options)
    -> Solution {
  if (!options.center) return detail::solve_svd(a, k, options);
  detail::CenteredOperator<Scalar> centered(a);
  Solution solution = detail::solve_svd<Scalar>(centered, k, options);
  solution.col_means = centered.means();
  return solution;
}

template <Real Scalar>
auto SvdSolver<Scalar>::solve_sparse(const SparseValues<Scalar>& a, Index k,
                                     const SvdOptions& options, const detail::CellName& name)
    -> Solution {
  const double largest = detail::largest_finite_entry(a, name);
  const auto solve_matrix = [&](const SparseValues<Scalar>& matrix, double magnitude) {
    detail::SparseOperator<Scalar> tall(matrix, magnitude, options.threads);
    return solve(tall, k, options);
  };
  const auto shifts = options.center ? detail::full_column_means(a) : Eigen::VectorX<Scalar>();
  if (shifts.isZero(0)) return solve_matrix(a, largest);

  const SparseValues<Scalar> shifted = detail::shift_columns(a, shifts);
  auto solution =
      solve_matrix(shifted, detail::largest_magnitude(shifted.valuePtr(), shifted.nonZeros()));
  solution.col_means += shifts;
  return solution;
}

template <Real Scalar>
auto SvdSolver<Scalar>::solve_dense(detail::OperatorInfo info, DenseValues<Scalar> tall, Index k,
                                    SvdOptions options, const detail::CellName& name) -> Solution {
  // The user's orientation, whichever way `tall` lies.
  using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  using View = Eigen::Map<DenseValues<Scalar>, 0, Stride>;
  View a = info.transposed ? View(tall.data(), info.cols, info.rows, Stride(1, info.cols))
                           : View(tall.data(), info.rows, info.cols, Stride(info.cols, 1));
  double largest = detail::largest_magnitude(tall.data(), tall.size());
  for (Index row = 0; !std::isfinite(largest) && row < a.rows(); ++row) {
    for (Index col = 0; col < a.cols(); ++col)
      detail::require_finite_cell(a(row, col), row, col, name);
  }

  Eigen::VectorX<Scalar> col_means;
  if (std::exchange(options.center, false)) {
    Eigen::RowVectorXd means = a.template cast<double>().colwise().mean();
    // A second pass corrects the rounding, so that a constant column becomes exactly 0.
    means += (a.template cast<double>().rowwise() - means).colwise().mean().eval();
    a = (a.template cast<double>().rowwise() - means).template cast<Scalar>();
    col_means = means.transpose().cast<Scalar>();
    largest = detail::largest_magnitude(tall.data(), tall.size());
  }
  info.exponent = detail::scale_exponent(largest);
  detail::scale_down(tall.data(), tall.size(), info.exponent);

  detail::DenseOperator<Scalar> dense(info, std::move(tall), options.threads);
  Solution solution = solve(dense, k, options);
  solution.col_means = std::move(col_means);
  return solution;
}

}  // namespace semspace
