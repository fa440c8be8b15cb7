#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// A node's position in a `LabelIndex`, in the 32 bits that keep a large closure small.
using Node = std::int32_t;

/// An ordered pair of positions. In a hierarchy, `from` is the child.
struct Arc {
  Node from = 0;
  Node to = 0;
};

/// For each node, a list of other nodes in ascending order. All lists lie in one block of memory.
/// Positions are not checked here: `RelatedPairs` and `Hierarchy` do that.
class Adjacency {
 public:
  Adjacency() = default;

  /// Keeps each distinct arc once.
  Adjacency(Index nodes, std::span<const Arc> arcs) {
    group(nodes, std::ssize(arcs), [&](const auto& emit) {
      for (const auto& [from, to] : arcs) emit(from, to);
    });
    sort_and_merge();
  }

  /// Makes room for `append`.
  void reserve(Index nodes, Index arcs) {
    starts_.reserve(nodes + 1);
    targets_.reserve(arcs);
  }

  /// Adds the list of the next node. `list` must be in ascending order.
  void append(std::span<const Node> list) {
    targets_.insert(targets_.end(), list.begin(), list.end());
    if (starts_.empty()) starts_.push_back(0);
    starts_.push_back(arcs());
  }

  [[nodiscard]] Node nodes() const noexcept {
    return starts_.empty() ? 0 : static_cast<Node>(starts_.size() - 1);
  }

  [[nodiscard]] Index arcs() const noexcept { return std::ssize(targets_); }

  [[nodiscard]] std::span<const Node> operator[](Index node) const noexcept {
    return {targets_.data() + starts_[node], targets_.data() + starts_[node + 1]};
  }

  /// The number of arcs in the lists before that of `node`: its place in an array of arc values.
  [[nodiscard]] Index start(Index node) const noexcept { return starts_[node]; }

  /// The place of an arc, which must be there, in such an array.
  [[nodiscard]] Index position(Index from, Index to) const {
    return std::to_address(std::ranges::lower_bound((*this)[from], to)) - targets_.data();
  }

  [[nodiscard]] bool contains(Index from, Index to) const {
    return std::ranges::binary_search((*this)[from], to);
  }

  [[nodiscard]] bool is_symmetric() const {
    for (Node from = 0; from < nodes(); ++from) {
      if (!std::ranges::all_of((*this)[from], [&](Node to) { return contains(to, from); })) {
        return false;
      }
    }
    return true;
  }

  /// For each node, the number of arcs that lead to it.
  [[nodiscard]] std::vector<double> in_degrees() const {
    std::vector<double> counts(nodes());
    for (const Node to : targets_) ++counts[to];
    return counts;
  }

  /// Calls `visit(from, to)` for each arc, in the order of the lists.
  template <std::invocable<Node, Node> Visit>
  void for_each_arc(const Visit& visit) const {
    for (Node from = 0; from < nodes(); ++from) {
      for (const Node to : (*this)[from]) visit(from, to);
    }
  }

  /// Every arc turned round. O(nodes + arcs).
  [[nodiscard]] Adjacency reversed() const {
    Adjacency result;
    result.group(nodes(), arcs(), [&](const auto& emit) {
      for_each_arc([&](Node from, Node to) { emit(to, from); });
    });
    return result;
  }

  /// These arcs and `more`, with node u called `new_position[u]`, which must be a permutation.
  [[nodiscard]] Adjacency renumbered(std::span<const Node> new_position,
                                     std::span<const Arc> more = {}) const {
    Adjacency result;
    result.group(nodes(), arcs() + std::ssize(more), [&](const auto& emit) {
      for_each_arc([&](Node from, Node to) { emit(new_position[from], new_position[to]); });
      for (const auto& [from, to] : more) emit(new_position[from], new_position[to]);
    });
    result.sort_and_merge();
    return result;
  }

 private:
  // Makes lists of the `count` arcs with which `read(emit)` calls `emit(from, to)`.
  template <class Read>
  void group(Index nodes, Index count, const Read& read) {
    starts_.resize(nodes + 1);
    targets_.resize(count);
    detail::counting_sort(
        count, std::span(starts_), 1, [&](detail::Share, const auto& emit) { read(emit); },
        [targets = targets_.data()](Index at, Node to) { targets[at] = to; });
  }

  void sort_and_merge() {
    Index kept = 0;
    for (Node node = 0; node < nodes(); ++node) {
      const auto first = targets_.begin() + starts_[node];
      const auto last = targets_.begin() + starts_[node + 1];
      std::sort(first, last);
      starts_[node] = kept;
      std::for_each(first, std::unique(first, last), [&](Node to) { targets_[kept++] = to; });
    }
    starts_.back() = kept;
    targets_.resize(kept);
  }

  std::vector<Index> starts_;
  std::vector<Node> targets_;
};

}  // namespace semspace
