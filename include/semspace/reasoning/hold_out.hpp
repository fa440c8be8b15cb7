#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/random.hpp>
#include <semspace/matrix/select.hpp>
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

}  // namespace detail

/// Edges that join two concepts by one relation stay together, whichever way they point, so that
/// no repeat or mirror image gives a test edge away.
inline Split<Network> hold_out(const Network& network, const HoldOutOptions& options = {}) {
  const auto is_test = [drawn = detail::test_lottery(options)](const Assertion& edge) {
    const auto [first, second] = std::minmax(edge.source, edge.target);
    return drawn(detail::combine_hashes(
        detail::combine_hashes(detail::hash_bytes(first), detail::hash_bytes(second)),
        detail::hash_bytes(edge.relation)));
  };
  return {filter_edges(network, [&](const Assertion& edge) { return !is_test(edge); }),
          filter_edges(network, is_test)};
}

/// Splits the stored cells; both sides keep every label. For a network's matrix split the network
/// instead, since each edge is in two cells.
template <Sparse M>
Split<M> hold_out(const M& a, const HoldOutOptions& options = {}) {
  const auto side = [&, drawn = detail::test_lottery(options)](bool test) {
    return filter_entries(a, [&](const RowOf<M>& row, const ColOf<M>& col, ScalarOf<M>) {
      return test == drawn(detail::combine_hashes(LabelTraits<RowOf<M>>::hash(row),
                                                  LabelTraits<ColOf<M>>::hash(col)));
    });
  };
  return {side(false), side(true)};
}

}  // namespace semspace
