#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/network/filter.hpp>
#include <semspace/network/network.hpp>

// Splits for judging a model on facts that it has not seen. A fact's side depends on its labels
// and the seed, not on the order of the data.

namespace semspace {

struct HoldOutOptions {
  double share = 0.1;  ///< The chance that a fact goes to the test side.
  std::uint64_t seed = 1;
};

template <class Data>
struct Split {
  Data train;
  Data test;
};

namespace detail {

/// Whether the fact with a given hash goes to the test side.
inline auto test_lottery(const HoldOutOptions& options) {
  if (std::isnan(options.share) || options.share <= 0 || options.share >= 1) {
    throw InvalidArgument("share must be between 0 and 1, but is " + number_text(options.share));
  }
  return [=](std::uint64_t hash) { return Random(options.seed, hash).uniform() < options.share; };
}

template <LabelType Label>
std::vector<std::uint64_t> label_hashes(const LabelIndex<Label>& labels) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(static_cast<std::size_t>(labels.size()));
  for (const Label& label : labels) hashes.push_back(LabelTraits<Label>::hash(label));
  return hashes;
}

}  // namespace detail

/// Edges that join two concepts by one relation stay together, whichever way they point, so that
/// no repeat or mirror image gives a test edge away.
inline Split<Network> hold_out(const Network& network, const HoldOutOptions& options = {}) {
  const auto drawn = detail::test_lottery(options);
  const auto concepts = detail::label_hashes(network.concepts());
  const auto relations = detail::label_hashes(network.relations());
  detail::Subnetwork train(network);
  detail::Subnetwork test(network);
  for (const Network::Edge& edge : network.edges()) {
    const bool in_order = network.concepts()[edge.source] <= network.concepts()[edge.target];
    const std::uint64_t ends =
        detail::combine_hashes(concepts[in_order ? edge.source : edge.target],
                               concepts[in_order ? edge.target : edge.source]);
    (drawn(detail::combine_hashes(ends, relations[edge.relation])) ? test : train).add(edge);
  }
  return {std::move(train).build(), std::move(test).build()};
}

/// Splits the stored cells; both sides keep every label. For a network's matrix split the network
/// instead, since each edge is in two cells.
template <Sparse M>
Split<M> hold_out(const M& a, const HoldOutOptions& options = {}) {
  const auto drawn = detail::test_lottery(options);
  const auto rows = detail::label_hashes(a.row_labels());
  const auto cols = detail::label_hashes(a.col_labels());
  const auto side = [&](bool test) -> M {
    const auto keep = [&](Index row, Index col, ScalarOf<M>) {
      return test == drawn(detail::combine_hashes(rows[row], cols[col]));
    };
    return {a.row_labels(), a.col_labels(), detail::entries_where(a.values(), keep)};
  };
  return {side(false), side(true)};
}

}  // namespace semspace
