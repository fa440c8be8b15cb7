#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/poincare/detail/active_set.hpp>
#include <semspace/poincare/detail/layout.hpp>
#include <semspace/poincare/detail/trainer.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/geometry.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// Quality depends on the epochs and hardly on the size; small inputs get more as they are cheap.
/// An update gets as many as make a fifteenth of a full run's visits, within bounds.
inline int automatic_epochs(const Adjacency& pairs, const ActiveSet& active) {
  const Index nodes = pairs.nodes();
  const Index full = std::clamp<Index>(400'000'000 / (1 + 30 * nodes + pairs.arcs()), 100, 400);
  const Index visited = nodes - std::ranges::count(active.votes, 0);
  if (visited == nodes) return static_cast<int>(full);
  return static_cast<int>(std::clamp(full * nodes / (1 + 15 * visited), full / 4, 2 * full / 3));
}

/// In few dimensions a long step jumps over a neighbour, and there is no way round it to come back.
inline double automatic_rate(int dimensions) { return std::min(dimensions - 1, 4); }

inline TrainingPoints starting_points(const TrainingGraph& graph, std::span<const Origin> origins,
                                      const ActiveSet& active, const PoincareOptions& options) {
  TrainingPoints points(graph.size(), options.dimensions);
  const bool laid_out = options.start == PoincareStart::layout;
  if (laid_out && options.dimensions == 2 && std::ranges::none_of(origins, &Origin::point)) {
    lay_out_disc(points, graph);
    return points;
  }
  for (const Node node : graph.top_down) {
    const Random random(options.seed, node);
    if (const double* given = origins[node].point) {
      std::copy_n(given, options.dimensions, points.rows[node]);
      points.gaps[node] = rim_gap(points.rows.vector(node));
      // A step needs a direction, which the origin lacks.
      if (active.moves(node) && points.gaps[node] == 1) place_near_origin(points, node, random);
    } else if (laid_out) {
      place_below_parents(points, graph, node, random);
    } else {
      place_near_origin(points, node, random);
    }
    if (active.freedom[node] == Freedom::confined)
      points.greatest_gaps[node] = 2 * points.gaps[node];
  }
  return points;
}

/// The trained point of each node of `pairs`. `origins` has an entry for each, or is empty.
inline DenseValues<double> fit_points(const Adjacency& pairs, std::span<const Origin> origins,
                                      PoincareOptions options) {
  validate(options);
  if (options.rate == 0) options.rate = automatic_rate(options.dimensions);
  const TrainingGraph graph(pairs);
  std::vector<Origin> renumbered(graph.size());
  for (Node node = 0; node < std::ssize(origins); ++node) {
    renumbered[graph.position[node]] = origins[node];
  }
  const ActiveSet active(graph, renumbered, options.move_ancestors);
  if (options.epochs == 0) options.epochs = automatic_epochs(pairs, active);
  TrainingPoints points = starting_points(graph, renumbered, active, options);
  {
    Trainer trainer(graph, points, active, options);
    if (!origins.empty()) trainer.scout();
    trainer.train();
  }
  auto values = uninitialized_values<double>(graph.size(), options.dimensions);
  for (Node node = 0; node < graph.size(); ++node) {
    values.row(node) = points.rows.vector(graph.position[node]);
  }
  return values;
}

}  // namespace semspace::detail
