#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <tuple>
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
  Index given = 0;        ///< All of them, the four kinds below included.
  Index repeated = 0;     ///< Merged into an earlier copy.
  Index self_pairs = 0;   ///< Dropped; the node itself is kept.
  Index implied = 0;      ///< Hierarchies only: pairs that follow from others, and are no edges.
  Index zero_weight = 0;  ///< Dropped; both nodes are kept.

  friend bool operator==(const PairCounts&, const PairCounts&) = default;
};

/// A graph: ordered pairs of labels, with weights or without, exactly as given. Cycles are allowed
/// and nothing is inferred. It is undirected if each pair is there both ways.
/// It never changes, so copies share their pairs and cost nothing.
template <LabelType Label = std::string>
class RelatedPairs {
 public:
  using Pair = std::pair<Label, Label>;
  using WeightedPair = std::tuple<Label, Label, double>;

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
    keep(std::move(arcs), {});
  }

  /// Weighted pairs, as (from, to, weight). A greater weight is a closer relation.
  RelatedPairs(std::initializer_list<WeightedPair> pairs)
      : RelatedPairs(std::vector<WeightedPair>(pairs)) {}

  explicit RelatedPairs(const std::vector<WeightedPair>& pairs) {
    std::vector<Arc> arcs;
    std::vector<double> weights;
    arcs.reserve(pairs.size());
    weights.reserve(pairs.size());
    for (const auto& [from, to, weight] : pairs) {
      arcs.push_back({static_cast<Node>(labels_.add(from)), static_cast<Node>(labels_.add(to))});
      weights.push_back(weight);
    }
    keep(std::move(arcs), weights);
  }

  /// Pairs of positions in `labels`, which may also hold nodes that are in no pair. `weights` has
  /// one for each, or is empty. The weights of a repeated pair add up, and a weight of 0 is no
  /// pair. Throws `InvalidArgument` for a position out of range, or a negative or infinite weight.
  RelatedPairs(LabelIndex<Label> labels, std::vector<Arc> arcs,
               const std::vector<double>& weights = {})
      : labels_(std::move(labels)) {
    for (const auto& [from, to] : arcs) {
      if (from >= 0 && from < labels_.size() && to >= 0 && to < labels_.size()) continue;
      throw InvalidArgument("the pair (" + detail::number_text(from) + ", " +
                            detail::number_text(to) + ") is outside the " +
                            detail::number_text(labels_.size()) + " labels");
    }
    if (!weights.empty()) detail::require_count("weights", std::ssize(weights), std::ssize(arcs));
    keep(std::move(arcs), weights);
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

  /// Whether any weight is other than 1.
  [[nodiscard]] bool weighted() const noexcept { return weights_ != nullptr; }

  /// 0 if the two are no pair. Throws `UnknownLabel`.
  [[nodiscard]] double weight(LabelView<Label> from, LabelView<Label> to) const {
    if (!contains(from, to)) return 0;
    return weight_at(labels_.position(from), labels_.position(to));
  }

  /// The weights of `lists()[node]`; empty unless `weighted()`.
  [[nodiscard]] std::span<const double> weights(Index node) const {
    return weighted() ? weights().subspan(lists().start(node), lists()[node].size()) : weights();
  }

  /// The weights of all the lists, one after another; empty unless `weighted()`.
  [[nodiscard]] std::span<const double> weights() const {
    return weighted() ? std::span(*weights_) : std::span<const double>();
  }

  /// Whether each pair is there both ways. O(pairs log degree).
  [[nodiscard]] bool is_undirected() const { return lists().is_symmetric(); }

  /// Each pair both ways. Where both were given, they get the greater of their weights.
  [[nodiscard]] RelatedPairs undirected() const {
    std::vector<Arc> arcs;
    std::vector<double> arc_weights;
    for (Node from = 0; from < lists().nodes(); ++from) {
      for (const Node to : lists()[from]) {
        const bool both_ways = lists().contains(to, from);
        if (both_ways && to < from) continue;
        arcs.insert(arcs.end(), {{from, to}, {to, from}});
        if (!weighted()) continue;
        const double back = both_ways ? weight_at(to, from) : 0;
        arc_weights.insert(arc_weights.end(), 2, std::max(weight_at(from, to), back));
      }
    }
    return {labels_, std::move(arcs), arc_weights};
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

  [[nodiscard]] double weight_at(Index from, Index to) const {
    return weighted() ? (*weights_)[lists().position(from, to)] : 1;
  }

  void require_weight(Arc arc, double weight) const {
    if (weight >= 0 && std::isfinite(weight)) return;
    throw InvalidArgument("the weight of (\"" + label_text(labels_[arc.from]) + "\", \"" +
                          label_text(labels_[arc.to]) + "\") is " + detail::number_text(weight) +
                          ", but must be finite and not negative");
  }

  void keep(std::vector<Arc> arcs, const std::vector<double>& weights) {
    counts_.given = std::ssize(arcs);
    std::vector<double> kept_weights;
    Index kept = 0;
    for (Index i = 0; i < counts_.given; ++i) {
      if (!weights.empty()) require_weight(arcs[i], weights[i]);
      if (arcs[i].from == arcs[i].to) {
        ++counts_.self_pairs;
      } else if (!weights.empty() && weights[i] == 0) {
        ++counts_.zero_weight;
      } else {
        arcs[kept++] = arcs[i];
        if (!weights.empty()) kept_weights.push_back(weights[i]);
      }
    }
    arcs.resize(kept);
    lists_ = std::make_shared<const Adjacency>(labels_.size(), arcs);
    counts_.repeated = kept - size();
    if (!weights.empty()) sum_weights(arcs, kept_weights);
  }

  void sum_weights(std::span<const Arc> arcs, std::span<const double> weights) {
    std::vector<double> sums(size());
    for (Index i = 0; const Arc arc : arcs) {
      require_weight(arc, sums[lists().position(arc.from, arc.to)] += weights[i++]);
    }
    if (std::ranges::count(sums, 1.0) == size()) return;
    weights_ = std::make_shared<const std::vector<double>>(std::move(sums));
  }

  LabelIndex<Label> labels_;
  std::shared_ptr<const Adjacency> lists_;
  std::shared_ptr<const std::vector<double>> weights_;
  PairCounts counts_;
};

}  // namespace semspace
