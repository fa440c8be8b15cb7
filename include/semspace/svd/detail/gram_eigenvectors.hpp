#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/svd/detail/block_lanczos.hpp>
#include <semspace/svd/detail/eigenpairs.hpp>
#include <semspace/svd/detail/lanczos_plan.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/spectra_lanczos.hpp>
#include <semspace/svd/detail/tall_operator.hpp>
#include <semspace/svd/detail/whole_gram.hpp>
#include <semspace/svd/options.hpp>

namespace semspace::detail {

/// A block of b vectors sees at most b copies of a repeated value, so finding b may mean more.
template <Real Scalar>
bool may_hide_copies(const SvdProblem<Scalar>& problem, const LanczosPass& pass, Index block) {
  const Index count = std::ssize(pass.values);
  const Index run = std::min(block, count + 1);
  for (Index last = run - 1; last <= count; ++last) {
    const double first = pass.values[last - run + 1];
    const double spread = first - (last < count ? pass.values[last] : pass.next_value);
    if (spread <= 2 * problem.allowed_residual(first)) return true;
  }
  return false;
}

/// The largest value outside `found`, accurately enough to tell whether it is above `bound`.
///
/// A Ritz vector with the residual r has a component of at most r / d along an eigenvector whose
/// value lies d higher. So r is made a small share of the distance to where a missed value would
/// lie: at a found value, if it is another copy, or less often just above the bound.
template <Real Scalar>
double search_for_missed(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g,
                         const Eigenpairs<Scalar>& found, double bound, double estimate) {
  const Index above = found.count_from(bound);
  const auto residual_at = [&](double value) {
    double residual = (bound - value) / 32;
    if (above > 0) residual = std::min(residual, (found.values[above - 1] - value) / 1000);
    return std::max(residual, problem.allowed_residual(bound) / 32);
  };
  for (;;) {
    const double residual = residual_at(std::max(estimate, 0.0));
    estimate = largest_remaining(problem, g, found, bound, residual / bound);
    if (estimate > bound || residual <= 4 * residual_at(estimate)) return estimate;
  }
}

/// The k largest eigenpairs of `g`.
///
/// Lanczos passes run until k values are found and Spectra sees nothing above them in what remains.
/// One pass is the rule. More are needed for a value with more copies than a pass sees, and for
/// values that are lost in the rounding errors of much larger ones.
template <Real Scalar>
Eigenpairs<Scalar> find_eigenpairs(SvdProblem<Scalar>& problem, GramOperator<Scalar>& g, Index k) {
  const LanczosPlan plan(g.info(), k, problem.options.method, problem.threads,
                         std::same_as<Scalar, float>);
  if (problem.method == SvdMethod::automatic) problem.method = plan.method;
  if (plan.method == SvdMethod::direct) return solve_whole_gram(problem, g, k);

  Eigenpairs<Scalar> found(plan.room, plan.length, plan.threads);
  const auto bound = [&] {
    return found.values.back() + problem.allowed_residual(found.values.back());
  };
  // A pass can by chance overlook what the search saw, so it takes several to overrule that.
  for (Index wanted = k, fruitless = 0; fruitless < 4;) {
    const bool first = found.count() == 0;
    const bool blocks =
        plan.method == SvdMethod::block_lanczos && (first || wanted >= plan.fewest_for_blocks);
    const LanczosPass pass = blocks ? BlockLanczos<Scalar>(problem, g, plan, found, k).run()
                                    : run_spectra(problem, g, found, wanted);
    if (found.count() == k && pass.values.front() <= bound()) {
      ++fruitless;
      continue;
    }
    found.merge(pass.values, k);
    wanted = k - found.count();
    if (wanted > 0) continue;
    if (k == plan.length || problem.largest_value == 0) break;

    const bool in_doubt = !first || !blocks || may_hide_copies(problem, pass, plan.block);
    const double largest = in_doubt ? search_for_missed(problem, g, found, bound(), pass.next_value)
                                    : largest_remaining(problem, g, found, bound(), 0.1);
    if (largest <= bound()) break;
    wanted = k - found.count_from(largest - problem.allowed_residual(largest));
    wanted = std::clamp<Index>(wanted, 1, plan.length - k);
  }
  return found;
}

}  // namespace semspace::detail
