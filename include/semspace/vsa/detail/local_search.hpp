#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/scan.hpp>
#include <semspace/vsa/detail/slots.hpp>

namespace semspace::detail {

/// Lowers the misfit by exchanging, dropping or adding one term at a time. Message passing takes
/// the terms to be unrelated, and can oscillate where they are not: with items that resemble each
/// other, or a long run of one symbol. This cannot, so it often finishes such a code.
class LocalSearch {
 public:
  LocalSearch(Bundle code, std::span<const Slot> slots, Filling filling,
              std::span<const Pick> start)
      : slots_(slots),
        filling_(filling),
        held_(slots.size()),
        rest_(std::move(code)),
        searches_left_(10 * std::ssize(slots) + 2000) {
    for (const auto& [slot, item] : start) hold(slot, item);
  }

  /// Picks that sum to exactly the code, if it reaches any.
  std::optional<std::vector<Pick>> run() {
    for (bool changed = true; changed;) {
      changed = false;
      for (Index s = 0; s < std::ssize(slots_) && !rest_.is_zero(); ++s)
        changed = improve(s) || changed;
    }
    if (!rest_.is_zero()) return std::nullopt;
    std::vector<Pick> picks;
    for (Index s = 0; s < std::ssize(slots_); ++s)
      for (const Index item : held_[s]) picks.push_back({s, item});
    const bool has_gap = !picks.empty() && picks.back().slot >= std::ssize(picks);
    if (filling_ == Filling::prefix && has_gap) return std::nullopt;
    return picks;
  }

 private:
  bool improve(Index s) {
    const std::vector<Index> before = held_[s];
    for (const Index item : before) {
      if (searches_left_ <= 0) break;
      std::erase(held_[s], item);
      rest_ += slots_[s].term(item);
      hold_best(s);
    }
    for (bool added = true; added;)
      added =
          searches_left_ > 0 && (filling_ == Filling::subsets || held_[s].empty()) && hold_best(s);
    return held_[s] != before;
  }

  /// A term lowers |rest|^2 if its dot product with the rest is above D / 2.
  bool hold_best(Index s) {
    --searches_left_;
    std::optional<Index> best;
    double highest = rest_.dimensions() / 2.0;
    bits::scan_one(slots_[s].read(rest_), slots_[s].candidates, [&](Index item, double product) {
      if (product <= highest || std::ranges::binary_search(held_[s], item)) return;
      best = item;
      highest = product;
    });
    if (best) hold(s, *best);
    return best.has_value();
  }

  void hold(Index s, Index item) {
    held_[s].insert(std::ranges::upper_bound(held_[s], item), item);
    rest_ -= slots_[s].term(item);
  }

  std::span<const Slot> slots_;
  Filling filling_;
  std::vector<std::vector<Index>> held_;  // Sorted.
  Bundle rest_;                           // The code, less the terms that are held.
  Index searches_left_;                   // So that a hopeless code fails quickly.
};

}  // namespace semspace::detail
