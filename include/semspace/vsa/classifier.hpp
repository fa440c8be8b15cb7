#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/match.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace {

/// When `Classifier::classify` declines to answer.
struct RejectionOptions {
  /// The chance that a random sample gets a class.
  double false_alarm = default_false_alarm;
  /// The least cosine with the best class.
  double min_score = 0;
  /// The least lead of that cosine over the next class's.
  double min_margin = 0;
};

struct RetrainOptions {
  /// A sample is corrected unless its class leads every other by this much cosine.
  double margin = 0;
  /// How many samples a correction counts for. Large classes move faster with more than 1.
  int weight = 1;
};

/// Keeps one bundle for each class, the sum of its samples, and classifies by cosine.
///
/// Learning is online and exact, so the order of `learn` calls does not matter. Classifying costs
/// one dot product a class. Const calls are safe from many threads.
template <LabelType Label = std::string>
class Classifier {
 public:
  explicit Classifier(int dimensions) : dimensions_(detail::bits::checked_dimensions(dimensions)) {}

  /// From its parts. Throws `InvalidArgument` unless each label has a bundle of these dimensions.
  Classifier(int dimensions, LabelIndex<Label> labels, std::vector<Bundle> prototypes)
      : Classifier(dimensions) {
    detail::require_count("prototypes", std::ssize(prototypes), labels.size());
    for (const Bundle& prototype : prototypes) {
      detail::bits::require_same_dimensions(dimensions, prototype.dimensions());
      squared_norms_.push_back(squared_norm(prototype));
    }
    labels_ = std::move(labels);
    prototypes_ = std::move(prototypes);
  }

  [[nodiscard]] int dimensions() const noexcept { return dimensions_; }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  /// In the order of `labels()`.
  [[nodiscard]] const std::vector<Bundle>& prototypes() const noexcept { return prototypes_; }

  /// Adds `weight` times `sample` to its class, which may be new. A weight of -1 forgets it again.
  template <AnyHypervector Sample, std::integral Weight = int>
  void learn(LabelView<Label> label, const Sample& sample, Weight weight = 1) {
    detail::bits::require_same_dimensions(dimensions_, sample.dimensions());
    if (const auto position = labels_.find(label)) return add_to(*position, sample, weight);
    Bundle prototype(dimensions_);  // Filled first, because the sample may be another prototype.
    add_class(label, std::move(prototype.add(sample, weight)));
  }

  /// The perceptron's step, for a sample that may have been learnt already: if another class is
  /// within the margin of its own, adds it to its own and takes it from the nearest other.
  /// Returns whether it did. Present the classes mixed, not one after another.
  template <AnyHypervector Sample>
  bool retrain(LabelView<Label> label, const Sample& sample, const RetrainOptions& options = {}) {
    detail::require_at_least("margin", options.margin, 0);
    detail::require_at_least("weight", options.weight, 1);
    detail::bits::require_same_dimensions(dimensions_, sample.dimensions());
    if (!labels_.contains(label)) {
      learn(label, sample, options.weight);
      return true;
    }
    if constexpr (std::same_as<Sample, Bundle>) {
      const auto is_sample = [&](const Bundle& prototype) { return &prototype == &sample; };
      if (std::ranges::any_of(prototypes_, is_sample))
        return retrain(label, Bundle(sample), options);
    }
    const Index own = labels_.position(label);
    const auto [best, second] = best_two(sample);
    if (second.label < 0 || (best.label == own && best.score - second.score > options.margin))
      return false;
    add_to(own, sample, options.weight);
    add_to(best.label == own ? second.label : best.label, sample, -options.weight);
    return true;
  }

  /// The class with the highest cosine, or nothing if the options reject it. It allocates only if
  /// copying the label does. Throws `InvalidArgument` if nothing has been learnt.
  template <AnyHypervector Sample>
  [[nodiscard]] std::optional<Match<Label>> classify(const Sample& sample,
                                                     const RejectionOptions& options = {}) const {
    const auto found = classify_position(sample, options);
    if (!found) return std::nullopt;
    return detail::match_of(labels_[found->label], found->score, dimensions_,
                            chance(options.false_alarm));
  }

