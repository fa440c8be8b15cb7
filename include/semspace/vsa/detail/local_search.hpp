#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/decoder_budget.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace::detail {

/// Lowers the squared error by exchanging, dropping or adding one term at a time. Message passing
/// takes the terms to be unrelated, and can oscillate where they are not: with items that resemble
/// each other, or a long run of one symbol. This cannot, so it often finishes such a code.
class LocalSearch {
 public:
  LocalSearch(Bundle code, std::span<const Slot> slots, Filling filling,
              std::span<const SlotItem> start, DecoderBudget& budget)
      : slots_(slots),
        filling_(filling),
        budget_(budget),
        chosen_(slots.size()),
        residual_(std::move(code)),
        searches_left_(10 * std::ssize(slots) + 2000),
        sweep_cost_(search_cost(residual_, slots)),
        spent_at_last_gain_(budget.spent()) {
    for (const auto& [slot, item] : start) add(slot, item);
    error_at_last_gain_ = squared_norm(residual_);
  }

  /// Terms that sum to exactly the code, if it reaches any.
  std::optional<std::vector<SlotItem>> run() {
    for (bool changed = true; changed;) {
      changed = false;
      for (Index s = 0; s < std::ssize(slots_) && !residual_.is_zero(); ++s)
        changed = improve(s) || changed;
    }
    if (!residual_.is_zero()) return std::nullopt;
    std::vector<SlotItem> terms;
    for (Index s = 0; s < std::ssize(slots_); ++s)
      for (const Index item : chosen_[s]) terms.push_back({s, item});
    const bool has_gap = !terms.empty() && terms.back().slot >= std::ssize(terms);
    if (filling_ == Filling::prefix && has_gap) return std::nullopt;
    return terms;
  }

 private:
  bool improve(Index s) {
    const std::vector<Index> before = chosen_[s];
    for (const Index item : before) {
      if (!may_search()) break;
      std::erase(chosen_[s], item);
      residual_ += slots_[s].term(item);
      add_best(s);
    }
    for (bool added = true; added;)
      added = may_search() && (filling_ == Filling::subsets || chosen_[s].empty()) && add_best(s);
    return chosen_[s] != before;
  }

  /// On a large memory it goes on only while the error keeps halving.
  bool may_search() {
    if (searches_left_ > 0 && budget_.has_stalled(spent_at_last_gain_, sweep_cost_)) {
      const double error = squared_norm(residual_);
      if (2 * error > std::exchange(error_at_last_gain_, error)) searches_left_ = 0;
      spent_at_last_gain_ = budget_.spent();
    }
    return searches_left_ > 0;
  }

  /// A term lowers |residual|^2 if its dot product with the residual is above D / 2.
  bool add_best(Index s) {
    --searches_left_;
    budget_.spend(1, search_cost(residual_, slots_.subspan(s, 1)));
    std::optional<Index> best;
    double highest = residual_.dimensions() / 2.0;
    bits::scan_one(slots_[s].read(residual_), slots_[s].candidates,
                   [&](Index item, double product) {
                     if (product <= highest || std::ranges::binary_search(chosen_[s], item)) return;
                     best = item;
                     highest = product;
                   });
    if (best) add(s, *best);
    return best.has_value();
  }

  void add(Index s, Index item) {
    chosen_[s].insert(std::ranges::upper_bound(chosen_[s], item), item);
    residual_ -= slots_[s].term(item);
  }

  std::span<const Slot> slots_;
  Filling filling_;
  DecoderBudget& budget_;
  std::vector<std::vector<Index>> chosen_;  // Sorted.
  Bundle residual_;                         // The code, less the terms that are chosen.
  Index searches_left_;                     // So that a hopeless code fails quickly.
  Index sweep_cost_;
  Index spent_at_last_gain_;
  double error_at_last_gain_ = 0;
};

}  // namespace semspace::detail
