#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/poincare/detail/points.hpp>
#include <semspace/poincare/detail/training_graph.hpp>

// Starting points. A point v is nearer to a point far behind it than the origin is, when the angle
// between them is below about sqrt(gap(v)). Those directions are v's cone, and in a good embedding
// the cones are nested as the hierarchy is.

namespace semspace::detail {

inline void set_cone_angle(TrainingPoints& points, Node node, double angle) {
  points.set_gap(node, std::clamp(angle * angle, TrainingPoints::least_gap, 0.99));
}

inline void place_near_origin(TrainingPoints& points, Node node, Random random) {
  for (double& value : points.rows[node]) value = 0.002 * random.uniform() - 0.001;
  points.gaps[node] = 1 - points.squared_norm(node);
}

/// Gives the children of a very wide node their orthants in the order of their numbers, so that
/// those which meet in training are close in memory.
inline void choose_orthant(std::span<double> direction, Index place, Index places, Index siblings) {
  constexpr Index fewest_in_orthant = 64;
  for (Index k = 0; k < std::ssize(direction) && siblings >> k >= 2 * fewest_in_orthant; ++k) {
    direction[k] = std::copysign(direction[k], (place << (k + 1)) / places % 2 == 0 ? 1 : -1);
  }
}

/// Puts a node in a random direction within its parent's cone, or between those of its parents.
inline void place_below_parents(TrainingPoints& points, const TrainingGraph& graph, Node node,
                                Random random) {
  const Node parent = graph.main_parent[node];
  const bool is_root = parent == TrainingGraph::no_parent;
  const double parent_angle = is_root ? 1 : std::sqrt(points.gaps[parent]);

  const auto point = points.rows[node];
  for (double& value : point) value = random.normal();
  if (!is_root) {
    choose_orthant(point, node - parent, graph.subtree[parent], std::ssize(graph.children[parent]));
  }
  const double scale = 0.7 * parent_angle / std::sqrt(points.squared_norm(node));
  for (double& value : point) value *= scale;
  const auto parents = graph.parents[node];
  for (const Node each : parents) {
    for (Index k = 0; k < std::ssize(point); ++k) {
      point[k] += points.rows[each][k] / static_cast<double>(parents.size());
    }
  }

  // Siblings share the parent's solid angle, whose dimension is one less than the ball's.
  // Every level also shrinks, by less in a tall graph so that its leaves stay within reach.
  const double share =
      static_cast<double>(graph.subtree[node]) / (is_root ? graph.size() : graph.subtree[parent]);
  const double exponent = std::max(0.15, 1 / static_cast<double>(point.size() - 1));
  const double shrink = is_root ? 1 : std::max(0.8, std::exp(-7.0 / graph.height));
  set_cone_angle(points, node, parent_angle * shrink * std::pow(share, exponent));
}

/// In the plane, subtrees cannot pass each other, so each node gets an angular sector in proportion
/// to its subtree. It lies in a free stretch near the middle, with its children on both sides.
inline void lay_out_disk(TrainingPoints& points, const TrainingGraph& graph) {
  struct Sector {
    double begin;
    double length;
  };
  std::vector<Sector> sectors(graph.size());
  const double used = std::max(0.7, std::exp(-5.0 / std::max(graph.height, 1)));

  // Shares out `sector` among the subtrees in [first, last), and returns the angle left free.
  const auto share_out = [&](Sector sector, Node first, Node last) {
    const double free = (1 - used) / 3 * sector.length;
    double at = sector.begin + free;
    double middle = sector.begin + sector.length / 2;
    bool passed_middle = false;
    for (Node child = first; child < last; child += graph.subtree[child]) {
      if (!passed_middle && child + graph.subtree[child] / 2 >= first + (last - first) / 2) {
        middle = at + free / 2;
        at += free;
        passed_middle = true;
      }
      sectors[child] = {at, used * sector.length * graph.subtree[child] / (last - first)};
      at += sectors[child].length;
    }
    return middle;
  };

  share_out({0, 2 * std::numbers::pi / used}, 0, graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    const double angle = share_out(sectors[node], node + 1, node + graph.subtree[node]);
    points.rows[node][0] = std::cos(angle);
    points.rows[node][1] = std::sin(angle);
    set_cone_angle(points, node, sectors[node].length / 2);
  }
}

}  // namespace semspace::detail
