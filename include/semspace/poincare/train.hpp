#pragma once

#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/poincare/detail/fit.hpp>
#include <semspace/poincare/detail/update.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace {

/// Points such that, for each pair (u, v), v is nearer to u than the nodes that u is not related
/// to, and nearer still for a greater weight. The pairs may have cycles, and are not closed.
///
/// An epoch takes O(nodes (negatives + rivals) dimensions + pairs (dimensions + negatives +
/// rivals)). Memory is O(nodes (dimensions + rivals) + pairs). Throws `InvalidArgument` for an
/// option out of range.
template <LabelType Label>
PoincareEmbedding<Label> embed_poincare(const RelatedPairs<Label>& pairs,
                                        const PoincareOptions& options = {}) {
  return detail::fit_ball(pairs, {}, options);
}

/// Embeds the closure: each node is related to all of its ancestors.
template <LabelType Label>
PoincareEmbedding<Label> embed_poincare(const Hierarchy<Label>& hierarchy,
                                        const PoincareOptions& options = {}) {
  return embed_poincare(hierarchy.closure(), options);
}

/// Trains on from the points of `ball`, whose dimensions take the place of the option's. The rate
/// starts again from `options.rate`. Throws unless `ball` and `pairs` have the same labels, in
/// any order; for other labels there is `update_poincare`.
template <LabelType Label>
PoincareEmbedding<Label> resume_poincare(const PoincareEmbedding<Label>& ball,
                                         const RelatedPairs<Label>& pairs,
                                         PoincareOptions options = {}) {
  std::vector<detail::Start> starts;
  starts.reserve(pairs.labels().size());
  for (const Label& label : pairs.labels()) {
    starts.push_back({.point = ball.values().row(ball.labels().position(label)).data()});
  }
  detail::require_count("nodes to resume with", pairs.labels().size(), ball.size());
  options.dimensions = static_cast<int>(ball.dimensions());
  return detail::fit_ball(pairs, starts, std::move(options));
}

template <LabelType Label>
PoincareEmbedding<Label> resume_poincare(const PoincareEmbedding<Label>& ball,
                                         const Hierarchy<Label>& hierarchy,
                                         const PoincareOptions& options = {}) {
  return resume_poincare(ball, hierarchy.closure(), options);
}

/// Carries `ball`, an embedding of `before`, over to `after`, moving as few points as keep its
/// quality. Removed nodes are left out. Nodes that are new, or whose ancestors have changed other
/// than by removal, are placed afresh and trained; where one has several parents, the ancestors
/// that those do not share move too. If the result then scores worse than `ball` did, and worse
/// than MAP 0.99 or mean rank 1.5, the misranked nodes and their ancestors move, and failing that
/// all nodes.
///
/// Usually one pass over the closure, epochs over the affected nodes and the top of the hierarchy,
/// and one evaluation. The dimensions are those of `ball`. Throws `UnknownLabel` if it lacks a node
/// that both hierarchies have.
template <LabelType Label>
PoincareEmbedding<Label> update_poincare(const PoincareEmbedding<Label>& ball,
                                         const Hierarchy<Label>& before,
                                         const Hierarchy<Label>& after,
                                         PoincareOptions options = {}) {
  options.dimensions = static_cast<int>(ball.dimensions());
  return detail::update_ball(ball, before, after, std::move(options));
}

}  // namespace semspace
