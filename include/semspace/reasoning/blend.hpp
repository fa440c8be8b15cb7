#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/arithmetic.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/svd/svd.hpp>

namespace semspace {

struct BlendOptions {
  /// What each matrix is multiplied by. If empty, its `blend_weight`.
  std::vector<double> weights{};
  int threads = 0;  ///< 0 uses every core.
};

/// One over the largest singular value, so that no matrix of a blend drowns the others. It is 1
/// for a matrix of zeros.
template <Sparse M>
double blend_weight(const M& a, int threads = 0) {
  const double largest = a.entry_count() == 0 ? 0 : svd(a, 1, {.threads = threads}).s[0];
  return largest > 0 ? 1 / largest : 1;
}

namespace detail {

/// A matrix and the weight that is still to be applied to it. Summing by halves touches each entry
/// log2(n) times.
template <Sparse M>
std::pair<M, ScalarOf<M>> weighted_total(std::span<const M> matrices,
                                         std::span<const double> weights, int threads) {
  using Scalar = ScalarOf<M>;
  if (matrices.size() == 1) return {matrices[0], static_cast<Scalar>(weights[0])};
  const std::size_t half = matrices.size() / 2;
  const auto a = weighted_total(matrices.first(half), weights.first(half), threads);
  const auto b = weighted_total(matrices.subspan(half), weights.subspan(half), threads);
  const auto weighted = [u = a.second, v = b.second](Scalar x, Scalar y) { return u * x + v * y; };
  return {combine<Stored::in_either>(a.first, b.first, weighted, threads), 1};
}

}  // namespace detail

/// The weighted sum of matrices, joined on the labels that they share. Its SVD carries what one
/// source knows over to the labels of the others. Throws `InvalidArgument` if there is no matrix,
/// or if weights are given but not one finite weight for each, and `LimitExceeded`.
template <Sparse M>
M blend(const std::vector<M>& matrices, const BlendOptions& options = {}) {
  detail::require_at_least("the number of matrices", std::ssize(matrices), 1);
  detail::require_union_fits<M>(matrices);
  std::vector<double> weights = options.weights;
  if (weights.empty()) {
    for (const M& a : matrices) weights.push_back(blend_weight(a, options.threads));
  }
  detail::require_count("weights", std::ssize(weights), std::ssize(matrices));
  for (const double weight : weights) {
    if (!std::isfinite(weight)) throw InvalidArgument("a weight is " + detail::number_text(weight));
  }
  const auto [total, weight] = detail::weighted_total<M>(matrices, weights, options.threads);
  return weight == 1 ? total : product(total, weight, options.threads);
}

/// For `blend({a, b})`.
template <Sparse M>
M blend(std::initializer_list<M> matrices, const BlendOptions& options = {}) {
  return blend(std::vector<M>(matrices), options);
}

}  // namespace semspace
