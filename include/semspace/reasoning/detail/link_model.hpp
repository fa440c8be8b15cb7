#pragma once

#include <span>

#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/network/network.hpp>
#include <semspace/reasoning/detail/link_evidence.hpp>

namespace semspace::detail {

/// What a `LinkPredictor` holds.
template <Real Scalar>
struct LinkModel {
  Network network;
  LinkEvidence<Scalar> evidence;
  DenseValues<Scalar> weights;  ///< For each relation, its `CurveWeights` and then its offset.

  /// For queries of one role, which must outlive it.
  [[nodiscard]] LinkScorer<Scalar> scorer(std::span<const LinkQuery> queries) const {
    const auto row = weights.row(relation_of(queries[0].role));
    return {evidence, row.head(weight_count), row[weight_count], queries};
  }

  [[nodiscard]] Eigen::VectorX<Scalar> scores(LinkQuery query) const {
    return scorer({&query, 1}).scores(0);
  }
};

}  // namespace semspace::detail
