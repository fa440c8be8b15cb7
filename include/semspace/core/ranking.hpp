#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/preview.hpp>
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

/// Every entry, a line each.
template <LabelType Label>
std::ostream& operator<<(std::ostream& out, const Ranking<Label>& ranking) {
  std::vector<std::vector<std::string>> lines;
  lines.reserve(ranking.size());
  for (const auto& [label, score] : ranking) {
    lines.push_back({detail::preview_label(label), detail::preview_number(score)});
  }
  detail::print_table(out, lines);
  return out;
}

namespace detail {

/// The higher score first, and of equal scores the earlier position.
inline constexpr auto ranks_before = []<std::integral Position>(const Scored<Position>& a,
                                                                const Scored<Position>& b) {
  return a.score > b.score || (a.score == b.score && a.label < b.label);
};

}  // namespace detail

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
    std::sort(kept_.begin(), kept_.end(), detail::ranks_before);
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
    if (std::ssize(kept_) < n_) {
      if (kept_.empty()) kept_.reserve(static_cast<std::size_t>(std::min<Index>(n_, 1024)));
      kept_.push_back(entry);
      if (std::ssize(kept_) < n_) return;
      std::make_heap(kept_.begin(), kept_.end(), ranks_before);
    } else {
      if (n_ == 0 || !ranks_before(entry, kept_.front())) return;
      std::pop_heap(kept_.begin(), kept_.end(), ranks_before);
      kept_.back() = entry;
      std::push_heap(kept_.begin(), kept_.end(), ranks_before);
    }
    threshold_ = kept_.front().score;
  }

  Index n_;
  double threshold_;
  Ranking<Index> kept_;  // once it holds n entries, a heap with the worst in front
};

}  // namespace semspace
