#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <semspace/core/types.hpp>
#include <semspace/kernels/all_pairs.hpp>
#include <semspace/poincare/detail/sample.hpp>

// The losses of one sample, with a a positive and n a negative. Each function sets the sample's
// slopes. It returns the loss if `with_value` is set, as the logarithms cost more than the slopes.

namespace semspace::detail {

/// The exponent of the ranking loss. Its curvature is this times that of a softmax.
inline constexpr double ranking_exponent = 3;

/// Σ_a Σ_n log(1 + importance_a (cosh d_a / cosh d_n)³) / 3: a smooth hinge on d_a - d_n. cosh
/// stands in for exp, which it nearly equals but for a factor, and needs no root or logarithm.
inline double ranking_loss(Sample& sample, bool with_value) {
  double* const cubes = sample.scratch.data();
  const double* const cosh = sample.cosh.data();
  for (Index i = 0; i < sample.size; ++i) cubes[i] = cosh[i] * cosh[i] * cosh[i];
  for (Index a = 0; a < std::ssize(sample.weights); ++a) cubes[a] *= sample.importance(a);
  sum_shares(cubes, sample.positives, sample.size, sample.curvature.data());
  for (Index a = 0; a < sample.positives; ++a) sample.slope[a] = sample.curvature[a] / cosh[a];
  for (Index n = sample.positives; n < sample.size; ++n) {
    sample.slope[n] = -sample.curvature[n] / cosh[n];
  }
  if (!with_value) return 0;

  double loss = 0;
  double product = 1;  // of many terms, which then need one logarithm
  for (Index n = sample.positives; n < sample.size; ++n) {
    if (sample.curvature[n] < 1e-4) {  // here log(1 + x) is x
      loss += sample.curvature[n];
      continue;
    }
    const double inverse = 1 / cubes[n];
    for (Index a = 0; a < sample.positives; ++a) {
      product *= 1 + cubes[a] * inverse;
      if (product > 1e100) loss += std::log(std::exchange(product, 1));
    }
  }
  return (loss + std::log(product)) / ranking_exponent;
}

/// Σ_a log(1 + importance_a Σ_n exp(d_a - d_n)): the cross-entropy of Nickel and Kiela.
inline double softmax_loss(Sample& sample, bool with_value) {
  double* const exp_minus_d = sample.scratch.data();
  for (Index i = 0; i < sample.size; ++i) {
    const double cosh = sample.cosh[i];
    // Two nodes at one point would otherwise divide by zero.
    const double sinh = std::max(std::sqrt((cosh - 1) * (cosh + 1)), 1e-8);
    exp_minus_d[i] = 1 / (cosh + sinh);
    sample.slope[i] = 1 / sinh;  // ∂d/∂cosh d
  }
  for (Index a = 0; a < std::ssize(sample.weights); ++a) exp_minus_d[a] /= sample.importance(a);
  const double negatives = std::reduce(exp_minus_d + sample.positives, exp_minus_d + sample.size);
  double loss = 0;
  double total = 0;
  for (Index a = 0; a < sample.positives; ++a) {
    total += sample.curvature[a] = negatives / (negatives + exp_minus_d[a]);
    sample.slope[a] *= sample.curvature[a];
    if (with_value) loss += std::log1p(negatives / exp_minus_d[a]);
  }
  for (Index n = sample.positives; n < sample.size; ++n) {
    sample.curvature[n] = total / negatives * exp_minus_d[n];
    sample.slope[n] *= -sample.curvature[n];
  }
  return loss;
}

/// Adds to either loss a ranking term for two positives of different weights, in which the
/// lighter is the negative. Each is compared with the next 16 only, so that a hub stays cheap.
inline double add_weight_order_loss(Sample& sample, bool with_value) {
  constexpr Index compared = 16;
  const auto weights = sample.weights;
  double loss = 0;
  for (Index i = 0; i < std::ssize(weights); ++i) {
    for (Index j = i + 1; j < std::min(i + 1 + compared, std::ssize(weights)); ++j) {
      if (weights[i] == weights[j]) continue;
      const auto [a, n] = weights[i] > weights[j] ? std::pair(i, j) : std::pair(j, i);
      const double ratio = sample.cosh[a] / sample.cosh[n];
      const double cube = ratio * ratio * ratio;
      const double share = cube / (1 + cube);
      sample.slope[a] += share / sample.cosh[a];
      sample.slope[n] -= share / sample.cosh[n];
      sample.curvature[a] += share;
      sample.curvature[n] += share;
      if (with_value) loss += std::log1p(cube) / ranking_exponent;
    }
  }
  return loss;
}

}  // namespace semspace::detail
