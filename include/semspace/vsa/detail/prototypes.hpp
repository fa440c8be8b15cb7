#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace::detail {

/// A bundle for each class, by position, with its squared norm.
class Prototypes {
 public:
  Prototypes() = default;
  explicit Prototypes(std::vector<Bundle> bundles) : bundles_(std::move(bundles)) {
    squared_norms_.reserve(bundles_.size());
    for (const Bundle& bundle : bundles_) squared_norms_.push_back(semspace::squared_norm(bundle));
  }

  [[nodiscard]] Index size() const noexcept { return std::ssize(bundles_); }
  [[nodiscard]] const std::vector<Bundle>& bundles() const noexcept { return bundles_; }
  [[nodiscard]] double squared_norm(Index c) const { return squared_norms_[c]; }

  /// Calls `add_label`, and appends the prototype only if that does not throw.
  template <std::invocable AddLabel>
  void append(Bundle prototype, const AddLabel& add_label) {
    const double norm = semspace::squared_norm(prototype);
    if (bundles_.size() >= std::min(bundles_.capacity(), squared_norms_.capacity())) {
      bundles_.reserve(2 * bundles_.size() + 1);
      squared_norms_.reserve(bundles_.capacity());
    }
    add_label();
    bundles_.push_back(std::move(prototype));
    squared_norms_.push_back(norm);
  }

  /// |p + w x|^2 = |p|^2 + 2 w p.x + w^2 |x|^2 is quicker than a new norm, where it is exact.
  template <AnyHypervector Sample, std::integral Weight>
  void add(Index c, const Sample& sample, Weight weight) {
    add(c, sample, weight, dot(sample, bundles_[c]));
  }

  /// For a caller that has p.x already.
  template <AnyHypervector Sample, std::integral Weight>
  void add(Index c, const Sample& sample, Weight weight, double product) {
    const auto w = static_cast<double>(weight);
    const double squares = squared_norms_[c] + w * w * semspace::squared_norm(sample);
    bundles_[c].add(sample, weight);
    squared_norms_[c] =
        squares < 0x1p52 ? squares + 2 * w * product : semspace::squared_norm(bundles_[c]);
  }

  /// Calls `take(class, cosine)` for each class.
  template <AnyHypervector Sample, std::invocable<Index, double> Take>
  void score(const Sample& sample, const Take& take) const {
    if (bundles_.empty()) return;
    bits::require_same_dimensions(bundles_.front().dimensions(), sample.dimensions());
    const auto probe = bits::probe_of(sample);
    const double sample_norm = semspace::squared_norm(sample);
    for (Index c = 0; c < size(); ++c)
      take(c,
           cosine_from(probe.dot(storage_of(bundles_[c]).rows()), sample_norm, squared_norms_[c]));
  }

  /// With only one class, the second is at position -1.
  template <AnyHypervector Sample>
  [[nodiscard]] std::pair<Scored<Index>, Scored<Index>> best_two(const Sample& sample) const {
    Scored<Index> best{-1, -2};
    Scored<Index> second = best;
    score(sample, [&](Index c, double cosine) {
      if (cosine > second.score) second = {c, cosine};
      if (second.score > best.score) std::swap(best, second);
    });
    return {best, second};
  }

  /// About how many nanoseconds scoring a hypervector takes. There must be a class.
  [[nodiscard]] Index cost() const { return bits::scan_cost(bundles_.front(), size()); }

 private:
  std::vector<Bundle> bundles_;
  std::vector<double> squared_norms_;
};

/// The n best classes for each of so many samples. `score(i, take)` calls `take(class, score)` for
/// each class, at about `cost` nanoseconds a sample, and may run on any thread.
template <LabelType Label, class Score>
std::vector<Ranking<Label>> search_classes(const LabelIndex<Label>& classes, Index samples,
                                           Index cost, Index n, const SearchOptions<Label>& options,
                                           const Score& score) {
  const auto scan = [&](Index first, Share /*every class*/, std::span<Collector> best) {
    for (Index i = 0; i < std::ssize(best); ++i)
      score(first + i, [&](Index c, double value) { best[i].offer(c, value); });
  };
  return search_each(classes, {.queries = samples, .cost = cost, .row_grain = classes.size()}, n,
                     options, scan);
}

}  // namespace semspace::detail
