#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/poincare/detail/training_graph.hpp>
#include <semspace/poincare/detail/visit.hpp>
#include <semspace/poincare/options.hpp>

namespace semspace::detail {

/// Chooses negatives. Uniform ones soon teach nothing, for all but a few nodes are far away. So
/// each node keeps its nearest negatives, its rivals, and looks for nearer ones among the children
/// and rivals of the nodes that it knows, as nearest-neighbour descent does.
///
/// An epoch reads the last epoch's rivals and writes its own, so threads never meet.
class Negatives {
 public:
  /// A flag for each node, all false between visits. One for each thread.
  enum class Seen : bool { no, yes };

  Negatives(const TrainingGraph& graph, const PoincareOptions& options)
      : graph_(graph), fresh_(options.negatives), kept_(options.rivals) {
    // A node's own number marks an empty place.
    rivals_.reserve(graph.size() * kept_);
    for (Node node = 0; node < graph.size(); ++node) rivals_.insert(rivals_.end(), kept_, node);
    next_rivals_ = rivals_;
  }

  [[nodiscard]] Index most() const noexcept { return fresh_ + kept_; }

  /// Appends distinct nodes that the visitor is not related to. A draw that fails is not
  /// repeated, so a node that is related to all others costs no more than any.
  [[gnu::always_inline]] void draw(Visit& visit, Random random, std::span<Seen> seen) const {
    Node* const others = visit.others.data();
    Index size = visit.size;
    const auto offer = [&](Node node) {  // No branch: it could not be predicted.
      others[size] = node;
      size += static_cast<Index>(std::exchange(seen[node], Seen::yes) == Seen::no);
    };
    seen[visit.node] = Seen::yes;
    for (Index i = 0; i < size; ++i) seen[others[i]] = Seen::yes;
    for (Index i = 0; i < kept_; ++i) offer(rivals_[visit.node * kept_ + i]);

    const Index known = size;
    const Index uniform = kept_ == 0 ? fresh_ : (fresh_ + 7) / 8;
    for (Index i = 0; i < uniform; ++i) offer(static_cast<Node>(random.below(graph_.size())));
    const Node parent = graph_.main_parent[visit.node];
    for (Index i = uniform; i < fresh_; ++i) {
      const std::uint64_t bits = random();
      Node pivot = others[scale(bits >> 32U, i % 4 == 1 ? visit.related : known)];
      if (i % 4 == 0)
        pivot = i % 8 == 0 || parent == TrainingGraph::no_parent ? visit.node : parent;
      offer(neighbour_of(pivot, bits));
    }

    visit.size = size;
    seen[visit.node] = Seen::no;
    for (Index i = 0; i < size; ++i) seen[others[i]] = Seen::no;
    if (visit.related < std::ssize(graph_.related[visit.node])) drop_related(visit);
  }

  /// Keeps the nearest negatives of a visit. Each one's rank is counted outright, which vector
  /// instructions do faster than any sort that branches.
  template <class Isa>
  [[gnu::always_inline]] void remember(const Visit& visit) {
    using Keys = Pack<std::int32_t, Isa::bytes>;
    if (kept_ == 0) return;
    // Positive floats order as their bits do. The index in the low bits makes the keys distinct.
    constexpr std::int32_t index_bits = 1023;
    std::array<std::int32_t, index_bits + 1> keys;  // NOLINT(*-member-init): filled below
    const auto count = static_cast<std::int32_t>(visit.size - visit.related);
    Keys{}.store(&keys[count]);
    for (std::int32_t i = 0; i < count; ++i) {
      const auto cosh = static_cast<float>(std::min(visit.cosh[visit.related + i], 1e38));
      keys[i] = (std::bit_cast<std::int32_t>(cosh) & ~index_bits) | i;
    }

    Node* const kept = &next_rivals_[visit.node * kept_];
    Node dropped = 0;
    for (std::int32_t first = 0; first < count; first += Keys::size) {
      const auto these = Keys::load(&keys[first]);
      Keys ranks{};
      for (std::int32_t i = 0; i < count; ++i) ranks.lanes -= keys[i] < these.lanes;
      for (int lane = 0; lane < std::min(Keys::size, count - first); ++lane) {
        const Index rank = ranks.lanes[lane];
        *(rank < kept_ ? kept + rank : &dropped) = visit.others[visit.related + first + lane];
      }
    }
  }

  void finish_epoch() noexcept { rivals_.swap(next_rivals_); }

 private:
  // For a visit that has only some of its node's pairs, and so could not mark the rest as seen.
  void drop_related(Visit& visit) const {
    const auto first = visit.others.begin();
    visit.size =
        std::remove_if(first + visit.related, first + visit.size,
                       [&](Node other) { return graph_.related.contains(visit.node, other); }) -
        first;
  }

  // From 32 random bits to a number below `count`.
  [[gnu::always_inline]] static Index scale(std::uint64_t bits, Index count) {
    return static_cast<Index>((bits & 0xffff'ffffU) * static_cast<std::uint64_t>(count) >> 32U);
  }

  // A child or a rival, by the toss of a coin.
  [[nodiscard, gnu::always_inline]] Node neighbour_of(Node pivot, std::uint64_t bits) const {
    const auto children = graph_.children[pivot];
    const std::array<const Node*, 2> choices{children.data() + scale(bits, std::ssize(children)),
                                             &rivals_[pivot * kept_ + scale(bits, kept_)]};
    return *choices[(bits & 1U) | static_cast<std::uint64_t>(children.empty())];
  }

  const TrainingGraph& graph_;
  Index fresh_;
  Index kept_;
  std::vector<Node> rivals_;
  std::vector<Node> next_rivals_;
};

}  // namespace semspace::detail
