#pragma once

#include <concepts>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/reasoning/detail/sparse_row.hpp>

// Searches in which a query scores all labels at once, and passes over those that are known.

namespace semspace::detail {

/// Offers the score of each position that `known` lacks, to a `TopN` or a `Collector`.
template <Real Scalar, class Best>
void offer_unknown(const Eigen::VectorX<Scalar>& scores, const SparseRow<Scalar>& known,
                   Best& best) {
  for (int i = 0; i < scores.size(); ++i) {
    if (scores[i] >= best.threshold() && known.find(i) == nullptr) best.offer(i, scores[i]);
  }
}

/// `search_each` with threads that share out the queries only. `offer(first, best)` fills `best[i]`
/// for query `first + i`.
template <LabelType Label, std::invocable<Index, std::span<Collector>> Offer>
std::vector<Ranking<Label>> search_by_query(const LabelIndex<Label>& labels, Index queries, Index n,
                                            const SearchOptions<Label>& options,
                                            const Offer& offer) {
  return search_each(
      labels, {.queries = queries, .cost = 10 * labels.size(), .row_grain = labels.size()}, n,
      options, [&](Index first, Share /*all*/, std::span<Collector> best) { offer(first, best); });
}

}  // namespace semspace::detail
