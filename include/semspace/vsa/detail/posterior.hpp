#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/vsa/detail/slots.hpp>

// The denoiser of message passing: from the log odds that noise alone would not give each term's
// score, to the probability that the term is in the code.
namespace semspace::detail {

inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// The posterior distribution of what one slot holds.
class SlotPosterior {
 public:
  static constexpr double unit = 128;  ///< The weight of a certainty.

  std::vector<WeightedItem> weights;  ///< Probabilities in `unit`s, where they round above 0.
  std::vector<Index> most_likely;     ///< The hard decision.
  double variance = 0;                ///< Summed over the items.
  double log_evidence = 0;            ///< For holding an item, against being empty.

  /// Supposes that the slot holds exactly one item.
  void update_for_one_item(std::span<double> log_odds) {
    const auto best = std::ranges::max_element(log_odds);
    const double top = *best;
    most_likely.assign(1, best - log_odds.begin());
    double total = 0;
    for (double& odds : log_odds)
      total += odds = odds > top - negligible ? std::exp(odds - top) : 0;
    log_evidence = top + std::log(total / static_cast<double>(log_odds.size()));
    clear();
    for (Index item = 0; item < std::ssize(log_odds); ++item) add(item, log_odds[item] / total);
  }

  /// Takes each item on its own, with prior log odds `prior`.
  void update_for_any_items(std::span<const double> log_odds, double prior) {
    most_likely.clear();
    clear();
    for (Index item = 0; item < std::ssize(log_odds); ++item) {
      const double log_posterior = log_odds[item] + prior;
      if (log_posterior > 0) most_likely.push_back(item);
      if (log_posterior > -negligible) add(item, logistic(log_posterior));
    }
  }

  /// Completes either, given the probability that the slot is in use.
  void weight_by(double in_use) {
    if (in_use < 0.5) most_likely.clear();
    variance = in_use * (sum_ - in_use * sum_of_squares_);
    weights.clear();
    for (const auto& [item, probability] : likely_) {
      const auto weight = static_cast<unsigned>(std::lround(unit * in_use * probability));
      if (weight != 0) weights.push_back({item, weight});
    }
  }

 private:
  static constexpr double negligible = 20;

  void clear() {
    likely_.clear();
    sum_ = sum_of_squares_ = 0;
  }

  void add(Index item, double probability) {
    sum_ += probability;
    sum_of_squares_ += probability * probability;
    if (probability * unit >= 0.5) likely_.push_back({item, probability});
  }

  Ranking<Index> likely_;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

/// With every length equally likely beforehand, P(length) is proportional to the product of the
/// evidence of that many slots, and a slot is in use if the length is beyond it.
inline void weight_by_length(std::span<SlotPosterior> posteriors) {
  std::vector<double> lengths(posteriors.size() + 1);
  for (Index s = 0; s < std::ssize(posteriors); ++s)
    lengths[s + 1] = lengths[s] + posteriors[s].log_evidence;
  const double top = std::ranges::max(lengths);
  double total = 0;
  for (double& length : lengths) total += length = std::exp(length - top);
  double longer = 0;
  for (Index s = std::ssize(posteriors); s > 0; --s) {
    longer += lengths[s];
    posteriors[s - 1].weight_by(longer / total);
  }
}

inline void weight_by_use(std::span<SlotPosterior> posteriors, Filling filling) {
  if (filling == Filling::prefix) return weight_by_length(posteriors);
  for (SlotPosterior& posterior : posteriors)
    posterior.weight_by(filling == Filling::optional ? logistic(posterior.log_evidence) : 1);
}

}  // namespace semspace::detail
