#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/svd/detail/components.hpp>
#include <semspace/svd/detail/noise.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/right_vectors.hpp>
#include <semspace/svd/detail/signs.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/detail/triplets.hpp>
#include <semspace/svd/options.hpp>

namespace semspace::detail {

/// Completes `f`, with no row that is mostly noise. Returns the residual.
template <Real Scalar>
double complete_without_noise(SvdProblem<Scalar>& problem, Triplets<Scalar>& f) {
  Measurement<Scalar> m = complete_triplets(problem, f);
  const std::vector<int> rows = inaccurate_rows(m, problem.tolerance);
  if (rows.empty()) return m.residual();

  Triplets<Scalar> before{.s = f.s, .v = f.v};
  // A change of e in a column of V changes its residual by at most e s[0] / s.
  const double negligible = problem.tolerance / 20 * f.s.back() / f.s[0];
  const Index known =
      replace_rows(problem, f.v, rows, solve_for_rows(problem, f, m, rows), negligible);
  m.images.resize(0, 0);  // frees its memory
  const double residual = std::max(complete_triplets(problem, f, known).residual(),
                                   largest_magnitude(m.residuals.data(), known));
  if (residual <= 0.95 * problem.tolerance) return residual;
  f = std::move(before);
  return complete_triplets(problem, f).residual();
}

/// Turns the triplets of the tall, scaled matrix into those of the user's.
template <Real Scalar>
SvdSolution<Scalar> finish_solution(const SvdProblem<Scalar>& problem, Triplets<Scalar> f,
                                    double residual) {
  const OperatorInfo& info = problem.a.info();
  if (info.transposed) f.u.swap(f.v);
  const std::vector<Scalar> signs = leading_signs(panel_of(f.u));
  apply_signs(panel_of(f.u), signs, problem.threads);
  apply_signs(panel_of(f.v), signs, problem.threads);

  SvdReport report{.residual = residual, .products = problem.products, .method = problem.method};
  Eigen::VectorX<Scalar> s(f.count());
  double squares = 0;
  for (Index j = 0; j < f.count(); ++j) {
    const bool is_zero = f.s[j] <= zero_threshold * std::numeric_limits<Scalar>::epsilon() * f.s[0];
    if (is_zero && f.s[j] > 0) report.residual = std::max(report.residual, f.s[j] / f.s[0]);
    s[j] = is_zero ? 0 : static_cast<Scalar>(std::ldexp(f.s[j], info.exponent));
    if (s[j] > 0) ++report.rank;
    squares += f.s[j] * f.s[j];
  }
  if (f.s[0] > 0) report.explained = std::min(squares / info.squared_norm, 1.0);
  if (!std::isfinite(s[0]))
    throw LimitExceeded("the first singular value is too large for its type");
  return {std::move(f.u), std::move(s), std::move(f.v), {}, report};
}

template <Real Scalar>
SvdSolution<Scalar> solve_svd(TallOperator<Scalar>& a, Index k, const SvdOptions& options) {
  SvdProblem<Scalar> problem(a, k, options);
  problem.report_progress();
  std::optional<Components> components = a.components();
  const bool hidden = !components;
  Triplets<Scalar> f = find_right_vectors(problem, std::move(components).value_or(Components{}));
  double residual = 0;
  if (f.s[0] == 0) {
    f.u = identity_matrix<Scalar>(a.rows(), problem.k);
    f.v = identity_matrix<Scalar>(a.cols(), problem.k);
  } else {
    if (hidden) zero_unreached_rows(problem, f.v);
    residual = complete_without_noise(problem, f);
  }
  if (!(residual <= problem.tolerance)) {
    throw ConvergenceError("svd reached a residual of " + number_text(residual) +
                           ", above the tolerance of " + number_text(problem.tolerance));
  }
  const Index total = std::max<Index>(problem.products, 1);
  continue_or_throw(options.progress, {.stage = "svd", .done = total, .total = total});
  return finish_solution(problem, std::move(f), residual);
}

}  // namespace semspace::detail
