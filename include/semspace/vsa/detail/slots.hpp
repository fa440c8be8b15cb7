#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/accumulator.hpp>
#include <semspace/vsa/detail/dot_products.hpp>
#include <semspace/vsa/hypervector.hpp>
#include <semspace/vsa/permutation.hpp>

// Sequences, records, sets, trees and graphs are all sums of terms key * rotate(item, shift).
// They differ in their slots, the pairs of key and shift, and in how slots may be filled.
namespace semspace::detail {

struct Slot {
  bits::Rows candidates;
  Index shift = 0;
  std::optional<Hypervector> key = std::nullopt;

  template <AnyHypervector Vector>
  [[nodiscard]] Vector place(const Vector& content) const {
    Vector term = rotate(content, shift);
    if (key) term *= *key;
    return term;
  }

  /// The inverse of `place`: what this slot holds, plus the other slots as noise.
  template <AnyHypervector Vector>
  [[nodiscard]] Vector read(const Vector& code) const {
    return key ? rotate(code * *key, -shift) : rotate(code, -shift);
  }

  [[nodiscard]] Hypervector term(Index item) const {
    return place(hypervector_at(candidates, item));
  }
};

/// The cost of searching `slots` slots, with `candidates` in all. Reading a slot costs a few items.
inline Index search_cost(const Bundle& code, Index slots, Index candidates) {
  return bits::scan_cost(code, candidates + 16 * slots);
}

inline Index search_cost(const Bundle& code, std::span<const Slot> slots) {
  Index candidates = 0;
  for (const Slot& slot : slots) candidates += slot.candidates.count;
  return search_cost(code, std::ssize(slots), candidates);
}

enum class Filling : std::uint8_t {
  prefix,    ///< One item in each of the first slots, and none in the rest.
  optional,  ///< One item or none in each slot.
  subsets,   ///< Any of the items in each slot, each at most once.
};

/// One term of a code.
struct SlotItem {
  Index slot;
  Index item;

  friend bool operator==(const SlotItem&, const SlotItem&) = default;
};

struct WeightedItem {
  Index item;
  unsigned weight;
};

/// The sum of weight * item, by one count for each binary digit of the weights.
inline Bundle weighted_sum(bits::Rows items, std::span<const WeightedItem> terms) {
  unsigned digits = 0;
  for (const WeightedItem& term : terms) digits |= term.weight;
  bits::RowBuffer planes(items.dimensions, 0);
  planes.reserve(20);
  for (; digits != 0; digits &= digits - 1) {
    const int digit = std::countr_zero(digits);
    bits::Accumulator accumulator(planes, 1, digit);
    for (const auto& [item, weight] : terms)
      if (((weight >> digit) & 1) != 0) accumulator.add(items[item]);
    accumulator.flush();
  }
  return Bundle(std::move(planes));
}

}  // namespace semspace::detail
