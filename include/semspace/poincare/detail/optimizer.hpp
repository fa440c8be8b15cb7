#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/poincare/detail/layout.hpp>
#include <semspace/poincare/detail/padded_rows.hpp>

namespace semspace::detail {

/// What one pair adds to the gradient at its end `target`. With
///
///   cosh d(x, y) = 1 + 2 |x - y|² / (gap(x) gap(y)),
///
/// the Euclidean gradient at x is stiffness (x - y + |x - y|² x / gap(x)), and likewise at y.
struct Spring {
  Node target;
  Node source;
  double stiffness;  ///< 4 (∂loss/∂cosh d) / (gap(x) gap(y)); negative if it pushes.
  float squared;     ///< |x - y|²
  float weight;      ///< |∂loss/∂d|
};

/// Sums the springs on each point, and moves the point. Calls for different points may run at
/// once, but no `add` beside a step.
class Optimizer {
 public:
  explicit Optimizer(TrainingPoints& points)
      : points_(points),
        pulls_(std::ssize(points.gaps), points.rows.cols()),
        turns_(std::ssize(points.gaps), points.rows.cols()),
        sums_(points.gaps.size()),
        climbs_(points.gaps.size()) {}

  template <class Isa>
  [[gnu::always_inline]] void add(const Spring& spring) {
    RowMath<Isa>{pulls_.width()}.add_difference(pulls_[spring.target], spring.stiffness,
                                                points_.rows[spring.target],
                                                points_.rows[spring.source]);
    Sums& sums = sums_[spring.target];
    sums.outward += spring.stiffness * spring.squared;
    sums.stiffness += std::abs(spring.stiffness);
    sums.weight += spring.weight;
  }

  /// The step of Nickel and Kiela: x - rate gap(x)² / 4 ∇, put back inside the ball. A point that
  /// the batch met many times takes the mean of those steps and not their sum.
  template <class Isa>
  [[gnu::always_inline]] void plain_step(Node node, double rate) {
    if (sums_[node].weight == 0) return;
    const RowMath<Isa> math{pulls_.width()};
    double* const x = points_.rows[node];
    double& gap = points_.gaps[node];
    const double step = -rate * gap * gap / 4 / std::max(sums_[node].weight, 1.0);
    math.blend(x, 1 + step * sums_[node].outward / gap, step, pulls_[node]);

    constexpr double least_gap = 2e-5;  // The paper's norm of 1 - 1e-5.
    const double squared_norm = math.dot(x, x);
    gap = std::max(1 - squared_norm, least_gap);
    if (gap == least_gap) math.scale(x, std::sqrt((1 - gap) / squared_norm));
    clear(math, node);
  }

  /// A Riemannian step in polar coordinates, each part divided by its Gauss-Newton curvature.
  ///
  /// A plain step turns a point through an angle near gap² / θ, where θ is the angle to the nodes
  /// that act on it. Siblings need θ near sqrt(gap), so away from the origin directions freeze
  /// long before they are right. Dividing by the summed stiffness turns it by a share of θ instead.
  template <class Isa>
  [[gnu::always_inline]] void adaptive_step(Node node, double rate) {
    constexpr double momentum = 0.7;
    constexpr double damping = 0.01;  // A point whose pairs weigh less than this comes to rest.
    // Slower, as a node that moves in meets more negatives than will push it back in one epoch.
    constexpr double radial_rate = 0.2;

    const RowMath<Isa> math{pulls_.width()};
    const Sums& sums = sums_[node];
    double* const x = points_.rows[node];
    double& gap = points_.gaps[node];
    const double norm = std::sqrt(math.dot(x, x));
    const double along = math.dot(pulls_[node], x) / norm;

    const double radial_gradient = (along * gap + sums.outward * norm) / 2;
    double& climb = climbs_[node];
    climb = momentum * climb - rate * radial_rate * radial_gradient / (sums.weight + damping);

    math.blend(pulls_[node], 1, -along / norm, x);
    math.blend(turns_[node], momentum, -rate / (sums.stiffness + damping / gap), pulls_[node]);
    math.blend(x, 1, 1, turns_[node]);

    // exp(r) = (1 + |x|)² / gap, at the distance r from the origin.
    const double exp_r =
        std::max((1 + norm) * (1 + norm) / gap * std::exp(std::clamp(climb, -2.0, 2.0)), 1.05);
    gap = std::clamp(4 * exp_r / ((1 + exp_r) * (1 + exp_r)), TrainingPoints::least_gap,
                     points_.greatest_gaps[node]);
    math.scale(x, std::sqrt((1 - gap) / math.dot(x, x)));
    clear(math, node);
  }

 private:
  struct Sums {
    double outward = 0;    // Σ stiffness |x - y|²
    double stiffness = 0;  // Σ |stiffness|
    double weight = 0;
  };

  template <class Isa>
  [[gnu::always_inline]] void clear(RowMath<Isa> math, Node node) {
    math.scale(pulls_[node], 0);
    sums_[node] = {};
  }

  TrainingPoints& points_;
  PaddedRows pulls_;  // Σ stiffness (x - y)
  PaddedRows turns_;  // The velocity at right angles to x
  std::vector<Sums> sums_;
  std::vector<double> climbs_;  // The velocity away from the origin
};

}  // namespace semspace::detail
