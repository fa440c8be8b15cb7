#pragma once

#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/ball_distances.hpp>

namespace semspace::detail {

/// Points in training, each with its gap 1 - |x|².
struct TrainingPoints {
  /// Three digits of such a gap survive in the coordinates.
  static constexpr double least_gap = 1e-13;

  TrainingPoints(Index size, Index dimensions)
      : rows(size, dimensions), gaps(size, 1), greatest_gaps(size, 1) {}

  [[nodiscard]] double squared_norm(Node node) const {
    return std::inner_product(rows[node].begin(), rows[node].end(), rows[node].begin(), 0.0);
  }

  /// Moves a point along its ray from the origin.
  void set_gap(Node node, double gap) {
    gaps[node] = gap;
    const double scale = std::sqrt((1 - gap) / squared_norm(node));
    for (double& value : rows[node]) value *= scale;
  }

  PaddedRows rows;
  AlignedBuffer<double> gaps;
  std::vector<double> greatest_gaps;  ///< How far towards the origin each point may go.
};

}  // namespace semspace::detail
