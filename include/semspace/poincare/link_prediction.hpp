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
  double held_out = 0.05;  ///< The share of the indirect pairs, above 0 and up to 1.
  std::uint64_t seed = 1;
};

/// Pairs to train on and pairs to predict. Pass `training` to `embed_poincare` as it is: a
/// `Hierarchy` made from it would close it, and so hold every held-out pair again.
template <LabelType Label = std::string>
struct LinkSplit {
  RelatedPairs<Label> training;
  RelatedPairs<Label> held_out;
};

/// Holds out a random share, rounded up, of the closure's pairs that are not edges. Every edge
/// stays in training, and so does every node. O(closure).
template <LabelType Label>
LinkSplit<Label> split_links(const Hierarchy<Label>& hierarchy,
                             const LinkSplitOptions& options = {}) {
  detail::require_positive("held_out", options.held_out);
  if (options.held_out > 1) {
    throw InvalidArgument("held_out must be at most 1, but is " +
                          detail::number_text(options.held_out));
  }
  Index indirect = hierarchy.closure().size() - hierarchy.edges().size();
  auto wanted = static_cast<Index>(std::ceil(options.held_out * static_cast<double>(indirect)));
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
  const std::vector<Index> in_training = labels.positions(split.held_out.labels());
  std::vector<Arc> targets;
  for (Node from = 0; from < std::ssize(in_training); ++from) {
    for (const Node to : split.held_out.lists()[from]) {
      targets.push_back({static_cast<Node>(in_training[from]), static_cast<Node>(in_training[to])});
    }
  }
  return detail::rank_pairs(ball, labels, Adjacency(labels.size(), targets), split.training.lists(),
                            threads);
}

}  // namespace semspace
