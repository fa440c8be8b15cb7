#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/matrix/detail/peel.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/network/feature.hpp>
#include <semspace/network/network.hpp>

// Each matrix is assembled by position, in O(edges), and names are made only for the rows and
// columns that survive the cutoff. Labels come in order of first mention. Each throws
// `LimitExceeded` if the edges give more than `max_entries` cells, counting repeats.

namespace semspace {

struct NetworkMatrixOptions {
  /// Rows and columns with fewer entries are dropped, again and again until none is left.
  int cutoff = 0;
  int threads = 0;  ///< 0 uses every core.
};

/// The source and the target of an edge.
using ConceptPair = std::pair<std::string, std::string>;

namespace detail {

inline BulkVector<Cell> room_for_cells(Index count) {
  require_entries_fit(count);
  BulkVector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(count));
  return cells;
}

/// The weights between concepts, whatever their relation and direction.
template <Real Scalar>
SparseValues<Scalar> associations(const Network& network, bool with_loops, int threads) {
  auto cells = room_for_cells(2 * network.edge_count());
  for (const auto& [source, relation, target, weight] : network.edges()) {
    if (source == target && !with_loops) continue;
    cells.push_back({source, target, weight});
    cells.push_back({target, source, weight});
  }
  const Index size = network.concepts().size();
  return assemble<Scalar>(size, size, cells, sum_repeats, threads);
}

}  // namespace detail

/// Concepts by features. An edge adds its weight to (source, `relation/target`) and to
/// (target, `source\relation`).
template <Real Scalar = double>
SparseMatrix<std::string, Feature, Scalar> concept_feature_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  // A key is the other concept's position, above the relation's, above the side's bit.
  LabelIndex<std::uint64_t> keys;
  const auto column = [&](Side side, std::uint64_t relation, std::uint64_t other) {
    return static_cast<int>(keys.add(other << 32U | relation << 1U | static_cast<unsigned>(side)));
  };
  auto cells = detail::room_for_cells(2 * network.edge_count());
  for (const auto& [source, relation, target, weight] : network.edges()) {
    cells.push_back({source, column(Side::right, relation, target), weight});
    cells.push_back({target, column(Side::left, relation, source), weight});
  }
  auto values = detail::assemble<Scalar>(network.concepts().size(), keys.size(), cells,
                                         detail::sum_repeats, options.threads);
  const detail::Survivors kept = detail::apply_cutoff(values, options.cutoff, options.threads);

  std::vector<Feature> features;
  features.reserve(kept.cols.size());
  for (const Index col : kept.cols) {
    const std::uint64_t key = keys[col];
    features.push_back({static_cast<Side>(key & 1U),
                        network.relations()[static_cast<std::uint32_t>(key) >> 1U],
                        network.concepts()[static_cast<Index>(key >> 32U)]});
  }
  return {detail::surviving(network.concepts(), kept.rows),
          LabelIndex<Feature>(std::move(features)), std::move(values)};
}

/// Concepts by concepts: symmetric, with one index for both sides. An edge adds its weight to
/// (source, target) and to (target, source), whatever its relation.
template <Real Scalar = double>
SparseMatrix<std::string, std::string, Scalar> association_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  auto values = detail::associations<Scalar>(network, /*with_loops=*/true, options.threads);
  const LabelIndex<> concepts = detail::surviving(
      network.concepts(), detail::apply_cutoff(values, options.cutoff, options.threads).rows);
  return {concepts, concepts, std::move(values)};
}

/// Ordered pairs of concepts by relations. An edge adds its weight to ((source, target), relation).
/// Few pairs have more than two relations, so a higher cutoff leaves little.
template <Real Scalar = double>
SparseMatrix<ConceptPair, std::string, Scalar> pair_relation_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  LabelIndex<std::pair<int, int>> ends;
  auto cells = detail::room_for_cells(network.edge_count());
  for (const auto& [source, relation, target, weight] : network.edges()) {
    cells.push_back({static_cast<int>(ends.add({source, target})), relation, weight});
  }
  auto values = detail::assemble<Scalar>(ends.size(), network.relations().size(), cells,
                                         detail::sum_repeats, options.threads);
  const detail::Survivors kept = detail::apply_cutoff(values, options.cutoff, options.threads);

  std::vector<ConceptPair> pairs;
  pairs.reserve(kept.rows.size());
  for (const Index row : kept.rows) {
    pairs.emplace_back(network.concepts()[ends[row].first], network.concepts()[ends[row].second]);
  }
  return {LabelIndex<ConceptPair>(std::move(pairs)),
          detail::surviving(network.relations(), kept.cols), std::move(values)};
}

}  // namespace semspace
