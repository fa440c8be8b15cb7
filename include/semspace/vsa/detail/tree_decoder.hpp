#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/detail/streams.hpp>

namespace semspace::detail {

/// A place in a tree, as a hash of the seed and of the path to it.
struct TreePlace {
  std::uint64_t hash;

  static TreePlace root(std::uint64_t seed) {
    return {random_for(RandomStream::tree_places, seed)()};
  }
  [[nodiscard]] TreePlace left() const { return {Random(hash, 1)()}; }
  [[nodiscard]] TreePlace right() const { return {Random(hash, 2)()}; }

  [[nodiscard]] Hypervector key(int dimensions) const {
    Random random(hash);
    return Hypervector::random(dimensions, random);
  }
};

inline Hypervector branch_mark(int dimensions, std::uint64_t seed) {
  Random random = random_for(RandomStream::branch_mark, seed);
  return Hypervector::random(dimensions, random);
}

/// Finds the likely shapes from the branch marks alone, at one dot product a place, and then
/// decodes the nodes of those shapes together. If that does not fit, noise has hidden a mark, so it
/// looks again with the terms that it found taken out.
class TreeDecoder {
 public:
  TreeDecoder(bits::Rows leaves, std::uint64_t seed, const Bundle& code, DecoderBudget& budget)
      : leaves_(leaves),
        root_(TreePlace::root(seed)),
        mark_(branch_mark(leaves.dimensions, seed)),
        code_(code),
        budget_(budget),
        residual_(code) {}

  /// The nodes in preorder: a leaf's item, or nothing for a branch. Throws `DecodeError`.
  std::vector<std::optional<Index>> run() {
    constexpr int max_passes = 12;
    double error = squared_norm(code_);
    for (int pass = 0; pass < max_passes; ++pass) {
      const Index spent_before = budget_.spent();
      search_marks();
      weigh_shapes();
      const double before = std::exchange(error, decode_likely_nodes());
      if (error == 0) return preorder();
      const double least_gain = budget_.has_stalled(spent_before, 0) ? 0.5 : 0.05;
      if (error > (1 - least_gain) * before) break;
    }
    fail();
  }

 private:
  struct Node {
    TreePlace place;
    double log_odds = 0;      // That its mark's score comes from a branch, and not from noise.
    double log_evidence = 0;  // The same for all the scores from here down, if the node exists.
    double probability = 0;   // That it exists.
    double is_leaf = 0;       // The probability of that, if it exists.
    Index left_child = 0;     // The right child follows it. 0 if they were not looked at.
    bool is_branch = false;
    std::optional<Index> item{};
  };

  /// Sequential decoding by the stack algorithm: always expands the place with the best Fano
  /// metric. That is capped at 0, so that a long and certain path lends nothing to the noise below
  /// it.
  void search_marks() {
    constexpr double least_metric = -20;
    constexpr double certain = 40;
    const int dimensions = code_.dimensions();
    const Bundle marks = residual_ * mark_;
    const double noise = std::max(estimated_terms(residual_), 1.0) / dimensions;
    std::priority_queue<std::pair<double, Index>> open;
    const auto add_node = [&](TreePlace place, double metric) {
      const double score = dot(marks, place.key(dimensions)) / dimensions +
                           (std::ranges::binary_search(subtracted_marks_, place.hash) ? 1 : 0);
      const double log_odds = std::clamp((score - 0.5) / noise, -certain, certain);
      open.emplace(std::min(0.0, metric + log_odds - std::numbers::ln2), std::ssize(nodes_));
      nodes_.push_back({.place = place, .log_odds = log_odds});
    };
    nodes_.clear();
    add_node(root_, 0);
    const auto most_nodes = static_cast<Index>(50 * estimated_terms(code_)) + 64;
    while (open.top().first > least_metric && std::ssize(nodes_) < most_nodes) {
      budget_.spend(0, search_cost(marks, 2, 2));
      const auto [metric, node] = open.top();
      open.pop();
      nodes_[node].left_child = std::ssize(nodes_);
      add_node(nodes_[node].place.left(), metric);
      add_node(nodes_[node].place.right(), metric);
    }
  }

