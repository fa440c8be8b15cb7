#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/poincare/detail/fit.hpp>
#include <semspace/poincare/embedding.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace {

/// Points such that, for each pair (u, v), v is nearer to u than the nodes that u is not related
/// to. The pairs are taken exactly as given: they may have cycles, and are not closed.
///
/// An epoch takes O(nodes (negatives + rivals) dimensions + pairs (dimensions + negatives +
/// rivals)). Memory is O(nodes (dimensions + rivals) + pairs). Throws `InvalidArgument` for an
/// option out of range.
template <LabelType Label>
PoincareEmbedding<Label> embed_poincare(const RelatedPairs<Label>& pairs,
                                        const PoincareOptions& options = {}) {
  return {pairs.labels(), detail::fit_points(pairs.lists(), {}, options)};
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
  std::vector<detail::Origin> origins;
  for (const Label& label : pairs.labels()) {
    origins.push_back({.point = ball.values().row(ball.labels().position(label)).data()});
  }
  detail::require_count("nodes to resume with", pairs.labels().size(), ball.size());
  options.dimensions = static_cast<int>(ball.dimensions());
  return {pairs.labels(), detail::fit_points(pairs.lists(), origins, std::move(options))};
}

template <LabelType Label>
PoincareEmbedding<Label> resume_poincare(const PoincareEmbedding<Label>& ball,
                                         const Hierarchy<Label>& hierarchy,
                                         const PoincareOptions& options = {}) {
  return resume_poincare(ball, hierarchy.closure(), options);
}

/// Carries `ball`, an embedding of `before`, over to `after`. Nodes that are new, or whose
/// ancestors have changed other than by removal, are placed afresh and trained. Every other point
/// stays exactly where it is, and removed nodes are left out. With `options.move_ancestors`, where
/// such a node has several parents, the ancestors that those do not share move too.
///
/// One pass over the closure, then epochs over the affected nodes and, if ancestors move, the top
/// of the hierarchy. The dimensions are those of `ball`. Throws `UnknownLabel` if it lacks a node
/// that both hierarchies have.
template <LabelType Label>
PoincareEmbedding<Label> update_poincare(const PoincareEmbedding<Label>& ball,
                                         const Hierarchy<Label>& before,
                                         const Hierarchy<Label>& after,
                                         PoincareOptions options = {}) {
  constexpr Node removed = -1;
  std::vector<Node> now_at;
  for (const Label& label : before.labels()) {
    now_at.push_back(static_cast<Node>(after.labels().find(label).value_or(removed)));
  }

  const bool same_order = ball.labels().shares_with(before.labels());
  std::vector<detail::Origin> origins(after.size());
  std::vector<Node> ancestors;
  for (Node node = 0; node < before.size(); ++node) {
    if (now_at[node] == removed) continue;
    const Index row = same_order ? node : ball.labels().position(before.labels()[node]);
    ancestors.clear();
    for (const Node ancestor : before.closure().lists()[node]) {
      if (now_at[ancestor] != removed) ancestors.push_back(now_at[ancestor]);
    }
    std::ranges::sort(ancestors);
    if (std::ranges::equal(ancestors, after.closure().lists()[now_at[node]])) {
      origins[now_at[node]] = {.point = ball.values().row(row).data(), .fixed = true};
    }
  }

  options.dimensions = static_cast<int>(ball.dimensions());
  return {after.labels(), detail::fit_points(after.closure().lists(), origins, std::move(options))};
}

}  // namespace semspace
