#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/vsa/binary_tree.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/detail/tree_decoder.hpp>
#include <semspace/vsa/item_memory.hpp>

// A tree is a record whose roles are places. Every path from the root has a random key, which is
// bound to the leaf's item or to a mark for "branch", so a decoder can follow the shape.
//
// The keys are independent. Keys that are composed from one left and one right mark would make the
// terms of a long spine correlated, which hides them from each other.
namespace semspace {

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
    code += place.key(memory.dimensions()) * (leaf ? memory[*leaf] : mark);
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
  detail::require_within_capacity("tree", code, memory.size() + 1);
  detail::DecoderBudget budget(options);
  detail::TreeDecoder decoder(storage_of(memory).rows(), memory.seed(), code, budget);
  typename BinaryTree<Label>::Nodes nodes;
  std::vector<detail::SlotItem> leaves;
  for (const std::optional<Index> item : decoder.run()) {
    nodes.push_back(item ? std::optional(memory.labels()[*item]) : std::nullopt);
    if (item) leaves.push_back({std::ssize(nodes) - 1, *item});
  }
  detail::require_unique("tree", memory, std::ssize(nodes), leaves);
  return BinaryTree<Label>::from_nodes(std::move(nodes));
}

}  // namespace semspace
