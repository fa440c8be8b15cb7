#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/beliefs.hpp>
#include <semspace/vsa/detail/scan.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace::detail {

struct Decoding {
  std::vector<Pick> picks;  ///< In the order of slots, then items.
  double misfit = 0;        ///< |code - the sum of the picks|^2, which is 0 for an exact answer.
};

/// Finds what fills each slot of a code y = A x, where A has a column for each possible term and
/// x is 0 or 1, by approximate message passing as used for sparse superposition codes:
///
///     r = x + A'z / D                        each term's score, as if the others were removed
///     x = E[x | r], with noise t = |z|^2 / D^2
///     z = y - A x + z * Var[x | r] / (t D)   the last term is Onsager's correction
///
/// The first round reads each slot alone, which is all that a lightly loaded code needs. Rounding
/// z to a quarter of its deviation and x to 1/128 costs no capacity that we could measure, and
/// makes both products popcounts and bit-plane sums, so the items are never unpacked.
class MessagePassing {
 public:
  MessagePassing(const Bundle& code, std::span<const Slot> slots, Filling filling, int threads)
      : code_(code), slots_(slots), filling_(filling), beliefs_(slots.size()), probe_(code) {
    Index terms = 0;
    for (const Slot& slot : slots) terms += slot.candidates.count;
    threads_ = threads_for(bits::scan_cost(code, terms + 16 * std::ssize(slots)), threads);
    const double expected = squared_norm(code) / code.dimensions();
    log_density_ = std::log(std::min(1.0, (expected + 1) / static_cast<double>(terms + 1)));
  }

  /// The picks that fit best in any round.
  Decoding run() {
    constexpr int max_rounds = 300;
    constexpr int patience = 15;  // Rounds in which the noise may fail to fall by 1%.
    constexpr int settled = 3;    // Or only so many, if the picks stay the same too.
    Decoding best{.picks = {}, .misfit = squared_norm(code_)};
    std::vector<Pick> last_picks;
    double least_noise = std::numeric_limits<double>::infinity();
    for (int round = 0, last_gain = 0, last_change = 0;
         best.misfit != 0 && round < std::min(max_rounds, last_gain + patience); ++round) {
      if (round > 0) update_residual();
      const double size = code_.dimensions();
      noise_ = std::max(step_ * step_ * squared_norm(probe_) / (size * size), 1e-12);
      if (noise_ < 0.99 * least_noise) {
        least_noise = noise_;
        last_gain = round;
      }
      update_beliefs();
      Decoding decision = decide();
      if (decision.picks.empty() || decision.picks != last_picks) last_change = round;
      last_picks = decision.picks;
      if (decision.misfit < best.misfit) best = std::move(decision);
      if (round >= std::max(last_gain, last_change) + settled) break;
    }
    return best;
  }

 private:
  void update_beliefs() {
    parallel_shares(std::ssize(slots_), threads_, [&](Share share) {
      std::vector<double> log_odds;
      for (Index s = share.begin; s < share.end; ++s) {
        // A term's score is 1 if it is present and 0 if not, plus noise.
        log_odds.resize(slots_[s].candidates.count);
        const double scale = step_ / code_.dimensions() / noise_;
        const double midway = 0.5 / noise_;
        bits::scan_one(
            slots_[s].read(probe_), slots_[s].candidates,
            [&](Index item, double product) { log_odds[item] = product * scale - midway; });
        for (const auto& [item, weight] : beliefs_[s].weights)
          log_odds[item] += weight / Belief::unit / noise_;
        if (filling_ == Filling::subsets) {
          beliefs_[s].choose_any(log_odds, log_density_);
        } else {
          beliefs_[s].choose_one(log_odds);
        }
      }
    });
    weigh_slots(beliefs_, filling_);
  }

  /// Sums what `add_terms` adds for each slot. It is in integers, so threads cannot change it.
  template <class AddTerms>
  [[nodiscard]] Bundle sum_slots(const AddTerms& add_terms) const {
    std::vector<Bundle> sums(threads_, empty_code(code_.dimensions()));
    parallel_shares(std::ssize(slots_), threads_, [&](Share share) {
      Bundle sum(code_.dimensions());
      for (Index s = share.begin; s < share.end; ++s) add_terms(sum, slots_[s], beliefs_[s]);
      sums[share.part] = std::move(sum);
    });
    return bundle(sums, {.threads = 1});
  }

  [[nodiscard]] Decoding decide() const {
    Decoding decision;
    for (Index s = 0; s < std::ssize(slots_); ++s)
      for (const Index item : beliefs_[s].picks) decision.picks.push_back({s, item});
    const Bundle encoded = sum_slots([](Bundle& sum, const Slot& slot, const Belief& belief) {
      for (const Index item : belief.picks) sum += slot.term(item);
    });
    decision.misfit = squared_norm(code_ - encoded);
    return decision;
  }

  void update_residual() {
    if (residual_.empty()) {
      target_ = code_.components();
      residual_.assign(target_.begin(), target_.end());
    }
    const Bundle estimate = sum_slots([](Bundle& sum, const Slot& slot, const Belief& belief) {
      if (!belief.weights.empty()) sum += slot.place(weighted_sum(slot.candidates, belief.weights));
    });
    double variance = 0;
    for (const Belief& belief : beliefs_) variance += belief.variance;
    const double onsager = variance / (noise_ * code_.dimensions());

    std::vector<std::int64_t> values = estimate.components();
    double energy = 0;
    for (Index i = 0; i < code_.dimensions(); ++i) {
      residual_[i] = static_cast<double>(target_[i]) -
                     static_cast<double>(values[i]) / Belief::unit + onsager * residual_[i];
      energy += residual_[i] * residual_[i];
    }
    step_ = std::max(std::sqrt(energy / code_.dimensions()) / 4, 1e-6);
    std::ranges::transform(residual_, values.begin(),
                           [&](double value) { return std::llround(value / step_); });
    probe_ = Bundle(values);
  }

  const Bundle& code_;
  std::span<const Slot> slots_;
  Filling filling_;
  int threads_ = 1;
  double log_density_ = 0;  // Of the terms that are present, among all that could be.
  std::vector<Belief> beliefs_;
  std::vector<std::int64_t> target_;  // y
  std::vector<double> residual_;      // z
  Bundle probe_;                      // z / step_, rounded
  double step_ = 1;
  double noise_ = 0;  // t
};

}  // namespace semspace::detail
