#pragma once

#include <algorithm>
#include <limits>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/gram_eigenvectors.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/symmetric_eigen.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// For a k so large that Lanczos would multiply as many vectors as G has columns.

namespace semspace::detail {

/// G itself, from the operator if it has a short way, and otherwise as G times the identity.
template <Real Scalar>
SmallMatrix form_gram(SvdProblem<Scalar>& problem) {
  const Index n = problem.a.cols();
  problem.expected_products = n;
  if (const auto gram = problem.a.gram()) {
    problem.spend(n);
    return *gram;
  }
  SmallMatrix gram(n, n);
  Workspace<Scalar> memory;
  const auto room = RowVectors<Scalar>::allocate(memory, 2 * max_block, n, 1);
  for (Index first = 0; first < n; first += max_block) {
    const Index count = std::min(max_block, n - first);
    const RowVectors<Scalar> x = room.range(0, count);
    const RowVectors<Scalar> y = room.range(count, count);
    x.clear();
    as_eigen(x.panel()).middleCols(first, count).setIdentity();
    problem.multiply_gram(x, y);
    gram.middleRows(first, count) = as_eigen(y.panel()).template cast<double>();
  }
  return (gram + gram.transpose()) / 2;
}

/// The first k eigenvectors, or all if the k-th value is lost in the rounding errors of the first.
/// G then cannot tell which vectors to leave out, but the thin SVD of A V can.
template <Real Scalar>
GramEigenvectors<Scalar> solve_whole_gram(SvdProblem<Scalar>& problem) {
  const SymmetricEigen eigen(panel_of(form_gram(problem)), problem.threads);
  const Eigen::VectorXd& values = eigen.values();
  problem.largest_value = std::max(values[0], 0.0);
  const double rounding = 8 * std::numeric_limits<Scalar>::epsilon() * values[0];
  const bool resolved = problem.allowed_residual(values[problem.k - 1]) >= rounding;
  const Index count = resolved ? problem.k : values.size();
  return {.values = {values.data(), values.data() + count},
          .vectors = eigen.vectors(count).transpose().template cast<Scalar>(),
          .passes = 1};
}

}  // namespace semspace::detail