  /// The sum-product rule, where any node is a branch with prior probability 1/2:
  /// evidence = 1/2 + 1/2 odds * evidence(left) * evidence(right).
  void weigh_shapes() {
    for (Index n = std::ssize(nodes_) - 1; n >= 0; --n) {
      double as_branch = nodes_[n].log_odds;
      if (const Index left = nodes_[n].left_child; left != 0)
        as_branch += nodes_[left].log_evidence + nodes_[left + 1].log_evidence;
      nodes_[n].log_evidence =
          std::max(as_branch, 0.0) + std::log1p(std::exp(-std::abs(as_branch))) - std::numbers::ln2;
    }
    nodes_[0].probability = 1;
    for (Node& node : nodes_) {
      node.is_leaf = std::min(1.0, std::exp(-node.log_evidence) / 2);
      if (node.left_child == 0) continue;
      for (const Index child : {node.left_child, node.left_child + 1})
        nodes_[child].probability = node.probability * (1 - node.is_leaf);
    }
  }

  /// Those with at least one chance in a hundred, and at most twice as many as the code has terms.
  [[nodiscard]] std::vector<Index> likely_nodes() const {
    TopN likely(static_cast<Index>(2 * estimated_terms(code_)) + 16, /*floor=*/0.01);
    for (Index n = 0; n < std::ssize(nodes_); ++n) likely.offer(n, nodes_[n].probability);
    std::vector<Index> positions;
    for (const auto& entry : std::move(likely).ranked()) positions.push_back(entry.label);
    return positions;
  }

  /// Gives each a slot for a branch mark and, unless it is surely a branch, one for a leaf.
  /// Returns the squared error.
  double decode_likely_nodes() {
    std::vector<Slot> slots;
    std::vector<Node*> owners;
    for (const Index position : likely_nodes()) {
      Node& node = nodes_[position];
      const Hypervector key = node.place.key(code_.dimensions());
      slots.push_back({.candidates = storage_of(mark_).rows(), .key = key});
      if (node.is_leaf > 0.003) slots.push_back({.candidates = leaves_, .key = key});
      owners.resize(slots.size(), &node);
    }
    residual_ = code_;
    subtracted_marks_.clear();
    found_terms_ = fit_slots(code_, slots, Filling::optional, budget_).terms;
    for (const auto& [slot, item] : found_terms_) {
      Node& node = *owners[slot];
      residual_ -= slots[slot].term(item);
      if (slots[slot].candidates.words == leaves_.words) {
        node.item = item;
      } else {
        node.is_branch = true;
        subtracted_marks_.push_back(node.place.hash);
      }
    }
    std::ranges::sort(subtracted_marks_);
    return squared_norm(residual_);
  }

  /// Terms that fit exactly are a tree only if each node has one, and no other place has any.
  [[nodiscard]] std::vector<std::optional<Index>> preorder() const {
    std::vector<std::optional<Index>> items;
    for (std::vector<Index> pending{0}; !pending.empty();) {
      const Node& node = nodes_[pending.back()];
      pending.pop_back();
      items.push_back(node.item);
      if (node.item) continue;
      if (!node.is_branch || node.left_child == 0) fail();
      pending.insert(pending.end(), {node.left_child + 1, node.left_child});
    }
    if (items.size() != found_terms_.size()) fail();
    return items;
  }

  [[noreturn]] void fail() const { throw_no_fit("tree", code_, leaves_.count + 1); }

  bits::Rows leaves_;
  TreePlace root_;
  Hypervector mark_;
  const Bundle& code_;
  DecoderBudget& budget_;
  std::vector<Node> nodes_;  // Each before its children.
  std::vector<SlotItem> found_terms_;
  Bundle residual_;                              // The code, less those terms.
  std::vector<std::uint64_t> subtracted_marks_;  // The hashes of their places, sorted.
};

}  // namespace semspace::detail
