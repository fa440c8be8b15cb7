#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/svd/detail/arguments.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/options.hpp>

namespace semspace::detail {

/// What is asked for and what has been spent on it, shared by the stages of the solver.
/// "Values" here are the eigenvalues of G = A'A: the squares of the singular values.
template <Real Scalar>
struct SvdProblem {
  SvdProblem(TallOperator<Scalar>& matrix, Index wanted, const SvdOptions& user_options)
      : a(matrix),
        options(user_options),
        k(std::min(wanted, matrix.cols())),
        tolerance(options.tolerance > 0 ? options.tolerance : default_svd_tolerance<Scalar>),
        threads(thread_count(options.threads)),
        random(options.seed) {}

  /// y = G x.
  void multiply(GramOperator<Scalar>& g, const RowVectors<Scalar>& x, const RowVectors<Scalar>& y) {
    spend(x.count());
    g.multiply_gram(x.panel(), y.panel());
    y.clear_padding();
  }

  /// Counts products with G. Throws past the limit on work, or if the user has asked to stop.
  void spend(Index vectors) {
    const Index limit = options.max_products > 0 ? options.max_products : 100 * a.cols() + 10'000;
    if (products + vectors > limit) {
      throw ConvergenceError("svd did not converge within max_products = " + number_text(limit));
    }
    report_progress();
    products += vectors;
  }

  void report_progress() const {
    const Index total = std::max(expected_products, products + 1);
    continue_or_throw(options.progress, {.stage = "svd", .done = products, .total = total});
  }

  /// How large |G v - value v| may be. A triplet's residual is that over its singular value, and
  /// a singular value below the tolerance needs no more than to stay there.
  [[nodiscard]] double allowed_residual(double value) const {
    const double allowed = tolerance * std::sqrt(largest_value);
    constexpr double safety = 0.7;  // the rest is for rounding errors
    return safety * allowed * std::max(std::sqrt(std::max(value, 0.0)), allowed / 4);
  }

  /// Whether `value` can be found to the tolerance amid the rounding errors of `largest`.
  [[nodiscard]] bool resolves(double value, double largest) const {
    return allowed_residual(value) >= 8 * std::numeric_limits<Scalar>::epsilon() * largest;
  }

  TallOperator<Scalar>& a;
  const SvdOptions& options;
  Index k;
  double tolerance;
  int threads;
  Random random;
  double largest_value = 0;  ///< The largest seen so far.
  Index products = 0;
  Index expected_products = 0;
  SvdMethod method = SvdMethod::automatic;  ///< The first that ran.
};

}  // namespace semspace::detail
