#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/reasoning/detail/inverse.hpp>
#include <semspace/reasoning/detail/link_signals.hpp>

// Fits the weights of the signals' curves so that a softmax over a query's candidates gives its
// held-out answers the highest likelihood. The loss is convex, and Newton's method takes few steps.

namespace semspace::detail {

/// A query's held-out answers, followed by a sample of its wrong candidates.
template <Real Scalar>
struct RankingExample {
  int relation = 0;
  int answers = 0;
  DenseValues<Scalar> signals{};  ///< By signal and candidate.

  /// How many candidates each stands for: one over its chance of being sampled.
  Eigen::ArrayX<Scalar> multiplicities{};

  /// The terms of the curves, by weight and candidate.
  [[nodiscard]] DenseValues<Scalar> terms() const {
    DenseValues<Scalar> result(weight_count, signals.cols());
    for (int i = 0; i < weight_count; ++i) {
      const int signal = i / knots_per_signal;
      result.row(i) = curve_term(signal, i % knots_per_signal, signals.row(signal).array());
    }
    return result;
  }
};

template <Real Scalar>
using Examples = std::span<const RankingExample<Scalar>* const>;

/// The negative log-likelihood of some examples, with its derivatives.
template <Real Scalar>
struct SoftmaxLoss {
  double value = 0;
  double log_partition = 0;  ///< Summed over the examples, for each answer.
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(weight_count);
  DenseValues<double> hessian = DenseValues<double>::Zero(weight_count, weight_count);

  SoftmaxLoss(Examples<Scalar> examples, const CurveWeights<Scalar>& weights) {
    for (const auto* example : examples) add(*example, weights);
  }

 private:
  void add(const RankingExample<Scalar>& example, const CurveWeights<Scalar>& weights) {
    const DenseValues<Scalar> terms = example.terms();
    Eigen::ArrayX<Scalar> scores = Eigen::ArrayX<Scalar>::Zero(terms.cols());
    for (int i = 0; i < weight_count; ++i) scores += weights[i] * terms.row(i).transpose().array();
    const Scalar highest = scores.maxCoeff();
    Eigen::ArrayX<Scalar> chances = (scores - highest).max(-60).exp() * example.multiplicities;
    const double log_sum = highest + std::log(chances.sum());
    chances /= chances.sum();
    const int answers = example.answers;
    value += answers * log_sum - scores.head(answers).sum();
    log_partition += answers * (log_sum - std::log(answers));

    Eigen::VectorX<Scalar> mean(weight_count);
    for (int i = 0; i < weight_count; ++i) {
      mean[i] = terms.row(i).dot(chances.matrix());
      gradient[i] += answers * mean[i] - terms.row(i).head(answers).sum();
    }
    // The Hessian is the terms' covariance. Unlikely candidates hardly add to it.
    DenseValues<Scalar> spread(terms.cols(), weight_count);
    Index likely = 0;
    for (Index c = 0; c < terms.cols(); ++c) {
      if (chances[c] < Scalar(1e-4)) continue;
      spread.row(likely++) = (terms.col(c) - mean) * std::sqrt(answers * chances[c]);
    }
    const DenseValues<Scalar> turned = spread.topRows(likely).transpose();
    DenseValues<Scalar> covariance = DenseValues<Scalar>::Zero(weight_count, weight_count);
    add_product<Scalar>(panel_of(turned), panel_of(spread.topRows(likely)), panel_of(covariance));
    hessian += covariance.template cast<double>();
  }
};

/// Newton's step from `weights`, except that a weight which may not be negative stops at 0.
template <Real Scalar>
Eigen::VectorXd bounded_step(const SoftmaxLoss<Scalar>& loss, const CurveWeights<Scalar>& weights) {
  const auto bounded = [](int i) { return curve_priors[i / knots_per_signal].increasing; };
  std::vector<bool> stopped(weight_count);
  for (int i = 0; i < weight_count; ++i) {
    stopped[i] = bounded(i) && weights[i] <= 0 && loss.gradient[i] > 0;
  }
  Eigen::VectorXd step(weight_count);
  for (bool feasible = false; !feasible;) {
    DenseValues<double> system = loss.hessian;
    Eigen::VectorXd right = -loss.gradient;
    for (int i = 0; i < weight_count; ++i) {
      if (!stopped[i]) continue;
      right += static_cast<double>(weights[i]) * system.col(i);
      system.row(i).setZero();
      system.col(i).setZero();
      system(i, i) = 1;
    }
    invert_unblocked(system);
    feasible = true;
    for (int i = 0; i < weight_count; ++i) {
      step[i] = stopped[i] ? -weights[i] : system.row(i).dot(right);
      if (stopped[i] || !bounded(i) || weights[i] + step[i] >= 0) continue;
      stopped[i] = true;
      feasible = false;
    }
  }
  return step;
}

/// Minimises the loss plus `penalty` |weights - centre|^2 / 2, starting from `start`.
template <Real Scalar>
CurveWeights<Scalar> fit_softmax(Examples<Scalar> examples, const CurveWeights<Scalar>& start,
                                 const CurveWeights<Scalar>& centre, double penalty) {
  CurveWeights<Scalar> best = start;
  CurveWeights<Scalar> step = CurveWeights<Scalar>::Zero();
  double least_loss = std::numeric_limits<double>::infinity();
  for (int pass = 0; pass < 30; ++pass) {
    const CurveWeights<Scalar> weights = best + step;
    const Eigen::VectorXd shift = (weights - centre).template cast<double>();
    SoftmaxLoss<Scalar> loss(examples, weights);
    loss.value += penalty * shift.squaredNorm() / 2;
    if (loss.value >= least_loss) {
      step /= 2;
      continue;
    }
    best = weights;
    least_loss = loss.value;
    loss.gradient += penalty * shift;
    loss.hessian.diagonal().array() += penalty;
    const Eigen::VectorXd newton = bounded_step(loss, weights);
    step = newton.cast<Scalar>();
    const double gain = std::abs(newton.dot(loss.gradient));  // twice the expected fall in the loss
    if (gain < 0.01 + 0.002 * static_cast<double>(examples.size())) return best + step;
  }
  return best;
}

}  // namespace semspace::detail
