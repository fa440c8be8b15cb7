#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/ambiguity.hpp>
#include <semspace/vsa/detail/decoder_budget.hpp>
#include <semspace/vsa/detail/local_search.hpp>
#include <semspace/vsa/detail/message_passing.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/similarity.hpp>

// The decoder of every structure, with the checks before and after it.
namespace semspace::detail {

template <LabelType Label>
void require_decodable(const ItemMemory<Label>& memory, const Bundle& code) {
  bits::require_same_dimensions(memory.dimensions(), code.dimensions());
  if (memory.empty()) throw InvalidArgument("the item memory is empty");
}

/// For structures whose slots come from a memory, where the search is quadratic whatever the code.
inline void require_searchable(std::string_view structure, Index slots, Index candidates) {
  constexpr Index limit = 400'000'000;
  if (slots * candidates <= limit) return;
  throw LimitExceeded("decoding a " + std::string(structure) + " tries at most " +
                      number_text(limit) + " pairs of items, not " + number_text(slots) + " x " +
                      number_text(candidates));
}

/// About how many unrelated terms a code holds.
inline double estimated_terms(const Bundle& code) { return squared_norm(code) / code.dimensions(); }

/// More choices among `candidates` than the decoder ever recovers: 2.5 bits a dimension.
inline double term_limit(int dimensions, Index candidates) {
  return 2.5 * dimensions / std::max(2.5, std::log2(static_cast<double>(candidates)));
}

/// About how many choices among `candidates` it does recover: 1.4 bits a dimension among few, which
/// falls to 1 among very many.
inline double capacity(int dimensions, Index candidates) {
  const double bits = std::max(2.5, std::log2(static_cast<double>(candidates)));
  return std::clamp(1.7 - bits / 20, 1.0, 1.4) * dimensions / bits;
}

inline std::string about(double count) {
  return "about " + number_text(std::llround(std::min(count, 1e18)));
}

[[noreturn]] inline void throw_no_fit(std::string_view structure, const Bundle& code,
                                      Index candidates) {
  throw DecodeError(structure,
                    "it is too full, has been changed, or is not from this memory (it has " +
                        about(estimated_terms(code)) + " terms, and " +
                        number_text(code.dimensions()) + " dimensions have a capacity of " +
                        about(capacity(code.dimensions(), candidates)) + ")");
}

/// Refuses at once a code that is too full, when each term is one of `candidates`. Repeated items
/// make the estimate rough, so a code that is quick to try is tried up to twice the limit.
inline void require_within_capacity(std::string_view structure, const Bundle& code,
                                    Index candidates) {
  const double terms = estimated_terms(code);
  const bool quick = terms * static_cast<double>(search_cost(code, 1, candidates)) < 1e8;
  if (terms > (quick ? 2 : 0.7) * term_limit(code.dimensions(), candidates))
    throw_no_fit(structure, code, candidates);
}

template <LabelType Label>
void require_no_duplicates(std::string_view structure, const ItemMemory<Label>& memory,
                           std::span<const Index> items) {
  const RowSet used(storage_of(memory).rows(), items);
  for (Index other = 0; other < memory.size(); ++other) {
    const Index duplicate = used.find(storage_of(memory)[other]).value_or(other);
    if (duplicate == other) continue;
    throw DecodeError(structure, '"' + label_text(memory.labels()[duplicate]) + "\" and \"" +
                                     label_text(memory.labels()[other]) +
                                     "\" have the same vector");
  }
}

/// An exact fit is only an answer if no other is likely to fit too. Throws `DecodeError`.
template <LabelType Label>
void require_unique(std::string_view structure, const ItemMemory<Label>& memory, Index slots,
                    std::span<const SlotItem> terms) {
  if (might_collide(std::ssize(terms), slots * memory.size(), memory.dimensions())) {
    throw DecodeError(structure, number_text(memory.dimensions()) +
                                     " dimensions are too few to rule out another answer");
  }
  std::vector<Index> items(terms.size());
  std::ranges::transform(terms, items.begin(), &SlotItem::item);
  require_no_duplicates(structure, memory, items);
}

/// The filling of `slots` that comes nearest to `code`.
inline Decoding fit_slots(const Bundle& code, std::span<const Slot> slots, Filling filling,
                          DecoderBudget& budget) {
  Decoding found = MessagePassing(code, slots, filling, budget).run();
  if (found.squared_error == 0) return found;
  auto exact = LocalSearch(code, slots, filling, found.terms, budget).run();
  return exact ? Decoding{.terms = std::move(*exact), .squared_error = 0} : found;
}

/// The one filling of `slots` with items of `memory` that sums to `code`. Throws `DecodeError`.
template <LabelType Label>
std::vector<SlotItem> decode_slots(std::string_view structure, const ItemMemory<Label>& memory,
                                   const Bundle& code, std::span<const Slot> slots, Filling filling,
                                   DecoderBudget& budget) {
  Decoding found = fit_slots(code, slots, filling, budget);
  if (found.squared_error != 0) {
    // In no order, n terms among N take about log2(e N / n) bits each.
    const double choices = std::numbers::e * static_cast<double>(memory.size() * slots.size()) /
                           std::max(1.0, estimated_terms(code));
    throw_no_fit(structure, code,
                 filling == Filling::subsets ? std::llround(choices) : memory.size());
  }
  require_unique(structure, memory, std::ssize(slots), found.terms);
  return std::move(found.terms);
}

template <LabelType Label>
std::vector<Label> labels_in(const ItemMemory<Label>& memory, const std::vector<SlotItem>& terms) {
  std::vector<Label> labels;
  labels.reserve(terms.size());
  for (const SlotItem& term : terms) labels.push_back(memory.labels()[term.item]);
  return labels;
}

}  // namespace semspace::detail
