#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// Vectors X with the Gram matrix L L' become orthonormal as inverse(L) X, which is all panel
// products. One such step is accurate only if X is nearly orthogonal already, so callers repeat it.

namespace semspace::detail {

struct CholeskyStep {
  SmallMatrix lower;
  SmallMatrix inverse;
  double shortest = 0;  ///< The length of the shortest vector.
  bool last = false;    ///< Whether this step leaves the vectors orthonormal to rounding error.
};

/// More steps than any finite input needs: each gains a factor of 100 or more in conditioning.
inline constexpr int max_cholesky_steps = 30;

[[noreturn]] inline void throw_not_orthogonal() {
  throw ConvergenceError("svd could not make its vectors orthonormal");
}

/// Works out the next step for `vectors`, without taking it.
///
/// Vectors that depend on each other get random noise of length `rounding`, the error that they
/// carry anyway. Later steps magnify it into the new directions that a full basis needs.
template <template <class> class Vectors, Real Scalar>
CholeskyStep plan_cholesky_step(const Vectors<Scalar>& vectors, double rounding, Random& random) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  const Index count = vectors.count();
  const SmallMatrix identity = SmallMatrix::Identity(count, count);
  const double least_pivot = std::same_as<Scalar, float> ? 1e-2 : 1e-4;

  for (const double shift : {0.0, least_pivot * least_pivot, least_pivot, 1.0}) {
    const SmallMatrix gram = vectors.gram();
    const Eigen::VectorXd lengths = gram.diagonal().cwiseSqrt();
    const Eigen::VectorXd scales = lengths.cwiseInverse();
    const SmallMatrix cosines = scales.asDiagonal() * gram * scales.asDiagonal();
    const Eigen::LLT<SmallMatrix> cholesky(cosines + shift * identity);
    const SmallMatrix lower = cholesky.matrixL();
    const bool independent =
        lengths.minCoeff() > rounding && lower.diagonal().minCoeff() > least_pivot;
    if (cholesky.info() == Eigen::Success && lower.allFinite() && (independent || shift > 0)) {
      return {.lower = lengths.asDiagonal() * lower,
              .inverse = cholesky.matrixL().solve(identity) * scales.asDiagonal(),
              .shortest = lengths.minCoeff(),
              .last = shift == 0 && (cosines - identity).norm() < 0.5};
    }
    const double noise = std::max(rounding, epsilon * lengths.maxCoeff());
    add_noise(vectors.panel(), noise / std::sqrt(static_cast<double>(vectors.length)), random);
  }
  throw_not_orthogonal();
}

/// Makes `block` orthonormal, and orthogonal to the orthonormal `basis`. Returns the L for which
/// the old block is L times the new one, apart from its components along the basis.
template <Real Scalar>
SmallMatrix orthonormalize(const RowVectors<Scalar>& block, const RowVectors<Scalar>& basis,
                           double rounding, Random& random) {
  SmallMatrix lower = SmallMatrix::Identity(block.count(), block.count());
  for (int steps = 0; steps < max_cholesky_steps; ++steps) {
    const CholeskyStep step = plan_cholesky_step(block, rounding, random);
    block.combine(step.inverse);
    lower *= step.lower;
    // A projection that removes little of unit vectors leaves little error behind.
    if (steps > 0 && step.last && step.shortest > 0.7) return lower;
    block.project_out(basis);
    rounding = std::numeric_limits<Scalar>::epsilon();
  }
  throw_not_orthogonal();
}

}  // namespace semspace::detail
