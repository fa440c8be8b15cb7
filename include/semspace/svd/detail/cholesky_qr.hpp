#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dot.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/svd/detail/small_matrix.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

// Vectors X with the Gram matrix L L' become orthonormal as inverse(L) X, which is all panel
// products. One such step is accurate only if X is nearly orthogonal already, so callers repeat it.

namespace semspace::detail {

/// More steps than any finite input needs: each gains a factor of 100 or more in conditioning.
inline constexpr int max_cholesky_steps = 30;

[[noreturn]] inline void throw_not_orthogonal() {
  throw ConvergenceError("svd could not make its vectors orthonormal");
}

struct CholeskyStep {
  SmallMatrix lower;
  SmallMatrix inverse;
  Index factored = 0;  ///< How many vectors came before the first that failed.
  double shortest = std::numeric_limits<double>::infinity();  ///< The least of their lengths.
  bool last = false;  ///< Whether this step leaves the vectors orthonormal to rounding error.
};

/// Factors `gram`, with its diagonal multiplied by 1 + `shift`. A vector fails if it is no longer
/// than `least_length`, or the sine of its angle to the earlier ones is at most `least_sine`.
inline CholeskyStep factor_gram(Panel<const double> gram, double shift, double least_length,
                                double least_sine) {
  const Index n = gram.rows;
  CholeskyStep step{zero_matrix(n, n), zero_matrix(n, n)};
  const Panel<double> lower = panel_of(step.lower);
  const Panel<double> inverse = panel_of(step.inverse);
  double squared_cosines = 0;
  for (Index& i = step.factored; i < n; ++i) {
    const double* const dots = gram.row(i);
    double* const row = lower.row(i);
    for (Index j = 0; j < i; ++j) {
      row[j] = (dots[j] - dot_of(row, lower.row(j), j)) / lower.row(j)[j];
      squared_cosines += 2 * (dots[j] / dots[i]) * (dots[j] / gram.row(j)[j]);
    }
    const double length = std::sqrt(dots[i]);
    row[i] = std::sqrt(dots[i] * (1 + shift) - dot_of(row, row, i));
    const bool independent = length > least_length && row[i] > least_sine * length;
    if (!independent) return step;
    step.shortest = std::min(step.shortest, length);

    add_product(lower.middle_rows(i, 1), inverse.middle_rows(0, i).middle_cols(0, i),
                inverse.middle_rows(i, 1).middle_cols(0, i));
    scale(inverse.row(i), i, -1 / row[i]);
    inverse.row(i)[i] = 1 / row[i];
  }
  step.last = shift == 0 && squared_cosines < 0.25;
  return step;
}

/// Works out the next step for `vectors`, without taking it.
///
/// Vectors that depend on earlier ones get random noise of length `rounding`, the error that they
/// carry anyway. Later steps magnify it into the new directions that a full basis needs.
template <template <class> class Vectors, Real Scalar>
CholeskyStep plan_cholesky_step(const Vectors<Scalar>& vectors, double rounding, Random& random) {
  constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  constexpr double least_sine = std::same_as<Scalar, float> ? 1e-2 : 1e-4;
  for (const double shift : {0.0, least_sine * least_sine, least_sine, 1.0}) {
    const SmallMatrix gram = vectors.gram();
    CholeskyStep step = shift == 0 ? factor_gram(panel_of(gram), 0, rounding, least_sine)
                                   : factor_gram(panel_of(gram), shift, 0, 0);
    if (step.factored == vectors.count()) return step;
    const double longest = std::sqrt(largest_magnitude(gram.data(), gram.size()));
    const double noise = std::max(rounding, epsilon * longest);
    add_noise(vectors.panel(step.factored), noise / std::sqrt(vectors.length), random);
  }
  throw_not_orthogonal();
}

/// Makes `block` orthonormal, and orthogonal to the orthonormal `basis`. Returns the L for which
/// the old block is L times the new one, apart from its components along the basis.
template <Real Scalar>
SmallMatrix orthonormalize(const RowVectors<Scalar>& block, const RowVectors<Scalar>& basis,
                           double rounding, Random& random) {
  SmallMatrix lower = identity_matrix(block.count(), block.count());
  for (int steps = 0; steps < max_cholesky_steps; ++steps) {
    const CholeskyStep step = plan_cholesky_step(block, rounding, random);
    block.combine(panel_of(step.inverse));
    lower = product_of(panel_of(lower), panel_of(step.lower));
    // A projection that removes little of unit vectors leaves little error behind.
    if (steps > 0 && step.last && step.shortest > 0.7) return lower;
    block.project_out(basis);
    rounding = std::numeric_limits<Scalar>::epsilon();
  }
  throw_not_orthogonal();
}

/// X = Q L' for the columns X, where Q is orthonormal. The last step is left to the caller, who
/// may fold it into another: Q is what `inverse` combines of the vectors as they are left.
template <Real Scalar>
CholeskyStep cholesky_qr(const ColumnVectors<Scalar>& vectors, double rounding, Random& random) {
  SmallMatrix lower;
  for (int steps = 0; steps < max_cholesky_steps; ++steps) {
    CholeskyStep step = plan_cholesky_step(vectors, rounding, random);
    if (steps > 0) step.lower = product_of(panel_of(lower), panel_of(step.lower));
    if (step.last) return step;
    vectors.combine(panel_of(step.inverse));
    lower = std::move(step.lower);
    rounding = std::numeric_limits<Scalar>::epsilon();
  }
  throw_not_orthogonal();
}

}  // namespace semspace::detail
