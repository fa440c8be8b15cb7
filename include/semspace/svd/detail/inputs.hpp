#pragma once

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/svd/detail/arguments.hpp>
#include <semspace/svd/detail/centering.hpp>
#include <semspace/svd/detail/dense_operator.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/detail/solve.hpp>
#include <semspace/svd/detail/sparse_operator.hpp>

// Checks, centres and scales each kind of input, then hands it to the solver.

namespace semspace {

template <Real Scalar, class Settings>
auto SvdSolver<Scalar, Settings>::solve(detail::TallOperator<Scalar>& a, Index k,
                                        const SvdOptions& options) -> Solution {
  if (!options.center) return detail::solve_svd(a, k, options);
  detail::CenteredOperator<Scalar> centered(a);
  Solution solution = detail::solve_svd<Scalar>(centered, k, options);
  solution.col_means = centered.means();
  return solution;
}

template <Real Scalar, class Settings>
auto SvdSolver<Scalar, Settings>::solve_sparse(const SparseValues<Scalar>& a, Index k,
                                               const SvdOptions& options,
                                               const detail::CellName& name) -> Solution {
  const double largest = detail::largest_finite_entry(a, name);
  const auto solve_matrix = [&](const SparseValues<Scalar>& matrix, double magnitude) {
    detail::SparseOperator<Scalar> tall(matrix, magnitude, options.threads);
    return solve(tall, k, options);
  };
  const auto shifts = options.center ? detail::full_column_means(a) : std::vector<Scalar>();
  if (detail::largest_magnitude(shifts.data(), std::ssize(shifts)) == 0)
    return solve_matrix(a, largest);

  const SparseValues<Scalar> shifted = detail::shift_columns(a, shifts);
  auto solution =
      solve_matrix(shifted, detail::largest_magnitude(shifted.valuePtr(), shifted.nonZeros()));
  detail::add_scaled(shifts.data(), 1, solution.col_means.data(), a.cols());
  return solution;
}

template <Real Scalar, class Settings>
auto SvdSolver<Scalar, Settings>::solve_dense(detail::OperatorInfo info, DenseValues<Scalar> tall,
                                              Index k, SvdOptions options,
                                              const detail::CellName& name) -> Solution {
  const double largest = detail::largest_magnitude(tall.data(), tall.size());
  for (Index at = 0; !std::isfinite(largest) && at < tall.size(); ++at) {
    const Index i = at / info.cols;
    const Index j = at % info.cols;
    detail::require_finite_cell(tall(i, j), info.transposed ? j : i, info.transposed ? i : j, name);
  }
  const auto rescale = [&](double magnitude) {
    const int exponent = detail::scale_exponent(magnitude);
    detail::scale_down(tall.data(), tall.size(), exponent);
    info.exponent += exponent;
  };
  rescale(largest);

  Eigen::VectorX<Scalar> col_means;
  if (std::exchange(options.center, false)) {
    col_means = detail::center_dense(detail::panel_of(tall), info.transposed);
    for (Scalar& mean : std::span(col_means.data(), col_means.size()))
      mean = std::ldexp(mean, info.exponent);
    rescale(detail::largest_magnitude(tall.data(), tall.size()));
  }
  detail::DenseOperator<Scalar> dense(info, std::move(tall), options.threads);
  Solution solution = solve(dense, k, options);
  solution.col_means = std::move(col_means);
  return solution;
}

}  // namespace semspace
