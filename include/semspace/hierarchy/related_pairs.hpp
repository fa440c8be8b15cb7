#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>

namespace semspace {

/// What became of the pairs that a `RelatedPairs` or a `Hierarchy` was made from.
struct PairCounts {
  Index given = 0;       ///< All of them, the three kinds below included.
  Index repeated = 0;    ///< Merged into an earlier copy.
  Index self_pairs = 0;  ///< Dropped; the node itself is kept.
  Index implied = 0;     ///< Hierarchies only: pairs that follow from others, and are no edges.

  friend bool operator==(const PairCounts&, const PairCounts&) = default;
};

/// A set of ordered pairs of labels, exactly as given: cycles are allowed and nothing is
/// inferred. It never changes, so copies share their pairs and cost nothing.
template <LabelType Label = std::string>
class RelatedPairs {
 public:
  using Pair = std::pair<Label, Label>;

  RelatedPairs() = default;
  RelatedPairs(std::initializer_list<Pair> pairs) : RelatedPairs(std::vector<Pair>(pairs)) {}

  explicit RelatedPairs(const std::vector<Pair>& pairs) {
    std::vector<Arc> arcs;
    arcs.reserve(pairs.size());
    for (const auto& [from, to] : pairs) {
      // The first part foretells the number of labels, which saves growing the index step by step.
      if (arcs.size() == pairs.size() / 4)
        labels_.reserve(std::min(4 * labels_.size(), LabelIndex<Label>::max_size));
      arcs.push_back({static_cast<Node>(labels_.add(from)), static_cast<Node>(labels_.add(to))});
    }
    keep(std::move(arcs));
  }

  /// Pairs of positions in `labels`, which may also hold nodes that are in no pair.
  /// Throws `InvalidArgument` if a position is out of range.
  RelatedPairs(LabelIndex<Label> labels, std::vector<Arc> arcs) : labels_(std::move(labels)) {
    for (const auto& [from, to] : arcs) {
      if (from >= 0 && from < labels_.size() && to >= 0 && to < labels_.size()) continue;
      throw InvalidArgument("the pair (" + detail::number_text(from) + ", " +
                            detail::number_text(to) + ") is outside the " +
                            detail::number_text(labels_.size()) + " labels");
    }
    keep(std::move(arcs));
  }

  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  [[nodiscard]] const PairCounts& counts() const noexcept { return counts_; }

  /// The number of distinct pairs.
  [[nodiscard]] Index size() const { return lists().arcs(); }

  /// Throws `UnknownLabel`.
  [[nodiscard]] bool contains(LabelView<Label> from, LabelView<Label> to) const {
    const Index first = labels_.position(from);
    return lists().contains(first, labels_.position(to));
  }

  /// For each position, the positions that it is related to.
  [[nodiscard]] const Adjacency& lists() const {
    static const Adjacency none;
    return lists_ ? *lists_ : none;
  }

 private:
  template <LabelType>
  friend class Hierarchy;

  // For lists that are known to be sound.
  static RelatedPairs from_lists(LabelIndex<Label> labels, Adjacency lists) {
    RelatedPairs pairs;
    pairs.labels_ = std::move(labels);
    pairs.counts_.given = lists.arcs();
    pairs.lists_ = std::make_shared<const Adjacency>(std::move(lists));
    return pairs;
  }

  void keep(std::vector<Arc> arcs) {
    counts_.given = std::ssize(arcs);
    std::erase_if(arcs, [](Arc arc) { return arc.from == arc.to; });
    lists_ = std::make_shared<const Adjacency>(labels_.size(), arcs);
    counts_.self_pairs = counts_.given - std::ssize(arcs);
    counts_.repeated = std::ssize(arcs) - size();
  }

  LabelIndex<Label> labels_;
  std::shared_ptr<const Adjacency> lists_;
  PairCounts counts_;
};

}  // namespace semspace
