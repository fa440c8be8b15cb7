#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <Eigen/Core>

#include <semspace/core/types.hpp>

// The score of (source, relation, target) is a sum over the signals below. Each enters through a
// curve of its own, which is fitted for each relation. Saved models depend on all of these.

namespace semspace::detail {

struct Signal {
  /// What is said of the source and of the target comes in pairs, with the source first.
  enum Kind : std::uint8_t {
    source_ridge,  ///< `FeatureRidge` predicts that the source has relation/target.
    target_ridge,  ///< And that the target has source\relation.
    source_rules,  ///< The same two by `FeatureRules`.
    target_rules,
    edge_for,      ///< The odds of the rules from other edges between the two.
    edge_against,  ///< The odds against.
    paths_of_two,  ///< The sum over paths of two edges of their rules' odds times their weights.
    paths_of_three,
    same_concept,
    source_count,  ///< From here on they depend on one concept: its edges of this relation.
    target_count,
    source_degree,  ///< All its edges.
    target_degree,
    source_type,  ///< How well its other roles predict this one.
    target_type,
  };

  static constexpr int count = target_type + 1;
  static constexpr int first_prior = source_count;
};

/// A curve is a weighted sum of terms x / (|x| + knot). With equal weights it is nearly a logarithm
/// between the outer knots, as a softmax needs, but it is 0 at 0, and bounded.
inline constexpr int knots_per_signal = 4;
inline constexpr int weight_count = Signal::count * knots_per_signal;

struct CurvePrior {
  double first_knot;  ///< Each later knot is 8 times the one before.
  double weight;      ///< Of each term, before anything is learned.

  /// Whether the curve may only rise, so that evidence for a fact never counts against it.
  bool increasing = false;
};

inline constexpr std::array<CurvePrior, Signal::count> curve_priors{{
    {0.004, 0.6, true},  // source_ridge
    {0.004, 0.6, true},  // target_ridge
    {0.004, 0.3, true},  // source_rules
    {0.004, 0.3, true},  // target_rules
    {0.02, 1.5, true},   // edge_for
    {4, -0.5},           // edge_against
    {0.004, 1, true},    // paths_of_two
    {0.004, 0.6, true},  // paths_of_three
    {0.01, -2},          // same_concept
    {0.5, 0.3},          // source_count
    {0.5, 0.3},          // target_count
    {1, 0},              // source_degree
    {1, 0},              // target_degree
    {0.01, 0.5},         // source_type
    {0.01, 0.5},         // target_type
}};

constexpr double knot_of(int signal, int term) {
  return curve_priors[signal].first_knot * static_cast<double>(1U << (3U * term));
}

/// The weights of one relation's curves, by signal and term.
template <Real Scalar>
using CurveWeights = Eigen::Matrix<Scalar, 1, weight_count>;

template <Real Scalar>
CurveWeights<Scalar> prior_weights() {
  CurveWeights<Scalar> weights;
  for (int i = 0; i < weight_count; ++i) {
    weights[i] = static_cast<Scalar>(curve_priors[i / knots_per_signal].weight);
  }
  return weights;
}

/// One term of a signal's curve, for an array of values.
template <class Values>
auto curve_term(int signal, int term, const Values& x) {
  return x / (x.abs() + static_cast<typename Values::Scalar>(knot_of(signal, term)));
}

/// A curve's value over its argument, which is defined at 0 too.
template <Real Scalar>
double curve_ratio(const CurveWeights<Scalar>& weights, int signal, double x) {
  double ratio = 0;
  for (int term = 0; term < knots_per_signal; ++term) {
    ratio += weights[signal * knots_per_signal + term] / (std::abs(x) + knot_of(signal, term));
  }
  return ratio;
}

/// Adds a signal's curve at each of `values` to `scores`.
template <Real Scalar>
void add_curve(const CurveWeights<Scalar>& weights, int signal, const Scalar* values, Index count,
               Scalar* scores) {
  using Piece = Eigen::Map<Eigen::ArrayX<Scalar>>;
  using ConstPiece = Eigen::Map<const Eigen::ArrayX<Scalar>>;
  static_assert(knots_per_signal == 4);
  constexpr Index piece = 64;
  for (Index first = 0; first < count; first += piece) {
    const ConstPiece x(values + first, std::min(piece, count - first));
    if (x.abs().sum() == 0) continue;  // as most of the rules' signals are
    const auto term = [&](int i) {
      return weights[signal * knots_per_signal + i] * curve_term(signal, i, x);
    };
    Piece(scores + first, x.size()) += term(0) + term(1) + term(2) + term(3);
  }
}

}  // namespace semspace::detail
