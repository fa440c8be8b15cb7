#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/decoder_budget.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/detail/posterior.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace::detail {

struct Decoding {
  std::vector<SlotItem> terms;  ///< In the order of slots, then items.
  double squared_error = 0;     ///< |code - the sum of the terms|^2, 0 for an exact answer.
};

/// Finds what fills each slot of a code y = A x, where A has a column for each possible term and
/// x is 0 or 1, by approximate message passing as used for sparse superposition codes:
///
///     t = |z|^2 / D^2                        the variance of the noise in a score
///     r = x + A'z / D                        each term's score, as if the others were removed
///     x = E[x | r, t]                        the denoiser
///     z = y - A x + z * Var[x | r] / (t D)   the residual, with Onsager's correction
///
/// The first round, from x = 0 and z = y, reads each slot alone, which is all that a lightly loaded
/// code needs. Rounding z to a quarter of its deviation and x to 1/128 costs no capacity that we
/// could measure, and makes both products popcounts and bit-plane sums.
class MessagePassing {
 public:
  MessagePassing(const Bundle& code, std::span<const Slot> slots, Filling filling,
                 DecoderBudget& budget)
      : code_(code),
        slots_(slots),
        filling_(filling),
        budget_(budget),
        threads_(threads_for(search_cost(code, slots), budget.threads())),
        posteriors_(slots.size()),
        rounded_residual_(code) {
    double candidates = 0;
    for (const Slot& slot : slots) candidates += static_cast<double>(slot.candidates.count);
    const double expected_terms = squared_norm(code) / code.dimensions();
    log_prior_ = std::log(std::min(1.0, (expected_terms + 1) / (candidates + 1)));
  }

  /// The hard decision that fits best in any round.
  Decoding run() {
    Decoding best{.terms = {}, .squared_error = squared_norm(code_)};
    for (int round = 0; best.squared_error != 0; ++round) {
      if (round > 0) update_residual();
      estimate_noise();
      denoise();
      const Decoding decision = hard_decision();
      if (decision.squared_error < best.squared_error) best = decision;
      if (has_converged(round, decision.terms)) break;
    }
    return best;
  }

 private:
  /// t = |z|^2 / D^2
  void estimate_noise() {
    const double size = code_.dimensions();
    noise_ = std::max(step_ * step_ * squared_norm(rounded_residual_) / (size * size), 1e-12);
  }

  /// x = E[x | r, t], in batches of slots between which the work can be stopped.
  void denoise() {
    constexpr Index batch_work = 20'000'000;
    const Index count = std::ssize(slots_);
    const Index work = search_cost(rounded_residual_, slots_);
    budget_.require_affordable(work);
    const Index batch = threads_ * (1 + count * batch_work / (work + 1));
    for (Index first = 0; first < count; first += batch) {
      const Index size = std::min(batch, count - first);
      budget_.spend(size, search_cost(rounded_residual_, slots_.subspan(first, size)));
      parallel_shares(size, threads_, [&](Share share) {
        std::vector<double> log_odds;
        for (Index s = first + share.begin; s < first + share.end; ++s) denoise_slot(s, log_odds);
      });
    }
    weight_by_use(posteriors_, filling_);
  }

  /// A score is 1 if its term is present and 0 if not, plus noise, so its log odds are
  /// (r - 1/2) / t.
  void denoise_slot(Index s, std::vector<double>& log_odds) {
    const Slot& slot = slots_[s];
    const double scale = step_ / code_.dimensions() / noise_;
    const double half = 0.5 / noise_;
    log_odds.resize(slot.candidates.count);
    bits::scan_one(slot.read(rounded_residual_), slot.candidates,
                   [&](Index item, double product) { log_odds[item] = product * scale - half; });
    for (const auto& [item, weight] : posteriors_[s].weights)
      log_odds[item] += weight / SlotPosterior::unit / noise_;
    if (filling_ == Filling::subsets) {
      posteriors_[s].update_for_any_items(log_odds, log_prior_);
    } else {
      posteriors_[s].update_for_one_item(log_odds);
    }
  }

