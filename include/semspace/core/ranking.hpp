#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/sort_scores.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// One line of a ranked answer.
template <LabelType Label = std::string>
struct Scored {
  Label label;
  double score = 0;

  friend bool operator==(const Scored&, const Scored&) = default;
};

/// A ranked answer, best first. Of two equal scores, the earlier label comes first.
template <LabelType Label = std::string>
using Ranking = std::vector<Scored<Label>>;

/// Keeps the n highest of the scores that it is offered, in O(log n) each and O(n) memory.
/// The result does not depend on the order of the offers. NaN is never kept.
class TopN {
 public:
  /// Scores below `floor` are turned away. Throws `InvalidArgument` if n is negative.
  explicit TopN(Index n, double floor = -std::numeric_limits<double>::infinity())
      : n_(n), threshold_(n > 0 ? floor : std::numeric_limits<double>::infinity()) {
    detail::require_at_least("the number of results", n, 0);
  }

  /// No lower score can enter any more, so a scan may skip whatever cannot reach this.
  [[nodiscard]] double threshold() const noexcept { return threshold_; }

  void offer(Index position, double score) {
    if (score >= threshold_) insert({position, score});
  }

  /// Takes in what another thread has collected.
  void merge(const TopN& other) {
    for (const auto& [position, score] : other.heap_) offer(position, score);
  }

  /// Positions with their scores, best first.
  [[nodiscard]] Ranking<Index> ranked() && {
    detail::sort_scores(std::span(heap_));
    return std::move(heap_);
  }

  /// Labels with their scores, best first.
  template <LabelType Label>
  [[nodiscard]] Ranking<Label> ranked(const LabelIndex<Label>& labels) && {
    Ranking<Label> result;
    result.reserve(heap_.size());
    for (const auto& [position, score] : std::move(*this).ranked()) {
      result.push_back({labels[position], score});
    }
    return result;
  }

 private:
  // Out of line, to keep the scans that call `offer` small.
  [[gnu::noinline]] void insert(Scored<Index> entry) {
    using detail::ranks_before;
    if (std::ssize(heap_) < n_) {
      heap_.push_back(entry);
      if (std::ssize(heap_) < n_) return;
      std::ranges::make_heap(heap_, ranks_before);
    } else {
      if (n_ == 0 || !ranks_before(entry, heap_.front())) return;
      std::ranges::pop_heap(heap_, ranks_before);
      heap_.back() = entry;
      std::ranges::push_heap(heap_, ranks_before);
    }
    threshold_ = heap_.front().score;
  }

  Index n_;
  double threshold_;
  Ranking<Index> heap_;  // once it holds n entries, the worst is in front
};

}  // namespace semspace
