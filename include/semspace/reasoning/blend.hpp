#pragma once

#include <cmath>
#include <initializer_list>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/weighted_total.hpp>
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
  return detail::weighted_total<M>(matrices, weights, options.threads);
}

/// For `blend({a, b})`.
template <Sparse M>
M blend(std::initializer_list<M> matrices, const BlendOptions& options = {}) {
  return blend(std::vector<M>(matrices), options);
}

}  // namespace semspace
