#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/cholesky_qr.hpp>
#include <semspace/svd/detail/dense_svd.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// From the right singular vectors to whole triplets, and the measurement of their errors.

namespace semspace::detail {

/// A V diag(scales).
template <Real Scalar>
DenseValues<Scalar> multiply_columns(TallOperator<Scalar>& a, const DenseValues<Scalar>& v,
                                     const Eigen::VectorXd& scales) {
  DenseValues<Scalar> u = uninitialized_values<Scalar>(a.rows(), v.cols());
  Workspace<Scalar> memory;
  for (Index first = 0; first < v.cols(); first += max_block) {
    const Index count = std::min(max_block, v.cols() - first);
    const Panel<Scalar> x = memory.panel(count, v.rows(), v.rows() | max_block);
    copy_transposed(panel_of(v).middle_cols(first, count), x);
    for (Index i = 0; i < count; ++i) as_eigen(x).row(i) *= static_cast<Scalar>(scales[first + i]);
    a.multiply(x, panel_of(u).middle_cols(first, count));
  }
  return u;
}

/// Replaces the triplets by the thin SVD of U diag(weights), which must equal A V. Unlike A v / s,
/// this is accurate and orthonormal for values that are small or zero.
template <Real Scalar>
void refine_triplets(SvdProblem<Scalar>& problem, Triplets<Scalar>& f,
                     const Eigen::VectorXd& weights) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  const ColumnVectors<Scalar> u(f.u, problem.threads);
  SmallMatrix lower = weights.asDiagonal();  // (A V)' = lower U' throughout
  double rounding = epsilon * std::max(f.s[0] / weights[0], epsilon);
  for (int steps = 0; steps < max_cholesky_steps; ++steps) {
    const CholeskyStep step = plan_cholesky_step(u, rounding, problem.random);
    lower *= step.lower;
    if (step.last) {
      const Triplets<double> core =
          dense_svd(Eigen::MatrixXd(lower.transpose()), problem.tolerance);
      u.combine(core.u.transpose() * step.inverse);
      ColumnVectors<Scalar>(f.v, problem.threads).combine(core.v.transpose());
      f.s = core.s;
      return;
    }
    u.combine(step.inverse);
    rounding = epsilon;
  }
  throw_not_orthogonal();
}

struct TripletErrors {
  double residual = 0;  ///< The largest |A' u - s v|, over the first value.
  double overlap = 0;   ///< The largest entry of U'U - I, where A V = U S and no value is tiny.
};

/// Measures the triplets against the matrix itself.
template <Real Scalar>
TripletErrors measure_errors(SvdProblem<Scalar>& problem, const Triplets<Scalar>& f) {
  const Index k = f.s.size();
  Workspace<Scalar> memory;
  const auto room =
      RowVectors<Scalar>::allocate(memory, k + max_block, f.v.rows(), problem.threads);
  room.clear_padding();
  TripletErrors errors;
  for (Index first = 0; first < k; first += max_block) {
    const Index count = std::min(max_block, k - first);
    const RowVectors<Scalar> v = room.range(first, count);
    const RowVectors<Scalar> residuals = room.range(k, count);
    copy_transposed(panel_of(f.v).middle_cols(first, count), v.panel());
    problem.a.multiply_transposed(panel_of(f.u).middle_cols(first, count), residuals.panel());
    for (Index i = 0; i < count; ++i) {
      auto residual = as_eigen(residuals.panel()).row(i);
      residual -= static_cast<Scalar>(f.s[first + i]) * as_eigen(v.panel()).row(i);
      const double share = residual.norm() / f.s[0];
      if (std::isnan(share) || share > errors.residual) errors.residual = share;
    }
    // u_i . u_j = v_i . A' u_j / s_i, which spares a pass over the long vectors.
    const SmallMatrix overlaps = f.s.head(first + count).cwiseInverse().asDiagonal() *
                                 room.range(0, first + count).dots(residuals);
    errors.overlap = std::max(errors.overlap, overlaps.cwiseAbs().maxCoeff());
  }
  return errors;
}

}  // namespace semspace::detail
