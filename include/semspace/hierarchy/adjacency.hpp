#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace {

/// A node's position in a `LabelIndex`, in the 32 bits that keep a large closure small.
using Node = std::int32_t;

/// An ordered pair of positions. In a hierarchy, `from` is the child.
struct Arc {
  Node from = 0;
  Node to = 0;
};

/// For each node, a rising list of other nodes. All lists lie in one block of memory.
/// Positions are not checked here: `RelatedPairs` and `Hierarchy` do that.
class Adjacency {
 public:
  Adjacency() = default;

  /// Keeps each distinct arc once.
  Adjacency(Index nodes, std::span<const Arc> arcs) {
    starts_.resize(nodes + 1);
    for (const Arc arc : arcs) ++starts_[arc.from + 1];
    std::vector<Index> next = share_out_room();
    for (const auto& [from, to] : arcs) targets_[next[from]++] = to;
    sort_and_merge();
  }

  /// Makes room for `append`.
  void reserve(Index nodes, Index arcs) {
    starts_.reserve(nodes + 1);
    targets_.reserve(arcs);
  }

  /// Adds the list of the next node. `list` must rise.
  void append(std::span<const Node> list) {
    targets_.insert(targets_.end(), list.begin(), list.end());
    if (starts_.empty()) starts_.push_back(0);
    starts_.push_back(arcs());
  }

  [[nodiscard]] Node nodes() const noexcept {
    return starts_.empty() ? 0 : static_cast<Node>(starts_.size() - 1);
  }

  [[nodiscard]] Index arcs() const noexcept { return std::ssize(targets_); }

  [[nodiscard, gnu::always_inline]] std::span<const Node> operator[](Index node) const noexcept {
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

  /// Every arc turned round. O(nodes + arcs).
  [[nodiscard]] Adjacency reversed() const {
    Adjacency result;
    result.starts_.resize(nodes() + Index{1});
    for (const Node to : targets_) ++result.starts_[to + 1];
    std::vector<Index> next = result.share_out_room();
    for (Node from = 0; from < nodes(); ++from) {
      for (const Node to : (*this)[from]) result.targets_[next[to]++] = from;
    }
    return result;
  }

  /// The same arcs with node u called `new_position[u]`, which must be a permutation.
  [[nodiscard]] Adjacency renumbered(std::span<const Node> new_position) const {
    Adjacency result;
    result.starts_.resize(nodes() + Index{1});
    for (Node from = 0; from < nodes(); ++from) {
      result.starts_[new_position[from] + 1] = std::ssize((*this)[from]);
    }
    std::vector<Index> next = result.share_out_room();
    for (Node from = 0; from < nodes(); ++from) {
      for (const Node to : (*this)[from])
        result.targets_[next[new_position[from]]++] = new_position[to];
    }
    result.sort_and_merge();
    return result;
  }

 private:
  // The middle of a counting sort: from the lengths of the lists to where each is to be written.
  std::vector<Index> share_out_room() {
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    targets_.resize(starts_.back());
    return starts_;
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
