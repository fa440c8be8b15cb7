#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/ball_distances.hpp>
#include <semspace/poincare/detail/points.hpp>
#include <semspace/poincare/detail/sample.hpp>

// From a loss's slopes to its gradient in the coordinates. Since
//
//   cosh d(x, y) = 1 + 2 |x - y|² / (gap(x) gap(y)),
//
// the pair (x, y) adds c (x - y + |x - y|² x / gap(x)) to the gradient at x, and likewise at y,
// with the coefficient c = 4 (∂loss/∂cosh d) / (gap(x) gap(y)).

namespace semspace::detail {

/// What the pair of x = `target` and y = `source` adds to the gradient at x.
struct GradientTerm {
  Node target;
  Node source;
  double coefficient;
  float squared;    ///< |x - y|²
  float curvature;  ///< As in `Sample`.

  /// The same pair's term at y, counted `weight` times.
  [[nodiscard]] GradientTerm at_source(float weight = 1) const {
    return {source, target, weight * coefficient, squared, weight * curvature};
  }
};

/// The terms at the sample's own node, in `buffer`. Many negatives are too far to matter.
inline std::span<const GradientTerm> gradient_terms(const Sample& sample,
                                                    const TrainingPoints& points,
                                                    std::vector<GradientTerm>& buffer) {
  constexpr double negligible = 1e-4;
  if (std::ssize(buffer) < sample.size) buffer.resize(sample.size);
  const double quarter_gap = points.gaps[sample.node] / 4;
  GradientTerm* end = buffer.data();
  for (Index i = 0; i < sample.size; ++i) {
    const Node other = sample.others[i];
    *end = {sample.node, other, sample.slope[i] / (quarter_gap * points.gaps[other]),
            static_cast<float>(sample.squared[i]), static_cast<float>(sample.curvature[i])};
    end += static_cast<Index>(sample.curvature[i] >= negligible);
  }
  return {buffer.data(), end};
}

/// The sum of the terms at each point. Threads may add to different points at once.
class Gradient {
 public:
  /// The Euclidean gradient at x is `differences[x] + radial x / gap(x)`.
  struct Sums {
    double radial = 0;             ///< Σ c |x - y|²
    double radial_curvature = 0;   ///< For a move along the ray, in units of distance.
    double angular_curvature = 0;  ///< Σ |c|: for a move across the ray, in coordinates.

    void add(const GradientTerm& term) {
      radial += term.coefficient * term.squared;
      radial_curvature += term.curvature;
      angular_curvature += std::abs(term.coefficient);
    }
  };

  explicit Gradient(const TrainingPoints& points)
      : differences(std::ssize(points.gaps), points.rows.cols()), sums(points.gaps.size()) {}

  void add(std::span<const GradientTerm> terms, const TrainingPoints& points) {
    add_differences(terms, points.rows, differences);
    for (const GradientTerm& term : terms) sums[term.target].add(term);
  }

  /// The same, faster, for terms that all have `node` as their target.
  void add_at(Node node, std::span<const GradientTerm> terms, const TrainingPoints& points) {
    add_differences_at(node, terms, points.rows, differences);
    Sums sum = sums[node];
    for (const GradientTerm& term : terms) sum.add(term);
    sums[node] = sum;
  }

  /// ∂loss/∂x[axis], at the point x of `node`.
  [[nodiscard]] double euclidean(const TrainingPoints& points, Node node, Index axis) const {
    return differences[node][axis] +
           sums[node].radial / points.gaps[node] * points.rows[node][axis];
  }

  void clear(Node node) {
    std::ranges::fill(differences[node], 0);
    sums[node] = {};
  }

  PaddedRows differences;  ///< Σ c (x - y)
  AlignedBuffer<Sums> sums;
};

}  // namespace semspace::detail
