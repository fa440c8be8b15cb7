#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/svd/detail/block_lanczos.hpp>
#include <semspace/svd/detail/lanczos_plan.hpp>
#include <semspace/svd/detail/problem.hpp>
#include <semspace/svd/detail/remainder.hpp>
#include <semspace/svd/detail/vector_sets.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// The k largest values of G, falling, and their vectors.
template <Real Scalar>
struct GramEigenvectors {
  std::vector<double> values;
  DenseValues<Scalar> vectors;  ///< A column each.
  int passes = 0;
};

/// Sorts `values`, of which the first `sorted` fall already, and moves their vectors with them.
template <Real Scalar>
void merge_found(std::vector<double>& values, Index sorted, const RowVectors<Scalar>& room) {
  auto vectors = as_eigen(room.padded);
  for (Index i = sorted; i < std::ssize(values); ++i) {
    for (Index j = i; j > 0 && values[j - 1] < values[j]; --j) {
      std::swap(values[j - 1], values[j]);
      vectors.row(j - 1).swap(vectors.row(j));
    }
  }
}

/// A block of b vectors sees at most b copies of a repeated value, so finding b may mean more.
/// A narrow block can also, by chance, pass over one of several values that are merely close.
/// `values` includes the one after the k-th.
template <Real Scalar>
bool may_hide_values(const SvdProblem<Scalar>& problem, std::span<const double> values,
                     Index block) {
  const double closeness = block <= 4 ? 32 : 2;
  const Index run = std::min(block, std::ssize(values));
  for (Index last = run - 1; last < std::ssize(values); ++last) {
    const double first = values[last - run + 1];
    if (first - values[last] <= closeness * problem.allowed_residual(first)) return true;
  }
  return false;
}

/// Runs Lanczos passes until k values are found and Spectra sees nothing above them in what
/// remains. One pass is the rule. More are needed for a value with more copies than a block holds,
/// and for values that are lost in the rounding errors of much larger ones.
template <Real Scalar>
GramEigenvectors<Scalar> find_gram_eigenvectors(SvdProblem<Scalar>& problem,
                                                const LanczosPlan& plan) {
  const Index k = problem.k;
  Workspace<Scalar> memory;
  const auto room = RowVectors<Scalar>::allocate(memory, plan.room, plan.length, plan.threads);
  GramEigenvectors<Scalar> result;
  std::vector<double>& values = result.values;
  const auto bound = [&] { return values.back() + problem.allowed_residual(values.back()); };

  // A pass can by chance overlook what Spectra saw, so it takes several to overrule Spectra.
  for (int fruitless = 0; fruitless < 4;) {
    ++result.passes;
    BlockLanczos<Scalar> pass(problem, plan, room, values);
    const std::vector<double> more = pass.run();
    const Index before = std::ssize(values);
    if (before == k && more.front() <= bound()) {
      ++fruitless;
      continue;
    }
    values.insert(values.end(), more.begin(), more.end());
    merge_found(values, before, room);
    if (std::ssize(values) < k) continue;
    values.resize(static_cast<std::size_t>(k));
    if (problem.largest_value == 0) break;

    // A hidden value can lie just above the k-th. Otherwise the gap below that is enough.
    values.push_back(pass.next_value());
    const bool in_doubt = result.passes > 1 || may_hide_values(problem, values, plan.block);
    values.pop_back();
    const double accuracy = in_doubt ? problem.allowed_residual(values.back()) / (32 * bound())
                                     : std::max(1 - pass.next_value() / bound(), 0.1);
    if (!remainder_exceeds(problem, room.range(0, k), room.range(k, 2), bound(), accuracy)) break;
  }
  result.vectors = uninitialized_values<Scalar>(plan.length, k);
  parallel_shares(plan.length, threads_for(plan.length * k, problem.threads), [&](Share share) {
    copy_transposed(room.range(0, k).padded.middle_cols(share.begin, share.size()),
                    panel_of(result.vectors).middle_rows(share.begin, share.size()));
  });
  return result;
}

}  // namespace semspace::detail
