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
#include <semspace/vsa/detail/prototypes.hpp>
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
    for (const Bundle& prototype : prototypes)
      detail::bits::require_same_dimensions(dimensions, prototype.dimensions());
    labels_ = std::move(labels);
    prototypes_ = detail::Prototypes(std::move(prototypes));
  }

  [[nodiscard]] int dimensions() const noexcept { return dimensions_; }
  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return labels_; }
  /// In the order of `labels()`.
  [[nodiscard]] const std::vector<Bundle>& prototypes() const noexcept {
    return prototypes_.bundles();
  }

  /// Adds `weight` times `sample` to its class, which may be new. A weight of -1 forgets it again.
  template <AnyHypervector Sample, std::integral Weight = int>
  void learn(LabelView<Label> label, const Sample& sample, Weight weight = 1) {
    detail::bits::require_same_dimensions(dimensions_, sample.dimensions());
    if (const auto position = labels_.find(label))
      return prototypes_.add(*position, sample, weight);
    Bundle prototype(dimensions_);  // Filled first, because the sample may be another prototype.
    prototype.add(sample, weight);
    prototypes_.append(std::move(prototype), [&] { labels_.add(label); });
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
      if (std::ranges::any_of(prototypes(), is_sample))
        return retrain(label, Bundle(sample), options);
    }
    const Index own = labels_.position(label);
    const auto [best, second] = prototypes_.best_two(sample);
    if (second.label < 0 || (best.label == own && best.score - second.score > options.margin))
      return false;
    prototypes_.add(own, sample, options.weight);
    prototypes_.add(best.label == own ? second.label : best.label, sample, -options.weight);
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
    const auto [best, second] = prototypes_.best_two(sample);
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
    const double least_sigmas = chance(default_false_alarm);
    const auto score = [&](Index i, const auto& take) {
      prototypes_.score(std::ranges::data(samples)[i], take);
    };
    const auto rankings = detail::search_classes(labels_, std::ranges::ssize(samples),
                                                 prototypes_.cost(), n, options, score);
    return detail::matches_of(rankings, dimensions_, least_sigmas);
  }

  /// For the library's trainers.
  friend const detail::Prototypes& storage_of(const Classifier& c) { return c.prototypes_; }
  friend detail::Prototypes& storage_of(Classifier& c) { return c.prototypes_; }

 private:
  [[nodiscard]] double chance(double false_alarm) const {
    if (labels_.empty()) throw InvalidArgument("the classifier has learnt no classes");
    return chance_level(static_cast<double>(labels_.size()), false_alarm);
  }

  int dimensions_;
  LabelIndex<Label> labels_;
  detail::Prototypes prototypes_;
};

}  // namespace semspace
