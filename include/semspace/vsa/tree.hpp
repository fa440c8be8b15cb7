#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/vsa/binary_tree.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/item_memory.hpp>

// A tree is a record whose roles are places. Every path from the root has a random key, which is
// bound to the leaf's item or to a mark for "branch", so a decoder can follow the shape.
//
// The keys are independent. Keys that are composed from one left and one right mark would make the
// terms of a long spine correlated, which hides them from each other.
namespace semspace {
namespace detail {

/// A place in a tree, as a hash of the seed and of the path to it.
struct TreePlace {
  std::uint64_t hash;

  static TreePlace root(std::uint64_t seed) { return {random_for(Draw::tree_places, seed)()}; }
  [[nodiscard]] TreePlace left() const { return {Random(hash, 1)()}; }
  [[nodiscard]] TreePlace right() const { return {Random(hash, 2)()}; }

  [[nodiscard]] Slot slot(bits::Rows candidates) const {
    Random random(hash);
    return {.candidates = candidates, .key = Hypervector::random(candidates.dimensions, random)};
  }
};

inline Hypervector branch_mark(int dimensions, std::uint64_t seed) {
  Random random = random_for(Draw::branch_mark, seed);
  return Hypervector::random(dimensions, random);
}

/// The nodes that a code may hold. Node n has slot 2n for a leaf and slot 2n + 1 for a branch mark.
class TreeSearch {
 public:
  TreeSearch(bits::Rows leaves, std::uint64_t seed, const Bundle& code)
      : leaves_(leaves), mark_(branch_mark(leaves.dimensions, seed)), code_(code) {
    add_node(TreePlace::root(seed));
  }

  /// Follows the branch marks that show through the noise, then decodes all nodes together. If
  /// that does not fit, noise has hidden a mark, so it widens the search and tries again.
  /// The picks are exact or empty.
  std::vector<Pick> run(int threads) {
    const double most_nodes = std::min(8 * estimated_terms(code_) + 64, 2.0 * code_.dimensions());
    for (Index seen = 0; seen < size();) {
      for (; seen < size(); ++seen) {
        if (static_cast<double>(size()) > most_nodes) return {};
        if (2 * dot(code_, slots_[2 * seen + 1].term(0)) > code_.dimensions()) split(seen);
      }
      Decoding found = fit_slots(code_, slots_, Filling::optional, threads);
      if (found.misfit == 0) return std::move(found.picks);
      widen(found.picks);
    }
    return {};
  }

  [[nodiscard]] Index size() const { return std::ssize(nodes_); }

  /// The right child follows it. 0 for a node that was not split.
  [[nodiscard]] Index left_child(Index node) const { return nodes_[node].left_child; }

 private:
  struct Node {
    TreePlace place;
    Index left_child = 0;
  };

  void add_node(TreePlace place) {
    nodes_.push_back({place});
    slots_.push_back(place.slot(leaves_));
    slots_.push_back(place.slot(storage_of(mark_).rows()));
  }

  Index split(Index node) {
    if (left_child(node) == 0) {
      nodes_[node].left_child = size();
      add_node(nodes_[node].place.left());
      add_node(nodes_[node].place.right());
    }
    return left_child(node);
  }

  /// Looks below the children of every branch or, if that has been tried, below every node.
  void widen(const std::vector<Pick>& picks) {
    const Index known = size();
    for (const Pick& pick : picks) {
      if (pick.slot % 2 == 0) continue;
      const Index left = split(pick.slot / 2);
      for (const Index child : {left, left + 1}) split(child);
    }
    if (size() > known) return;
    for (Index node = 0; node < known; ++node) split(node);
  }

  bits::Rows leaves_;
  Hypervector mark_;
  const Bundle& code_;
  std::vector<Node> nodes_;
  std::vector<Slot> slots_;
};

}  // namespace detail

/// One term a node, so trees that agree in many places have similar codes. O(nodes * D).
/// Throws `UnknownLabel`.
template <LabelType Label>
Bundle encode_tree(const ItemMemory<Label>& memory,
                   const std::type_identity_t<BinaryTree<Label>>& tree) {
  const Hypervector mark = detail::branch_mark(memory.dimensions(), memory.seed());
  Bundle code = detail::empty_code(memory.dimensions());
  std::vector pending{detail::TreePlace::root(memory.seed())};
  for (const std::optional<Label>& leaf : tree.nodes()) {
    const detail::TreePlace place = pending.back();
    pending.pop_back();
    code += place.slot(storage_of(memory).rows()).place(leaf ? memory[*leaf] : mark);
    if (!leaf) pending.insert(pending.end(), {place.right(), place.left()});
  }
  return code;
}

/// The tree that encodes to exactly `code`, of any shape and depth. Each round of the decoder costs
/// one search of the memory a node. Throws `DecodeError`.
template <LabelType Label>
BinaryTree<Label> decode_tree(const ItemMemory<Label>& memory, const Bundle& code,
                              const DecodeOptions& options = {}) {
  detail::require_decodable(memory, code);
  detail::require_within_capacity("tree", code, memory.size());
  detail::TreeSearch search(storage_of(memory).rows(), memory.seed(), code);
  std::vector<detail::Pick> leaves = search.run(options.threads);
  std::erase_if(leaves, [](const detail::Pick& pick) { return pick.slot % 2 == 1; });

  std::vector<std::optional<Label>> labels(search.size());
  for (const auto& [slot, item] : leaves) labels[slot / 2] = memory.labels()[item];
  typename BinaryTree<Label>::Nodes nodes;
  for (std::vector<Index> pending{0}; !pending.empty();) {
    const Index node = pending.back();
    pending.pop_back();
    nodes.push_back(labels[node]);
    if (labels[node]) continue;
    const Index left = search.left_child(node);
    if (left == 0) detail::throw_misfit("tree", code);
    pending.insert(pending.end(), {left + 1, left});
  }
  auto tree = BinaryTree<Label>::from_nodes(std::move(nodes));
  if (encode_tree(memory, tree) != code) detail::throw_misfit("tree", code);
  detail::require_unique("tree", memory, search.size(), leaves);
  return tree;
}

}  // namespace semspace
