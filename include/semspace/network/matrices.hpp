#pragma once

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/assemble.hpp>
#include <semspace/matrix/detail/peel.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/network/detail/number_pairs.hpp>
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

/// An index of `name(position)` for each position.
template <std::invocable<Index> Name>
auto name_each(const Positions& positions, const Name& name, int threads) {
  using Label = std::invoke_result_t<Name, Index>;
  std::vector<Label> labels;
  labels.reserve(positions.size());
  prefer_huge_pages(labels.data(), positions.size() * sizeof(Label));
  labels.resize(positions.size());
  parallel_shares(std::ssize(positions), threads_for(10 * std::ssize(positions), threads),
                  [&](Share share) {
                    for (Index i = share.begin; i < share.end; ++i) labels[i] = name(positions[i]);
                  });
  return LabelIndex<Label>(std::move(labels));
}

/// An edge is two cells. Cell 2 e has edge e's source as its row, and cell 2 e + 1 its target.
struct EdgeEnds {
  explicit EdgeEnds(const Network& network)
      : edges(network.edges().data()), count(2 * network.edge_count()) {
    require_entries_fit(count);
  }

  [[nodiscard]] const Network::Edge& edge(Index i) const { return edges[i / 2]; }
  [[nodiscard]] int own(Index i) const { return i % 2 == 0 ? edge(i).source : edge(i).target; }
  [[nodiscard]] int other(Index i) const { return own(i ^ 1); }

  const Network::Edge* edges;
  Index count;
};

/// The weights between concepts, whatever their relation and direction.
template <Real Scalar>
SparseValues<Scalar> associations(const Network& network, int threads) {
  const EdgeEnds ends(network);
  const auto cell = [ends](Index i) {
    return Cell{ends.own(i), ends.other(i), ends.edge(i).weight};
  };
  const Index size = network.concepts().size();
  return assemble<Scalar>(size, size, ends.count, cell, sum_repeats, threads);
}

}  // namespace detail

/// Concepts by features. An edge adds its weight to (source, `relation/target`) and to
/// (target, `source\relation`).
template <Real Scalar = double>
SparseMatrix<std::string, Feature, Scalar> concept_feature_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  const detail::EdgeEnds ends(network);
  const LabelIndex<>& concepts = network.concepts();
  const auto other = [ends](Index i) { return ends.other(i); };
  const auto role = [ends](Index i) { return 2 * ends.edge(i).relation + static_cast<int>(i % 2); };
  const auto cols = detail::number_pairs(ends.count, other, concepts.size(), role,
                                         2 * network.relations().size(), options.threads);
  const auto cell = [ends, numbers = cols.numbers.data()](Index i) {
    return detail::Cell{ends.own(i), numbers[i], ends.edge(i).weight};
  };
  auto values = detail::assemble<Scalar>(concepts.size(), std::ssize(cols.firsts), ends.count, cell,
                                         detail::sum_repeats, options.threads);
  const detail::Survivors kept = detail::apply_cutoff(values, options.cutoff, options.threads);

  const auto feature = [&](Index col) {
    const Index i = cols.firsts[col];
    return Feature{i % 2 == 0 ? Side::right : Side::left,
                   network.relations()[ends.edge(i).relation], concepts[ends.other(i)]};
  };
  return {detail::surviving(concepts, kept.rows),
          detail::name_each(kept.cols, feature, options.threads), std::move(values)};
}

/// Concepts by concepts: symmetric, with one index for both sides. An edge adds its weight to
/// (source, target) and to (target, source), whatever its relation.
template <Real Scalar = double>
SparseMatrix<std::string, std::string, Scalar> association_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  auto values = detail::associations<Scalar>(network, options.threads);
  const LabelIndex<> concepts = detail::surviving(
      network.concepts(), detail::apply_cutoff(values, options.cutoff, options.threads).rows);
  return {concepts, concepts, std::move(values)};
}

/// Ordered pairs of concepts by relations. An edge adds its weight to ((source, target), relation).
/// Few pairs have more than two relations, so a higher cutoff leaves little.
template <Real Scalar = double>
SparseMatrix<ConceptPair, std::string, Scalar> pair_relation_matrix(
    const Network& network, const NetworkMatrixOptions& options = {}) {
  const Network::Edge* edges = network.edges().data();
  const LabelIndex<>& concepts = network.concepts();
  detail::require_entries_fit(network.edge_count());
  const auto source = [edges](Index i) { return edges[i].source; };
  const auto target = [edges](Index i) { return edges[i].target; };
  const auto rows = detail::number_pairs(network.edge_count(), source, concepts.size(), target,
                                         concepts.size(), options.threads);
  const auto cell = [edges, numbers = rows.numbers.data()](Index i) {
    return detail::Cell{numbers[i], edges[i].relation, edges[i].weight};
  };
  auto values =
      detail::assemble<Scalar>(std::ssize(rows.firsts), network.relations().size(),
                               network.edge_count(), cell, detail::sum_repeats, options.threads);
  const detail::Survivors kept = detail::apply_cutoff(values, options.cutoff, options.threads);

  const auto pair = [&](Index row) {
    return ConceptPair(concepts[source(rows.firsts[row])], concepts[target(rows.firsts[row])]);
  };
  return {detail::name_each(kept.rows, pair, options.threads),
          detail::surviving(network.relations(), kept.cols), std::move(values)};
}

}  // namespace semspace