  /// As `classify`, with the class as a position in `labels()`. It never allocates.
  template <AnyHypervector Sample>
  [[nodiscard]] std::optional<Scored<Index>> classify_position(
      const Sample& sample, const RejectionOptions& options = {}) const {
    detail::require_at_least("min_score", options.min_score, 0);
    detail::require_at_least("min_margin", options.min_margin, 0);
    const double least_sigmas = chance(options.false_alarm);
    const auto [best, second] = best_two(sample);
    const bool accepted = best.score * std::sqrt(dimensions_) > least_sigmas &&
                          best.score >= options.min_score &&
                          best.score - second.score >= options.min_margin;
    return accepted ? std::optional(best) : std::nullopt;
  }

  /// The n classes with the highest cosines, best first, with none rejected.
  template <AnyHypervector Sample>
  [[nodiscard]] std::vector<Match<Label>> nearest(const Sample& sample, Index n = 10,
                                                  const SearchOptions<Label>& options = {}) const {
    return std::move(nearest_each(std::span(&sample, 1), n, options).front());
  }

  /// `nearest` for each sample.
  template <HypervectorBatch Samples>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> nearest_each(
      const Samples& samples, Index n = 10, const SearchOptions<Label>& options = {}) const {
    const auto sample_at = [&](Index i) -> const auto& { return std::ranges::data(samples)[i]; };
    return search_classes(*this, std::ranges::ssize(samples), sample_at, n, options);
  }

  /// For the library: `nearest_each` of samples that are made as the threads need them.
  template <std::invocable<Index> SampleAt>
  friend std::vector<std::vector<Match<Label>>> search_classes(
      const Classifier& classifier, Index samples, const SampleAt& sample_at, Index n,
      const SearchOptions<Label>& options) {
    return classifier.search(samples, sample_at, n, options);
  }

 private:
  template <std::invocable<Index> SampleAt>
  [[nodiscard]] std::vector<std::vector<Match<Label>>> search(
      Index samples, const SampleAt& sample_at, Index n,
      const SearchOptions<Label>& options) const {
    const double least_sigmas = chance(default_false_alarm);
    const detail::SearchTask task{
        .queries = samples,
        .cost = detail::bits::scan_cost(prototypes_.front(), labels_.size()),
        .row_grain = labels_.size()};
    const auto scan = [&](Index first, detail::Share /*every class*/,
                          std::span<detail::Collector> best) {
      for (Index i = 0; i < std::ssize(best); ++i)
        score_classes(sample_at(first + i),
                      [&](Index c, double score) { best[i].offer(c, score); });
    };
    return detail::matches_of(detail::search_each(labels_, task, n, options, scan), dimensions_,
                              least_sigmas);
  }

  void add_class(LabelView<Label> label, Bundle prototype) {
    // The label comes last, so that a failure leaves none without a prototype.
    prototypes_.resize(labels_.size() + 1, detail::empty_code(dimensions_));
    squared_norms_.resize(labels_.size() + 1);
    squared_norms_.back() = squared_norm(prototype);
    prototypes_.back() = std::move(prototype);
    labels_.add(label);
  }

  template <AnyHypervector Sample, std::invocable<Index, double> Take>
  void score_classes(const Sample& sample, const Take& take) const {
    detail::bits::require_same_dimensions(dimensions_, sample.dimensions());
    const auto probe = detail::bits::probe_of(sample);
    const double sample_norm = squared_norm(sample);
    for (Index c = 0; c < labels_.size(); ++c) {
      const double product = probe.dot(storage_of(prototypes_[c]).rows());
      take(c, detail::cosine_from(product, sample_norm, squared_norms_[c]));
    }
  }

  template <AnyHypervector Sample, std::integral Weight>
  void add_to(Index position, const Sample& sample, Weight weight) {
    squared_norms_[position] = squared_norm(prototypes_[position].add(sample, weight));
  }

  /// With only one class, the second is at position -1.
  template <AnyHypervector Sample>
  [[nodiscard]] std::pair<Scored<Index>, Scored<Index>> best_two(const Sample& sample) const {
    Scored<Index> best{-1, -2};
    Scored<Index> second = best;
    score_classes(sample, [&](Index position, double score) {
      if (score > second.score) second = {position, score};
      if (second.score > best.score) std::swap(best, second);
    });
    return {best, second};
  }

  [[nodiscard]] double chance(double false_alarm) const {
    if (labels_.empty()) throw InvalidArgument("the classifier has learnt no classes");
    return chance_level(static_cast<double>(labels_.size()), false_alarm);
  }

  int dimensions_;
  LabelIndex<Label> labels_;
  std::vector<Bundle> prototypes_;
  std::vector<double> squared_norms_;
};

}  // namespace semspace
