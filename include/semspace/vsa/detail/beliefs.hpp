#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <semspace/core/ranking.hpp>
#include <semspace/vsa/detail/slots.hpp>

// The Bayesian half of the decoder: from the log odds that noise alone would not give each term's
// score, to the probability that the term is in the code.
namespace semspace::detail {

inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// What the decoder thinks that one slot holds.
class Belief {
 public:
  static constexpr double unit = 128;  ///< The weight of a certainty.

  std::vector<WeightedItem> weights;  ///< Probabilities in `unit`s, where they round above 0.
  std::vector<Index> picks;           ///< The best guess.
  double variance = 0;                ///< Summed over the items.
  double log_evidence = 0;            ///< For holding an item, against being empty.

  /// Supposes that the slot holds exactly one item.
  void choose_one(std::span<double> log_odds) {
    const auto best = std::ranges::max_element(log_odds);
    const double top = *best;
    picks.assign(1, best - log_odds.begin());
    double total = 0;
    for (double& odds : log_odds)
      total += odds = odds > top - negligible ? std::exp(odds - top) : 0;
    log_evidence = top + std::log(total / static_cast<double>(log_odds.size()));
    restart();
    for (Index item = 0; item < std::ssize(log_odds); ++item) note(item, log_odds[item] / total);
  }

  /// Takes each item on its own, with prior log odds `prior`.
  void choose_any(std::span<const double> log_odds, double prior) {
    picks.clear();
    restart();
    for (Index item = 0; item < std::ssize(log_odds); ++item) {
      const double posterior = log_odds[item] + prior;
      if (posterior > 0) picks.push_back(item);
      if (posterior > -negligible) note(item, logistic(posterior));
    }
  }

  /// Completes either, given the probability that the slot is in use.
  void weigh(double in_use) {
    if (in_use < 0.5) picks.clear();
    variance = in_use * (sum_ - in_use * sum_of_squares_);
    weights.clear();
    for (const auto& [item, probability] : likely_) {
      const auto weight = static_cast<unsigned>(std::lround(unit * in_use * probability));
      if (weight != 0) weights.push_back({item, weight});
    }
  }

 private:
  static constexpr double negligible = 20;

  void restart() {
    likely_.clear();
    sum_ = sum_of_squares_ = 0;
  }

  void note(Index item, double probability) {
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
inline void weigh_prefix(std::span<Belief> beliefs) {
  std::vector<double> lengths(beliefs.size() + 1);
  for (Index s = 0; s < std::ssize(beliefs); ++s)
    lengths[s + 1] = lengths[s] + beliefs[s].log_evidence;
  const double top = std::ranges::max(lengths);
  double total = 0;
  for (double& length : lengths) total += length = std::exp(length - top);
  double longer = 0;
  for (Index s = std::ssize(beliefs); s > 0; --s) {
    longer += lengths[s];
    beliefs[s - 1].weigh(longer / total);
  }
}

inline void weigh_slots(std::span<Belief> beliefs, Filling filling) {
  if (filling == Filling::prefix) return weigh_prefix(beliefs);
  for (Belief& belief : beliefs)
    belief.weigh(filling == Filling::optional ? logistic(belief.log_evidence) : 1);
}

}  // namespace semspace::detail
