#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/evaluation.hpp>

namespace semspace {

struct LinkSplitOptions {
  double held_out = 0.05;  ///< The share of the pairs that a split may hide, above 0 and up to 1.
  std::uint64_t seed = 1;
};

/// Pairs to train on and pairs to predict. Pass `training` to `embed_poincare` as it is: a
/// `Hierarchy` made from it would close it, and so hold every held-out pair again.
template <LabelType Label = std::string>
struct LinkSplit {
  RelatedPairs<Label> training;
  RelatedPairs<Label> held_out;
};

/// A hierarchy without some of its edges, and those edges.
template <LabelType Label = std::string>
struct ParentSplit {
  Hierarchy<Label> training;
  RelatedPairs<Label> held_out;
};

namespace detail {

/// `options.held_out` of `count`, rounded up.
inline Index count_to_hold_out(Index count, const LinkSplitOptions& options) {
  require_positive("held_out", options.held_out);
  if (options.held_out > 1) {
    throw InvalidArgument("held_out must be at most 1, but is " + number_text(options.held_out));
  }
  return static_cast<Index>(std::ceil(options.held_out * static_cast<double>(count)));
}

/// The pairs of `part`, as positions in `labels`.
template <LabelType Label>
std::vector<Arc> arcs_in(const LabelIndex<Label>& labels, const RelatedPairs<Label>& part) {
  const std::vector<Index> positions = labels.positions(part.labels());
  std::vector<Arc> arcs;
  arcs.reserve(part.size());
  part.lists().for_each_arc([&](Node from, Node to) {
    arcs.push_back({static_cast<Node>(positions[from]), static_cast<Node>(positions[to])});
  });
  return arcs;
}

/// Holds out a random share of `candidates`, with their reverses if `both_ways`, but never a node's
/// last pair.
template <LabelType Label>
LinkSplit<Label> hold_out(const RelatedPairs<Label>& pairs, std::vector<Arc> candidates,
                          bool both_ways, const LinkSplitOptions& options) {
  const Adjacency& lists = pairs.lists();
  Index wanted = count_to_hold_out(std::ssize(candidates), options);
  std::vector<Index> left(lists.nodes());
  for (Node node = 0; node < lists.nodes(); ++node) left[node] = std::ssize(lists[node]);
  std::vector<bool> hidden(lists.arcs());
  const auto hide = [&](Node from, Node to) {
    hidden[lists.position(from, to)] = true;
    --left[from];
  };
  Random(options.seed).shuffle(candidates);
  for (const auto [from, to] : candidates) {
    if (wanted == 0 || left[from] == 1 || (both_ways && left[to] == 1)) continue;
    hide(from, to);
    if (both_ways) hide(to, from);
    --wanted;
  }

  const auto part = [&](bool held_out) {
    std::vector<Arc> arcs;
    std::vector<double> weights;
    Index at = 0;
    lists.for_each_arc([&](Node from, Node to) {
      if (hidden[at++] != held_out) return;
      arcs.push_back({from, to});
      if (pairs.weighted()) weights.push_back(pairs.weights()[at - 1]);
    });
    return RelatedPairs(pairs.labels(), std::move(arcs), weights);
  };
  return {part(false), part(true)};
}

}  // namespace detail

/// Holds out a random share, rounded up, of a graph's edges; of an undirected graph's, both ways.
/// A node's last edge stays in training, so fewer are held out if there are not enough others.
template <LabelType Label>
LinkSplit<Label> split_links(const RelatedPairs<Label>& graph,
                             const LinkSplitOptions& options = {}) {
  const bool undirected = graph.is_undirected();
  std::vector<Arc> edges = detail::arcs_in(graph.labels(), graph);
  std::erase_if(edges, [&](Arc edge) { return undirected && edge.from > edge.to; });
  return detail::hold_out(graph, std::move(edges), undirected, options);
}

/// Holds out a random share, rounded up, of the edges to the parents of nodes that have several.
/// Each node keeps one. Nothing left in training implies a hidden edge. Throws `InvalidArgument`
/// if no node has several parents.
template <LabelType Label>
ParentSplit<Label> split_parents(const Hierarchy<Label>& hierarchy,
                                 const LinkSplitOptions& options = {}) {
  const auto& parents = hierarchy.edges();
  std::vector<Arc> edges = detail::arcs_in(hierarchy.labels(), parents);
  std::erase_if(edges, [&](Arc edge) { return parents.lists()[edge.from].size() == 1; });
  if (edges.empty()) throw InvalidArgument("no node has a second parent to hold out");
  auto split = detail::hold_out(parents, std::move(edges), false, options);
  return {Hierarchy<Label>(split.training), std::move(split.held_out)};
}

/// Holds out a random share, rounded up, of the closure's pairs that are not edges. Every edge
/// stays in training, and so does every node. O(closure).
template <LabelType Label>
LinkSplit<Label> split_links(const Hierarchy<Label>& hierarchy,
                             const LinkSplitOptions& options = {}) {
  Index indirect = hierarchy.closure().size() - hierarchy.edges().size();
  Index wanted = detail::count_to_hold_out(indirect, options);
  Random random(options.seed);
  std::vector<Arc> training;
  std::vector<Arc> held_out;
  for (Node node = 0; node < hierarchy.size(); ++node) {
    for (const Node ancestor : hierarchy.closure().lists()[node]) {
      // Selection sampling: each is taken with the chance that the quota still leaves.
      const bool taken =
          !hierarchy.edges().lists().contains(node, ancestor) && random.below(indirect--) < wanted;
      wanted -= taken ? 1 : 0;
      (taken ? held_out : training).push_back({node, ancestor});
    }
  }
  return {RelatedPairs(hierarchy.labels(), std::move(training)),
          RelatedPairs(hierarchy.labels(), std::move(held_out))};
}

/// Ranks each held-out pair (u, v) among the nodes that u is related to in neither part, as
/// `evaluate_reconstruction` does. Also throws `UnknownLabel` for a held-out node that training
/// lacks.
template <LabelType Label>
RankScores evaluate_link_prediction(const PoincareEmbedding<Label>& ball,
                                    const LinkSplit<Label>& split, int threads = 0) {
  const auto& labels = split.training.labels();
  const Adjacency targets(labels.size(), detail::arcs_in(labels, split.held_out));
  return detail::rank_pairs(ball, labels, targets, split.training.lists(), threads);
}

/// Ranks each hidden parent of u among the nodes that are not u's ancestors in the whole hierarchy.
template <LabelType Label>
RankScores evaluate_link_prediction(const PoincareEmbedding<Label>& ball,
                                    const ParentSplit<Label>& split, int threads = 0) {
  const auto& labels = split.training.labels();
  const std::vector<Arc> hidden = detail::arcs_in(labels, split.held_out);
  std::vector<Arc> edges = detail::arcs_in(labels, split.training.edges());
  edges.insert(edges.end(), hidden.begin(), hidden.end());
  const Hierarchy<Label> whole(RelatedPairs<Label>(labels, std::move(edges)));
  return detail::rank_pairs(ball, labels, Adjacency(labels.size(), hidden), whole.closure().lists(),
                            threads);
}

}  // namespace semspace
