#pragma once

#include <concepts>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// A leaf with a label, or a pair of trees: `BinaryTree<>{{"A", "B"}, "C"}` is ((A B) C).
///
/// It is stored flat, so no depth overflows the stack. Joining and splitting copy, in O(nodes).
template <LabelType Label = std::string>
class BinaryTree {
 public:
  /// Every node before its children, left before right. A branch has no label.
  using Nodes = std::vector<std::optional<Label>>;

  template <std::convertible_to<Label> Leaf>
  // NOLINTNEXTLINE(google-explicit-constructor): so that trees can be written with braces
  BinaryTree(Leaf label) : nodes_{Label(std::move(label))} {}

  BinaryTree(const BinaryTree& left, const BinaryTree& right) : nodes_(1) {
    nodes_.insert(nodes_.end(), left.nodes().begin(), left.nodes().end());
    nodes_.insert(nodes_.end(), right.nodes().begin(), right.nodes().end());
  }

  /// Throws `InvalidArgument` unless the nodes are exactly one tree.
  static BinaryTree from_nodes(Nodes nodes) {
    BinaryTree tree;
    tree.nodes_ = std::move(nodes);
    if (tree.end_of(0) != std::ssize(tree.nodes_))
      throw InvalidArgument("the nodes are not one binary tree");
    return tree;
  }

  [[nodiscard]] const Nodes& nodes() const {
    if (nodes_.empty()) throw InvalidArgument("a tree was used after it was moved from");
    return nodes_;
  }

  [[nodiscard]] bool is_leaf() const noexcept { return nodes_.size() == 1; }

  /// Throws `InvalidArgument` on a branch, as `left` and `right` do on a leaf.
  [[nodiscard]] const Label& label() const {
    if (const auto& root = nodes().front()) return *root;
    throw InvalidArgument("only a leaf has a label");
  }

  [[nodiscard]] BinaryTree left() const { return subtree(1); }
  [[nodiscard]] BinaryTree right() const { return subtree(end_of(1)); }

  friend bool operator==(const BinaryTree&, const BinaryTree&) = default;

  /// As ((A B) C).
  friend std::ostream& operator<<(std::ostream& out, const BinaryTree& tree) {
    std::vector<bool> on_right;
    for (const auto& node : tree.nodes_) {
      if (!node) {
        out << '(';
        on_right.push_back(false);
        continue;
      }
      out << label_text(*node);
      for (; !on_right.empty() && on_right.back(); on_right.pop_back()) out << ')';
      if (on_right.empty()) break;
      out << ' ';
      on_right.back() = true;
    }
    return out;
  }

 private:
  BinaryTree() = default;

  /// One past the subtree that starts at `first`, or -1 if it is cut short.
  [[nodiscard]] Index end_of(Index first) const {
    for (Index at = first, open = 1; at < std::ssize(nodes_); ++at) {
      open += nodes_[at] ? -1 : 1;
      if (open == 0) return at + 1;
    }
    return -1;
  }

  [[nodiscard]] BinaryTree subtree(Index first) const {
    if (is_leaf()) throw InvalidArgument("a leaf has no subtrees");
    const auto start = nodes().begin();
    return from_nodes({start + first, start + end_of(first)});
  }

  Nodes nodes_;
};

}  // namespace semspace
