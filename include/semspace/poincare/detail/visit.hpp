#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// One node's encounter with the nodes that it is related to, and then with its negatives.
/// Each array has an entry for each of those, and room after them for a vector register.
struct Visit {
  static constexpr Index padding = 16;

  void begin(Node visitor, std::span<const Node> related_nodes, Index most_negatives) {
    node = visitor;
    size = related = std::ssize(related_nodes);
    if (const Index room = related + most_negatives + padding; room > std::ssize(others)) {
      others.resize(room);
      for (auto* values : {&squared, &cosh, &power, &weight, &slope}) values->resize(room);
    }
    std::ranges::copy(related_nodes, others.begin());
  }

  Node node = 0;
  Index related = 0;
  Index size = 0;
  std::vector<Node> others;
  std::vector<double> squared;  ///< The squared Euclidean distance.
  std::vector<double> cosh;     ///< The hyperbolic cosine of the distance.
  std::vector<double> power;    ///< The loss's exponential of the distance.
  std::vector<double> weight;   ///< About |∂loss/∂distance|, over the loss's sharpness.
  std::vector<double> slope;    ///< ∂loss/∂cosh, over the loss's sharpness.
};

/// Σ_a Σ_n log(1 + (cosh_a / cosh_n)³), for related a and negative n.
/// cosh stands in for exp, which it equals but for a factor, and needs no root or logarithm.
struct RankingLoss {
  static constexpr double sharpness = 3;

  template <class Isa>
  [[gnu::always_inline]] static void differentiate(Visit& visit) {
    using Doubles = Pack<double, Isa::bytes>;
    double* const power = visit.power.data();
    double* const weight = visit.weight.data();
    for (Index i = 0; i < visit.size; i += Doubles::size) {
      const auto cosh = Doubles::load(&visit.cosh[i]);
      Doubles{cosh.lanes * cosh.lanes * cosh.lanes}.store(power + i);
      Doubles{}.store(weight + i);
    }
    Doubles::broadcast(std::numeric_limits<double>::infinity()).store(power + visit.size);

    for (Index a = 0; a < visit.related; ++a) {
      Doubles total{};
      for (Index n = visit.related; n < visit.size; n += Doubles::size) {
        const Doubles out_of_order{power[a] / (power[a] + Doubles::load(power + n).lanes)};
        Doubles{Doubles::load(weight + n).lanes + out_of_order.lanes}.store(weight + n);
        total.lanes += out_of_order.lanes;
      }
      weight[a] = total.sum();
    }
    for (Index i = 0; i < visit.size; ++i) {
      visit.slope[i] = (i < visit.related ? weight[i] : -weight[i]) / visit.cosh[i];
    }
  }

  /// After `differentiate`. Multiplies the terms, to take one logarithm for many.
  static double value(const Visit& visit) {
    double loss = 0;
    for (Index n = visit.related; n < visit.size; ++n) {
      if (visit.weight[n] < 1e-4) {  // Here log(1 + x) is x.
        loss += visit.weight[n];
        continue;
      }
      const double inverse = 1 / visit.power[n];
      double product = 1;
      for (Index a = 0; a < visit.related; ++a) {
        product *= 1 + visit.power[a] * inverse;
        if (product > 1e100) loss += std::log(std::exchange(product, 1));
      }
      loss += std::log(product);
    }
    return loss;
  }
};

/// Σ_a log(1 + Σ_n exp(d_a - d_n)): the loss of Nickel and Kiela.
struct SoftmaxLoss {
  static constexpr double sharpness = 1;

  template <class Isa>
  [[gnu::always_inline]] static void differentiate(Visit& visit) {
    for (Index i = 0; i < visit.size; ++i) {
      // Two nodes at one point would otherwise divide by zero.
      const double sinh = std::max(std::sqrt((visit.cosh[i] - 1) * (visit.cosh[i] + 1)), 1e-8);
      visit.power[i] = 1 / (visit.cosh[i] + sinh);
      visit.slope[i] = 1 / sinh;
    }
    const double negatives = sum_of_negatives(visit);
    double total = 0;
    for (Index a = 0; a < visit.related; ++a) {
      total += visit.weight[a] = negatives / (negatives + visit.power[a]);
      visit.slope[a] *= visit.weight[a];
    }
    for (Index n = visit.related; n < visit.size; ++n) {
      visit.weight[n] = total * visit.power[n] / negatives;
      visit.slope[n] *= -visit.weight[n];
    }
  }

  /// After `differentiate`.
  static double value(const Visit& visit) {
    const double negatives = sum_of_negatives(visit);
    double loss = 0;
    for (Index a = 0; a < visit.related; ++a) loss += std::log1p(negatives / visit.power[a]);
    return loss;
  }

  static double sum_of_negatives(const Visit& visit) {
    return std::reduce(visit.power.begin() + visit.related, visit.power.begin() + visit.size);
  }
};

}  // namespace semspace::detail
