#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/padded_rows.hpp>
#include <semspace/poincare/detail/training_graph.hpp>

// Starting points. A point v is nearer to a point far behind it than the origin is, when the angle
// between them is below about sqrt(gap(v)). So each node shades a cap of that radius on the rim,
// and a good embedding is one in which the caps are nested as the hierarchy is.

namespace semspace::detail {

/// Points in training, each with its gap 1 - |x|².
struct TrainingPoints {
  /// Three digits of such a gap survive in the coordinates.
  static constexpr double least_gap = 1e-13;

  TrainingPoints(Index size, Index dimensions)
      : rows(size, dimensions), gaps(size, 1), greatest_gaps(size, 1) {}

  /// Moves a point along its ray to where its cap has this radius.
  void set_cap(Node node, double radius) {
    gaps[node] = std::clamp(radius * radius, least_gap, 0.99);
    rows.vector(node) *= std::sqrt((1 - gaps[node]) / rows.vector(node).squaredNorm());
  }

  PaddedRows rows;
  std::vector<double> gaps;
  std::vector<double> greatest_gaps;  ///< How far towards the origin each point may go.
};

inline void place_near_origin(TrainingPoints& points, Node node, Random random) {
  for (double& value : points.rows.vector(node)) value = 0.002 * random.uniform() - 0.001;
  points.gaps[node] = 1 - points.rows.vector(node).squaredNorm();
}

/// Puts a node at a random spot in its parent's cap, or between those of its parents.
inline void place_below_parents(TrainingPoints& points, const TrainingGraph& graph, Node node,
                                Random random) {
  const Node parent = graph.main_parent[node];
  const bool is_root = parent == TrainingGraph::no_parent;
  const double outer_cap = is_root ? 1 : std::sqrt(points.gaps[parent]);

  auto point = points.rows.vector(node);
  for (double& value : point) value = random.normal();
  point *= 0.7 * outer_cap / point.norm();
  const auto parents = graph.parents[node];
  for (const Node each : parents) {
    point += points.rows.vector(each) / static_cast<double>(parents.size());
  }

  // Siblings share the area of the parent's cap, whose dimension is one less than the ball's.
  // Every level also shrinks, by less in a tall graph so that its leaves stay within reach.
  const double share =
      static_cast<double>(graph.subtree[node]) / (is_root ? graph.size() : graph.subtree[parent]);
  const double exponent = std::max(0.15, 1 / static_cast<double>(point.size() - 1));
  const double shrink = is_root ? 1 : std::max(0.8, std::exp(-7.0 / graph.height));
  points.set_cap(node, outer_cap * shrink * std::pow(share, exponent));
}

/// In the plane, subtrees cannot pass each other, so they start in arcs that do not overlap.
/// A node lies in a free stretch near the middle of its arc, with its children on both sides.
inline void lay_out_disc(TrainingPoints& points, const TrainingGraph& graph) {
  struct Span {
    double begin;
    double length;
  };
  std::vector<Span> arcs(graph.size());
  const double used = std::max(0.7, std::exp(-5.0 / std::max(graph.height, 1)));

  // Shares out `arc` among the subtrees in [first, last), and returns the angle left free.
  const auto share_out = [&](Span arc, Node first, Node last) {
    const double free = (1 - used) / 3 * arc.length;
    double at = arc.begin + free;
    double middle = arc.begin + arc.length / 2;
    bool passed_middle = false;
    for (Node child = first; child < last; child += graph.subtree[child]) {
      if (!passed_middle && child + graph.subtree[child] / 2 >= first + (last - first) / 2) {
        middle = at + free / 2;
        at += free;
        passed_middle = true;
      }
      arcs[child] = {at, used * arc.length * graph.subtree[child] / (last - first)};
      at += arcs[child].length;
    }
    return middle;
  };

  share_out({0, 2 * std::numbers::pi / used}, 0, graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    const double angle = share_out(arcs[node], node + 1, node + graph.subtree[node]);
    points.rows.vector(node) << std::cos(angle), std::sin(angle);
    points.set_cap(node, arcs[node].length / 2);
  }
}

}  // namespace semspace::detail
