#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/poincare/detail/active_set.hpp>
#include <semspace/poincare/detail/layout.hpp>
#include <semspace/poincare/detail/likely_pairs.hpp>
#include <semspace/poincare/detail/points.hpp>
#include <semspace/poincare/detail/thresholds.hpp>
#include <semspace/poincare/detail/trainer.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/geometry.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// Quality depends on the epochs and hardly on the size; small inputs get more as they are cheap.
/// An update gets as many as make a fifteenth of a full run's samples, within bounds.
inline int automatic_epochs(const Adjacency& pairs, const ActiveSet& active) {
  const Index nodes = pairs.nodes();
  const Index full = std::clamp<Index>(330'000'000 / (1 + 30 * nodes + pairs.arcs()), 100, 400);
  const Index sampled = nodes - std::ranges::count(active.sample_weights, 0);
  if (sampled == nodes) return static_cast<int>(full);
  return static_cast<int>(std::clamp(full * nodes / (1 + 15 * sampled), full / 4, 2 * full / 3));
}

/// In few dimensions a long step jumps over a neighbour, and there is no way round it to come back.
inline double automatic_rate(const PoincareOptions& options) {
  return options.steps == PoincareSteps::plain ? plain_rate : std::min(options.dimensions - 1, 4);
}

template <class = void>
TrainingPoints starting_points(const TrainingGraph& graph, std::span<const Start> starts,
                               const ActiveSet& active, const PoincareOptions& options) {
  TrainingPoints points(graph.size(), options.dimensions);
  const bool laid_out = options.start == PoincareStart::layout;
  if (laid_out && options.dimensions == 2 && std::ranges::none_of(starts, &Start::point)) {
    lay_out_disk(points, graph);
    return points;
  }
  for (const Node node : graph.top_down) {
    const Random random(options.seed, node);
    if (const double* given = starts[node].point) {
      std::copy_n(given, options.dimensions, points.rows[node].begin());
      points.gaps[node] = gap_of(points.rows[node]);
      // A step needs a direction, which the origin lacks.
      if (active.moves(node) && points.gaps[node] == 1) place_near_origin(points, node, random);
    } else if (laid_out) {
      place_below_parents(points, graph, node, random);
    } else {
      place_near_origin(points, node, random);
    }
    if (active.freedom[node] == Freedom::confined) {
      points.greatest_gaps[node] = 2 * points.gaps[node];
    }
  }
  return points;
}

/// Each node's threshold for is-a, from its pairs and its rivals. A node keeps the one that it came
/// with if neither it nor anything above it has moved.
template <class = void>
std::vector<double> fit_thresholds(const TrainingGraph& graph, const TrainingPoints& points,
                                   const NegativeSampler& negatives, std::span<const Start> starts,
                                   const ActiveSet& active, int threads) {
  std::vector<double> depths(graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    depths[node] = depth_of(points.rows[node], points.gaps[node]);
  }
  std::vector<double> thresholds(graph.size());
  const auto moves = [&](Node node) { return active.moves(node); };
  parallel_shares(graph.size(), threads_for(Index{500} * graph.size(), threads), [&](Share share) {
    Sample sample;
    std::vector<LabelledDistance> known;
    for (auto node = static_cast<Node>(share.begin); node < share.end; ++node) {
      if (starts[node].threshold && !moves(node) &&
          std::ranges::none_of(graph.related[node], moves)) {
        thresholds[node] = *starts[node].threshold;
        continue;
      }
      const auto rivals = negatives.rivals(node);
      sample.reset(node, graph.related[node], graph.weights_of(node), std::ssize(rivals));
      for (const Node rival : rivals) {
        if (rival != node) sample.others[sample.size++] = rival;
      }
      sample.measure(points);
      known.clear();
      for (Index i = 0; i < sample.size; ++i) {
        const double distance = distance_of_excess(sample.cosh[i] - 1);
        known.push_back({directed_distance(distance, depths[node], depths[sample.others[i]]),
                         i < sample.positives && !sample.is_likely(i)});
      }
      thresholds[node] = best_threshold(known, std::ssize(rivals));
    }
  });
  return thresholds;
}

/// Trains `points`, and returns their thresholds.
template <class = void>
std::vector<double> train_points(const TrainingGraph& graph, TrainingPoints& points,
                                 std::span<const Start> starts, const ActiveSet& active,
                                 const PoincareOptions& options) {
  Trainer<> trainer(graph, points, active, options);
  if (std::ranges::any_of(starts, &Start::point)) trainer.find_rivals();
  trainer.train();
  const PoincareOptions defaults{.seed = options.seed, .threads = options.threads};
  if (options.rivals >= defaults.rivals) {
    return fit_thresholds(graph, points, trainer.negatives(), starts, active, options.threads);
  }
  Trainer<> miner(graph, points, active, defaults);
  miner.find_rivals();
  return fit_thresholds(graph, points, miner.negatives(), starts, active, options.threads);
}

/// `starts` has an entry for each node of `pairs`, or is empty.
template <LabelType Label>
PoincareEmbedding<Label> fit_ball(const RelatedPairs<Label>& pairs, std::span<const Start> starts,
                                  PoincareOptions options) {
  validate(options);
  const Adjacency& lists = pairs.lists();
  const bool infer = options.likely_pairs && pairs.is_undirected();
  const TrainingGraph graph(lists, pairs.weights(), infer ? likely_pairs(lists) : WeightedArcs());
  std::vector<Start> renumbered(graph.size());
  for (Node node = 0; node < std::ssize(starts); ++node) {
    renumbered[graph.position[node]] = starts[node];
  }
  const ActiveSet active(graph, renumbered, options.move_ancestors || !options.keep_points);
  if (options.rate == 0) options.rate = automatic_rate(options);
  if (options.epochs == 0) options.epochs = automatic_epochs(lists, active);

  TrainingPoints points = starting_points(graph, renumbered, active, options);
  const std::vector<double> fitted = train_points(graph, points, renumbered, active, options);

  auto values = uninitialized_values<double>(graph.size(), options.dimensions);
  std::vector<double> thresholds(graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    std::ranges::copy(points.rows[graph.position[node]], &values(node, 0));
    thresholds[node] = fitted[graph.position[node]];
  }
  using Ball = PoincareEmbedding<Label>;
  return Ball(typename Ball::Matrix(pairs.labels(), std::move(values)), std::move(thresholds));
}

}  // namespace semspace::detail
