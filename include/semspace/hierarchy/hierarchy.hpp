#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/hierarchy/adjacency.hpp>
#include <semspace/hierarchy/detail/closure.hpp>
#include <semspace/hierarchy/detail/levels.hpp>
#include <semspace/hierarchy/related_pairs.hpp>

namespace semspace {

/// The most (node, ancestor) pairs that a hierarchy may have. Each takes four bytes.
inline constexpr Index max_closure_pairs = 100'000'000;

/// Nodes ordered by "is a kind of": a tree, a forest, or a graph in which nodes have several
/// parents. Direct edges and their closure give the same hierarchy.
///
/// Lists of labels come in the order of `labels()`. A call that takes a label throws
/// `UnknownLabel` if it is not there.
template <LabelType Label = std::string>
class Hierarchy {
 public:
  using Pair = std::pair<Label, Label>;

  Hierarchy() = default;
  Hierarchy(std::initializer_list<Pair> pairs) : Hierarchy(RelatedPairs<Label>(pairs)) {}
  explicit Hierarchy(const std::vector<Pair>& pairs) : Hierarchy(RelatedPairs<Label>(pairs)) {}

  /// From (child, parent) pairs, in memory near the closure's size and time near that times the
  /// parents of a node. Throws `InvalidArgument` listing a cycle, and `LimitExceeded` past
  /// `max_closure_pairs`.
  explicit Hierarchy(const RelatedPairs<Label>& pairs) : counts_(pairs.counts()) {
    auto levels = detail::find_levels(pairs.lists());
    refuse_cycle(pairs.labels(), detail::find_cycle(pairs.lists(), levels));
    auto [ancestors, parents] = detail::find_closure(pairs.lists(), levels, max_closure_pairs);
    counts_.implied = pairs.size() - parents.arcs();
    depths_ = std::move(levels.depth);
    roots_.assign(levels.order.begin(), levels.order.begin() + std::ranges::count(depths_, 0));
    children_ = parents.reversed();
    edges_ = RelatedPairs<Label>::from_lists(pairs.labels(), std::move(parents));
    closure_ = RelatedPairs<Label>::from_lists(pairs.labels(), std::move(ancestors));
  }

  /// The number of nodes.
  [[nodiscard]] Index size() const noexcept { return labels().size(); }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return edges_.labels(); }
  [[nodiscard]] bool contains(LabelView<Label> label) const { return labels().contains(label); }
  [[nodiscard]] const PairCounts& counts() const noexcept { return counts_; }

  /// The (child, parent) pairs that do not follow from others.
  [[nodiscard]] const RelatedPairs<Label>& edges() const noexcept { return edges_; }

  /// Every (node, ancestor) pair. No node is its own ancestor.
  [[nodiscard]] const RelatedPairs<Label>& closure() const noexcept { return closure_; }

  /// Whether `ancestor` lies above `label`.
  [[nodiscard]] bool is_a(LabelView<Label> label, LabelView<Label> ancestor) const {
    return closure_.contains(label, ancestor);
  }

  /// The edges on the longest path to a root, so that a child is deeper than all its parents.
  [[nodiscard]] int depth(LabelView<Label> label) const {
    return depths_[labels().position(label)];
  }

  [[nodiscard]] std::vector<Label> roots() const { return labels_at(roots_); }

  [[nodiscard]] std::vector<Label> parents(LabelView<Label> label) const {
    return labels_at(edges_.lists()[labels().position(label)]);
  }

  [[nodiscard]] std::vector<Label> children(LabelView<Label> label) const {
    return labels_at(children_[labels().position(label)]);
  }

  [[nodiscard]] std::vector<Label> ancestors(LabelView<Label> label) const {
    return labels_at(closure_.lists()[labels().position(label)]);
  }

  [[nodiscard]] std::vector<Label> descendants(LabelView<Label> label) const {
    const auto top = static_cast<Node>(labels().position(label));
    auto nodes = nodes_from(top);
    std::erase(nodes, top);
    return labels_at(nodes);
  }

  /// `root` and its descendants, with the edges among them.
  [[nodiscard]] Hierarchy subtree(LabelView<Label> root) const {
    const auto nodes = nodes_from(static_cast<Node>(labels().position(root)));
    std::vector<Arc> arcs;
    for (Node parent = 0; parent < std::ssize(nodes); ++parent) {
      for (const Node child : children_[nodes[parent]]) {
        arcs.push_back(
            {static_cast<Node>(std::ranges::lower_bound(nodes, child) - nodes.begin()), parent});
      }
    }
    return Hierarchy(RelatedPairs<Label>(LabelIndex<Label>(labels_at(nodes)), std::move(arcs)));
  }

  /// The same nodes and edges, in whatever order they were given.
  friend bool operator==(const Hierarchy& a, const Hierarchy& b) {
    if (a.size() != b.size() || a.edges_.size() != b.edges_.size()) return false;
    std::vector<Index> in_b;
    for (const Label& label : a.labels()) {
      const auto position = b.labels().find(label);
      if (!position) return false;
      in_b.push_back(*position);
    }
    for (Index child = 0; child < a.size(); ++child) {
      for (const Node parent : a.edges_.lists()[child]) {
        if (!b.edges_.lists().contains(in_b[child], in_b[parent])) return false;
      }
    }
    return true;
  }

 private:
  static void refuse_cycle(const LabelIndex<Label>& labels, std::span<const Node> cycle) {
    if (cycle.empty()) return;
    constexpr Index most_listed = 100;
    const Index length = std::ssize(cycle) - 1;
    std::string text = "not a hierarchy: a cycle of " + detail::number_text(length) + " nodes, ";
    for (const Node node : cycle.first(std::min(length, most_listed))) {
      text += label_text(labels[node]) + " -> ";
    }
    throw InvalidArgument(text + (length > most_listed ? "... -> " : "") +
                          label_text(labels[cycle.back()]));
  }

  [[nodiscard]] std::vector<Label> labels_at(std::span<const Node> nodes) const {
    std::vector<Label> found;
    found.reserve(nodes.size());
    for (const Node node : nodes) found.push_back(labels()[node]);
    return found;
  }

  // `top` and all below it, in rising order.
  [[nodiscard]] std::vector<Node> nodes_from(Node top) const {
    std::vector<std::uint64_t> seen(size() / 64 + 1);
    std::vector<Node> nodes;
    const auto reach = [&](Node node) {
      const std::uint64_t bit = std::uint64_t{1} << (node & 63);
      if ((std::exchange(seen[node >> 6], seen[node >> 6] | bit) & bit) == 0) nodes.push_back(node);
    };
    reach(top);
    for (Index next = 0; next < std::ssize(nodes); ++next) {
      std::ranges::for_each(children_[nodes[next]], reach);
    }
    if (16 * nodes.size() < seen.size()) {
      std::ranges::sort(nodes);
      return nodes;
    }
    nodes.clear();
    for (Node at = 0; at < std::ssize(seen); ++at) {
      for (auto bits = seen[at]; bits != 0; bits &= bits - 1)
        nodes.push_back(64 * at + std::countr_zero(bits));
    }
    return nodes;
  }

  RelatedPairs<Label> edges_;
  RelatedPairs<Label> closure_;
  Adjacency children_;
  std::vector<int> depths_;
  std::vector<Node> roots_;
  PairCounts counts_;
};

}  // namespace semspace
