#pragma once

#include <algorithm>
#include <cstddef>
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
    for (const auto& [position, score] : other.kept_) offer(position, score);
  }

  /// Positions with their scores, best first.
  [[nodiscard]] Ranking<Index> ranked() && {
    detail::sort_scores(std::span(kept_));
    return std::move(kept_);
  }

  /// Labels with their scores, best first.
  template <LabelType Label>
  [[nodiscard]] Ranking<Label> ranked(const LabelIndex<Label>& labels) && {
    Ranking<Label> result;
    result.reserve(kept_.size());
    for (const auto& [position, score] : std::move(*this).ranked()) {
      result.push_back({labels[position], score});
    }
    return result;
  }

 private:
  // Out of line, to keep the scans that call `offer` small.
  [[gnu::noinline]] void insert(Scored<Index> entry) {
    using detail::ranks_before;
    if (kept_.empty()) kept_.reserve(static_cast<std::size_t>(std::min<Index>(n_, 1024)));
    if (n_ <= few) return insert_in_order(entry);
    if (std::ssize(kept_) < n_) {
      kept_.push_back(entry);
      if (std::ssize(kept_) < n_) return;
      std::ranges::make_heap(kept_, ranks_before);
    } else {
      if (!ranks_before(entry, kept_.front())) return;
      std::ranges::pop_heap(kept_, ranks_before);
      kept_.back() = entry;
      std::ranges::push_heap(kept_, ranks_before);
    }
    threshold_ = kept_.front().score;
  }

  void insert_in_order(Scored<Index> entry) {
    using detail::ranks_before;
    if (std::ssize(kept_) < n_) {
      kept_.emplace_back();
    } else if (n_ == 0 || !ranks_before(entry, kept_.back())) {
      return;
    }
    auto place = kept_.end() - 1;
    for (; place != kept_.begin() && ranks_before(entry, place[-1]); --place) *place = place[-1];
    *place = entry;
    if (std::ssize(kept_) == n_) threshold_ = kept_.back().score;
  }

  static constexpr Index few = 32;  // so many are kept in order, which is faster than a heap

  Index n_;
  double threshold_;
  Ranking<Index> kept_;  // once it holds n entries, and more than `few`, the worst is in front
};

}  // namespace semspace
