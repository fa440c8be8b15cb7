#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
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
  int threads = 0;  ///< 0 uses every core.
};

template <class Data>
struct Split {
  Data train;
  Data test;
};

namespace detail {

/// Whether the fact with a given hash goes to the test side.
inline auto test_selector(const HoldOutOptions& options) {
  if (std::isnan(options.share) || options.share <= 0 || options.share >= 1) {
    throw InvalidArgument("share must be between 0 and 1, but is " + number_text(options.share));
  }
  return [=](std::uint64_t hash) { return Random(options.seed, hash).uniform() < options.share; };
}

template <LabelType Label>
std::vector<std::uint64_t> label_hashes(const LabelIndex<Label>& labels, int threads) {
  std::vector<std::uint64_t> hashes(static_cast<std::size_t>(labels.size()));
  parallel_shares(labels.size(), threads, [&](Share share) {
    for (Index i = share.begin; i < share.end; ++i) hashes[i] = LabelTraits<Label>::hash(labels[i]);
  });
  return hashes;
}

/// `side(false)` and `side(true)`, made at the same time.
template <std::invocable<bool> Make>
auto both_sides(const Make& side, int threads) {
  Split<std::invoke_result_t<Make, bool>> split;
  parallel_tasks(2, std::min(threads, 2),
                 [&](Index task) { (task == 0 ? split.train : split.test) = side(task == 1); });
  return split;
}

}  // namespace detail

/// Edges that join two concepts by one relation stay together, whichever way they point, so that
/// no repeat or mirror image gives a test edge away.
inline Split<Network> hold_out(const Network& network, const HoldOutOptions& options = {}) {
  const auto selected = detail::test_selector(options);
  const int threads = detail::threads_for(network.edge_count(), options.threads);
  const auto concepts = detail::label_hashes(network.concepts(), threads);
  const auto relations = detail::label_hashes(network.relations(), 1);
  const Network::Edge* edges = network.edges().data();
  detail::BulkVector<char> is_test(network.edges().size());
  detail::parallel_shares(network.edge_count(), threads, [&](detail::Share share) {
    for (Index i = share.begin; i < share.end; ++i) {
      const std::array ends{concepts[edges[i].source], concepts[edges[i].target]};
      const bool swapped =
          network.concepts()[edges[i].target] < network.concepts()[edges[i].source];
      const std::uint64_t pair =
          detail::combine_hashes(ends[swapped ? 1 : 0], ends[swapped ? 0 : 1]);
      is_test[i] =
          static_cast<char>(selected(detail::combine_hashes(pair, relations[edges[i].relation])));
    }
  });
  const auto side = [&](bool test) {
    return detail::subnetwork(
        network, [&](const Network::Edge& edge) { return test == (is_test[&edge - edges] != 0); });
  };
  return detail::both_sides(side, threads);
}

/// Splits the stored cells; both sides keep every label. For a network's matrix split the network
/// instead, since each edge is in two cells.
template <Sparse M>
Split<M> hold_out(const M& a, const HoldOutOptions& options = {}) {
  const auto selected = detail::test_selector(options);
  const int threads = detail::threads_for(a.entry_count(), options.threads);
  const auto rows = detail::label_hashes(a.row_labels(), threads);
  const auto cols = detail::label_hashes(a.col_labels(), threads);
  const auto side = [&](bool test) -> M {
    const auto keep = [&](Index row, Index col, ScalarOf<M>) {
      return test == selected(detail::combine_hashes(rows[row], cols[col]));
    };
    return {a.row_labels(), a.col_labels(), detail::entries_where(a.values(), keep)};
  };
  return detail::both_sides(side, threads);
}

}  // namespace semspace
