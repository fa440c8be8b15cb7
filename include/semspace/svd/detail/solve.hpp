#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/dense_svd.hpp>
#include <semspace/svd/detail/gram_eigenvectors.hpp>
#include <semspace/svd/detail/lanczos_plan.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/signs.hpp>
#include <semspace/svd/detail/solution.hpp>
#include <semspace/svd/detail/triplets.hpp>
#include <semspace/svd/detail/whole_gram.hpp>
#include <semspace/svd/options.hpp>

namespace semspace::detail {

/// Triplets, and their largest residual as a share of the first value.
template <Real Scalar>
struct MeasuredTriplets : Triplets<Scalar> {
  double residual = 0;
};

template <Real Scalar>
MeasuredTriplets<Scalar> zero_triplets(const SvdProblem<Scalar>& problem) {
  return {{DenseValues<Scalar>::Identity(problem.a.rows(), problem.k),
           Eigen::VectorXd::Zero(problem.k),
           DenseValues<Scalar>::Identity(problem.a.cols(), problem.k)}};
}

/// Adds the left vectors to eigenvectors of G, and keeps the first k triplets.
template <Real Scalar>
MeasuredTriplets<Scalar> complete_triplets(SvdProblem<Scalar>& problem,
                                           GramEigenvectors<Scalar> found) {
  if (problem.largest_value == 0) return zero_triplets(problem);

  const Index k = problem.k;
  const Index count = std::ssize(found.values);
  MeasuredTriplets<Scalar> f;
  f.s = Eigen::Map<const Eigen::VectorXd>(found.values.data(), count).cwiseMax(0).cwiseSqrt();
  f.v = std::move(found.vectors);
  if (found.passes == 1 && count == k && f.s.minCoeff() > default_svd_tolerance<Scalar> * f.s[0]) {
    // Where this side decides the signs, settling them now spares a pass over the long one.
    if (problem.a.info().transposed) apply_signs(f.v, leading_signs(f.v), problem.threads);
    f.u = multiply_columns(problem.a, f.v, f.s.cwiseInverse());
    const TripletErrors errors = measure_errors(problem, f);
    f.residual = errors.residual;
    const double allowed_overlap = std::min(problem.tolerance, default_svd_tolerance<Scalar>) / 2;
    if (errors.residual <= problem.tolerance && errors.overlap <= allowed_overlap) return f;
    refine_triplets(problem, f, Eigen::VectorXd(f.s));
  } else {
    f.u = multiply_columns(problem.a, f.v, Eigen::VectorXd::Ones(count));
    refine_triplets(problem, f, Eigen::VectorXd::Ones(count));
    f.u.conservativeResize(Eigen::NoChange, k);
    f.s.conservativeResize(k);
    f.v.conservativeResize(Eigen::NoChange, k);
  }
  f.residual = measure_errors(problem, f).residual;
  return f;
}

/// Turns the triplets of the tall, scaled matrix into those of the user's.
template <Real Scalar>
SvdSolution<Scalar> finish_solution(const SvdProblem<Scalar>& problem, MeasuredTriplets<Scalar> f) {
  const OperatorInfo& info = problem.a.info();
  if (info.transposed) f.u.swap(f.v);
  const auto signs = leading_signs(f.u);
  apply_signs(f.u, signs, problem.threads);
  apply_signs(f.v, signs, problem.threads);

  const double rounding = 32 * std::numeric_limits<Scalar>::epsilon() * f.s[0];
  const double dropped = (f.s.array() > rounding).select(0, f.s).maxCoeff();
  f.residual = std::max(f.residual, dropped > 0 ? dropped / f.s[0] : 0);
  f.s = (f.s.array() > rounding).select(f.s, 0);
  const SvdReport report{
      .residual = f.residual,
      .rank = (f.s.array() > 0).count(),
      .explained = f.s[0] == 0 ? 1 : std::min(f.s.squaredNorm() / info.squared_norm, 1.0),
      .products = problem.products};
  Eigen::VectorX<Scalar> s = (f.s * std::ldexp(1.0, info.exponent)).template cast<Scalar>();
  if (!s.allFinite()) throw LimitExceeded("the first singular value is too large for its type");
  return {std::move(f.u), std::move(s), std::move(f.v), {}, report};
}

template <Real Scalar>
SvdSolution<Scalar> solve_svd(TallOperator<Scalar>& a, Index k, const SvdOptions& options) {
  SvdProblem<Scalar> problem(a, k, options);
  problem.report_progress();
  const LanczosPlan plan(a.info(), problem.k, problem.threads);
  auto f = complete_triplets(
      problem, plan.pays ? find_gram_eigenvectors(problem, plan) : solve_whole_gram(problem));
  if (!(f.residual <= problem.tolerance)) {
    throw ConvergenceError("svd reached a residual of " + number_text(f.residual) +
                           ", above the tolerance of " + number_text(problem.tolerance));
  }
  const Index total = std::max<Index>(problem.products, 1);
  continue_or_throw(options.progress, {.stage = "svd", .done = total, .total = total});
  return finish_solution(problem, std::move(f));
}

}  // namespace semspace::detail
