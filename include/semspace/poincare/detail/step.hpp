#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/poincare/detail/gradient.hpp>
#include <semspace/poincare/detail/points.hpp>

// The two Riemannian steps. Each moves one point and clears its gradient.

namespace semspace::detail {

/// The step of Nickel and Kiela: x - rate gap(x)² / 4 ∇, projected back if it leaves the ball.
inline void plain_step(TrainingPoints& points, Gradient& gradient, Node node, double rate) {
  constexpr double projected_gap = 2e-5;  // the paper's norm of 1 - 1e-5
  const double gap = points.gaps[node];
  // The slopes of a softmax sum to 2 at most. A steeper loss takes no longer a step than that.
  const double step =
      rate * gap * gap / 4 / std::max(gradient.sums[node].radial_curvature / 2, 1.0);
  for (Index axis = 0; axis < points.rows.cols(); ++axis) {
    points.rows[node][axis] -= step * gradient.euclidean(points, node, axis);
  }
  points.gaps[node] = 1 - points.squared_norm(node);
  if (points.gaps[node] < TrainingPoints::least_gap) {
    points.set_gap(node, std::clamp(gap, TrainingPoints::least_gap, projected_gap));
  }
  gradient.clear(node);
}

/// A step in polar coordinates, with momentum, each part divided by its Gauss-Newton curvature.
///
/// A plain step turns a point through an angle near gap² / θ, where θ is the angle to the nodes
/// that act on it. Siblings need θ near sqrt(gap), so away from the origin directions stop changing
/// long before they are right. Dividing by the angular curvature turns it by a share of θ instead.
class PreconditionedStep {
 public:
  explicit PreconditionedStep(const TrainingPoints& points)
      : angular_velocity_(std::ssize(points.gaps), points.rows.cols()),
        radial_velocity_(points.gaps.size()) {}

  void operator()(TrainingPoints& points, Gradient& gradient, Node node, double rate) {
    constexpr double momentum = 0.7;
    constexpr double damping = 0.01;  // A point with less curvature than this comes to rest.
    // Slower, as a node that moves in meets more negatives than will push it back in one epoch.
    constexpr double radial_rate = 0.2;

    const auto x = points.rows[node];
    const auto differences = gradient.differences[node];
    const Gradient::Sums& sums = gradient.sums[node];
    const double gap = points.gaps[node];
    const double norm = std::sqrt(points.squared_norm(node));
    const double along = std::inner_product(x.begin(), x.end(), differences.begin(), 0.0) / norm;

    // Across the ray: the part of the gradient at right angles to x.
    const auto velocity = angular_velocity_[node];
    const double angular_step = rate / (sums.angular_curvature + damping / gap);
    const double share_along = along / norm;
    for (Index k = 0; k < std::ssize(x); ++k) {
      velocity[k] = momentum * velocity[k] - angular_step * (differences[k] - share_along * x[k]);
      x[k] += velocity[k];
    }

    // Along the ray: in the distance r from the origin, where exp(r) = (1 + |x|)² / gap.
    const double slope = (along * gap + sums.radial * norm) / 2;
    double& change = radial_velocity_[node];
    change = momentum * change - rate * radial_rate * slope / (sums.radial_curvature + damping);
    const double exp_r =
        std::max((1 + norm) * (1 + norm) / gap * std::exp(std::clamp(change, -2.0, 2.0)), 1.05);
    const double new_gap =
        std::min(4 * exp_r / ((1 + exp_r) * (1 + exp_r)), points.greatest_gaps[node]);
    points.set_gap(node, std::max(new_gap, TrainingPoints::least_gap));
    gradient.clear(node);
  }

 private:
  PaddedRows angular_velocity_;
  std::vector<double> radial_velocity_;
};

}  // namespace semspace::detail
