#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/all_pairs.hpp>
#include <semspace/poincare/detail/sample.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// Chooses negatives. Uniform ones soon teach nothing, for all but a few nodes are far away. So
/// hard negatives are mined: each node keeps its nearest ones, its rivals, and looks for nearer
/// ones among the children and rivals of the nodes that it knows, as nearest-neighbour descent
/// does.
///
/// An epoch reads the last epoch's rivals and writes its own, so threads never meet.
class NegativeSampler {
 public:
  /// A flag for each node, all `no` between samples. Each thread has its own.
  enum class Seen : bool { no, yes };

  NegativeSampler(const TrainingGraph& graph, int negatives, int rivals)
      : graph_(graph), fresh_(negatives), kept_(rivals), rivals_(graph.size() * kept_) {
    // A node's own number marks an empty place.
    for (Node node = 0; node < graph.size(); ++node)
      std::fill_n(rivals_.begin() + node * kept_, kept_, node);
    next_rivals_ = rivals_;
  }

  [[nodiscard]] Index most() const noexcept { return fresh_ + kept_; }

  /// Nearest first, and then `node` itself in any places that are left.
  [[nodiscard]] std::span<const Node> rivals(Node node) const {
    return std::span(rivals_).subspan(node * kept_, kept_);
  }

  /// In a burn-in, random negatives are drawn in proportion to the pairs that lead to them, raised
  /// to 0.75, as Nickel and Kiela do. That spreads the general nodes out first.
  void set_burn_in(bool burn_in) {
    if (!burn_in) cumulative_.clear();
    if (!burn_in || !cumulative_.empty()) return;
    cumulative_ = graph_.related.in_degrees();
    for (double& value : cumulative_) value = std::pow(value, 0.75);
    std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
  }

  /// Appends distinct nodes that the sample's node is not related to. A draw that fails is not
  /// repeated, so a node that is related to all others costs no more than any.
  void draw(Sample& sample, Random random, std::span<Seen> seen) const {
    const Node node = sample.node;
    Node* const others = sample.others.data();
    Index size = sample.size;
    const auto offer = [&](Node other) {  // No branch: it could not be predicted.
      others[size] = other;
      size += static_cast<Index>(std::exchange(seen[other], Seen::yes) == Seen::no);
    };
    const auto related = graph_.related[node];
    // Marking a long list for the sake of one of its pairs would cost more than searching it.
    const bool marked = std::ssize(related) <= sample.positives + 8 * most();
    const auto excluded = marked ? related : std::span<const Node>();
    seen[node] = Seen::yes;
    for (const Node other : excluded) seen[other] = Seen::yes;
    for (const Node rival : rivals(node)) offer(rival);

    const Index known = size;
    const Index at_random = kept_ == 0 ? fresh_ : (fresh_ + 7) / 8;
    for (Index i = 0; i < at_random; ++i) offer(random_node(random));
    const Node parent = graph_.main_parent[node];
    for (Index i = at_random; i < fresh_; ++i) {
      // In turn, round the node or its parent, round a positive, and twice round any known node.
      const std::uint64_t bits = random();
      Node pivot = others[below(i % 4 == 1 ? sample.positives : known, bits >> 32U)];
      if (i % 4 == 0) pivot = i % 8 == 0 || parent == TrainingGraph::no_parent ? node : parent;
      offer(child_or_rival(pivot, bits));
    }

    seen[node] = Seen::no;
    for (const Node other : excluded) seen[other] = Seen::no;
    for (Index i = sample.positives; i < size; ++i) seen[others[i]] = Seen::no;
    const auto is_related = [&](Node other) { return graph_.related.contains(node, other); };
    if (!marked)
      size = std::remove_if(others + sample.positives, others + size, is_related) - others;
    sample.size = size;
  }

  /// Makes the nearest negatives of a measured sample its node's rivals in the next epoch.
  void keep_nearest(const Sample& sample) {
    if (kept_ == 0) return;
    // Positive floats order as their bits do. The index in the low bits makes the keys distinct.
    constexpr std::int32_t index_bits = 1023;
    static_assert(2 * max_negatives + all_pairs_padding <= index_bits);
    std::array<std::int32_t, index_bits> keys;   // NOLINT(*-member-init): filled below
    std::array<std::int32_t, index_bits> ranks;  // NOLINT(*-member-init): filled below
    const auto count = static_cast<std::int32_t>(sample.size - sample.positives);
    std::fill_n(&keys[count], all_pairs_padding, 0);
    for (std::int32_t i = 0; i < count; ++i) {
      const auto cosh = static_cast<float>(std::min(sample.cosh[sample.positives + i], 1e38));
      keys[i] = (std::bit_cast<std::int32_t>(cosh) & ~index_bits) | i;
    }
    rank_keys(std::span(keys).first(count), ranks.data());

    std::array<Node, index_bits> sorted;  // NOLINT(*-member-init): filled below
    for (Index i = 0; i < count; ++i) sorted[ranks[i]] = sample.others[sample.positives + i];
    std::copy_n(sorted.begin(), std::min<Index>(count, kept_), &next_rivals_[sample.node * kept_]);
  }

  void finish_epoch() noexcept { rivals_.swap(next_rivals_); }

 private:
  // From 32 random bits to a number below `count`.
  static Index below(Index count, std::uint64_t bits) {
    return static_cast<Index>((bits & 0xffff'ffffU) * static_cast<std::uint64_t>(count) >> 32U);
  }

  [[nodiscard]] Node random_node(Random& random) const {
    if (cumulative_.empty()) return static_cast<Node>(random.below(graph_.size()));
    const double point = random.uniform() * cumulative_.back();
    return static_cast<Node>(std::ranges::lower_bound(cumulative_, point) - cumulative_.begin());
  }

  // Either, with equal chance, chosen without a branch.
  [[nodiscard]] Node child_or_rival(Node pivot, std::uint64_t bits) const {
    const auto children = graph_.children[pivot];
    const std::array<const Node*, 2> choices{children.data() + below(std::ssize(children), bits),
                                             &rivals_[pivot * kept_ + below(kept_, bits)]};
    return *choices[(bits & 1U) | static_cast<std::uint64_t>(children.empty())];
  }

  const TrainingGraph& graph_;
  Index fresh_;
  Index kept_;
  AlignedBuffer<Node> rivals_;
  AlignedBuffer<Node> next_rivals_;
  std::vector<double> cumulative_;  // empty for uniform draws
};

}  // namespace semspace::detail