  /// z = y - A x + z * Var[x | r] / (t D)
  void update_residual() {
    if (residual_.empty()) {
      components_ = code_.components();
      residual_.assign(components_.begin(), components_.end());
    }
    const Bundle estimate = sum_slots([](Bundle& sum, const Slot& slot, const SlotPosterior& x) {
      if (!x.weights.empty()) sum += slot.place(weighted_sum(slot.candidates, x.weights));
    });
    double variance = 0;
    for (const SlotPosterior& x : posteriors_) variance += x.variance;
    const double onsager = variance / (noise_ * code_.dimensions());

    std::vector<std::int64_t> values = estimate.components();
    double energy = 0;
    for (Index i = 0; i < code_.dimensions(); ++i) {
      residual_[i] = static_cast<double>(components_[i]) -
                     static_cast<double>(values[i]) / SlotPosterior::unit + onsager * residual_[i];
      energy += residual_[i] * residual_[i];
    }
    step_ = std::max(std::sqrt(energy / code_.dimensions()) / 4, 1e-6);
    std::ranges::transform(residual_, values.begin(),
                           [&](double value) { return std::llround(value / step_); });
    rounded_residual_ = Bundle(values);
  }

  [[nodiscard]] Decoding hard_decision() const {
    Decoding decision;
    for (Index s = 0; s < std::ssize(slots_); ++s)
      for (const Index item : posteriors_[s].most_likely) decision.terms.push_back({s, item});
    const Bundle encoded = sum_slots([](Bundle& sum, const Slot& slot, const SlotPosterior& x) {
      for (const Index item : x.most_likely) sum += slot.term(item);
    });
    decision.squared_error = squared_norm(code_ - encoded);
    return decision;
  }

  /// A gain is a fall of 1% in the noise. Near capacity it can take a dozen rounds to come.
  bool has_converged(int round, const std::vector<SlotItem>& decision) {
    constexpr int max_rounds = 300;
    constexpr int max_rounds_without_gain = 15;
    constexpr int max_rounds_without_change = 3;
    if (noise_ < 0.99 * least_noise_) {
      least_noise_ = noise_;
      last_gain_ = last_change_ = round;
      spent_at_last_gain_ = budget_.spent();
    }
    if (decision.empty() || decision != last_decision_) last_change_ = round;
    last_decision_ = decision;
    return round + 1 >= std::min(max_rounds, last_gain_ + max_rounds_without_gain) ||
           round >= last_change_ + max_rounds_without_change ||
           budget_.has_stalled(spent_at_last_gain_, search_cost(rounded_residual_, slots_));
  }

  /// Sums what `add_terms` adds for each slot. It is in integers, so threads cannot change it.
  template <std::invocable<Bundle&, const Slot&, const SlotPosterior&> AddTerms>
  [[nodiscard]] Bundle sum_slots(const AddTerms& add_terms) const {
    std::vector<Bundle> sums(threads_, empty_code(code_.dimensions()));
    parallel_shares(std::ssize(slots_), threads_, [&](Share share) {
      Bundle sum(code_.dimensions());
      for (Index s = share.begin; s < share.end; ++s) add_terms(sum, slots_[s], posteriors_[s]);
      sums[share.part] = std::move(sum);
    });
    return bundle(sums, {.threads = 1});
  }

  const Bundle& code_;
  std::span<const Slot> slots_;
  Filling filling_;
  DecoderBudget& budget_;
  int threads_;
  double log_prior_ = 0;  // That any one of the possible terms is present.

  std::vector<std::int64_t> components_;   // y
  std::vector<SlotPosterior> posteriors_;  // x
  std::vector<double> residual_;           // z
  Bundle rounded_residual_;                // z / step_
  double step_ = 1;
  double noise_ = 0;  // t

  double least_noise_ = std::numeric_limits<double>::infinity();
  int last_gain_ = 0;
  int last_change_ = 0;
  Index spent_at_last_gain_ = 0;
  std::vector<SlotItem> last_decision_;
};

}  // namespace semspace::detail
