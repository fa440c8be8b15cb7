#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/ambiguity.hpp>
#include <semspace/vsa/detail/local_search.hpp>
#include <semspace/vsa/detail/message_passing.hpp>
#include <semspace/vsa/detail/slots.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/label_range.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace {

struct DecodeOptions {
  /// 0 for every core. Small codes start none, and the answer never depends on it.
  int threads = 0;
};

/// A decoder found nothing that encodes to exactly this code, or cannot rule out a second answer.
/// The code is too full for its dimensions, has been changed, or comes from another memory.
class DecodeError : public ConvergenceError {
 public:
  DecodeError(std::string_view structure, std::string_view cause)
      : ConvergenceError("cannot decode the " + std::string(structure) + ": " +
                         std::string(cause)) {}
};

namespace detail {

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

[[noreturn]] inline void throw_misfit(std::string_view structure, const Bundle& code) {
  throw DecodeError(structure,
                    "it is too full, has been changed, or is not from this memory (about " +
                        number_text(std::round(estimated_terms(code))) + " terms in " +
                        number_text(code.dimensions()) + " dimensions)");
}

/// Refuses at once a code that is far too full, leaving room for the estimate to be wrong.
inline void require_within_capacity(std::string_view structure, const Bundle& code,
                                    Index candidates) {
  if (estimated_terms(code) > 2 * term_limit(code.dimensions(), candidates))
    throw_misfit(structure, code);
}

template <LabelType Label>
void require_no_twins(std::string_view structure, const ItemMemory<Label>& memory,
                      std::span<const Index> items) {
  const RowSet used(storage_of(memory).rows(), items);
  for (Index other = 0; other < memory.size(); ++other) {
    const Index twin = used.find(storage_of(memory)[other]).value_or(other);
    if (twin == other) continue;
    throw DecodeError(structure, '"' + label_text(memory.labels()[twin]) + "\" and \"" +
                                     label_text(memory.labels()[other]) +
                                     "\" have the same vector");
  }
}

/// An exact fit is only an answer if no other is likely to fit too. Throws `DecodeError`.
template <LabelType Label>
void require_unique(std::string_view structure, const ItemMemory<Label>& memory, Index slots,
                    std::span<const Pick> picks) {
  if (might_collide(std::ssize(picks), slots * memory.size(), memory.dimensions())) {
    throw DecodeError(structure, number_text(memory.dimensions()) +
                                     " dimensions are too few to rule out another answer");
  }
  std::vector<Index> items(picks.size());
  std::ranges::transform(picks, items.begin(), &Pick::item);
  require_no_twins(structure, memory, items);
}

/// The filling of `slots` that comes nearest to `code`.
inline Decoding fit_slots(const Bundle& code, std::span<const Slot> slots, Filling filling,
                          int threads) {
  Decoding found = MessagePassing(code, slots, filling, threads).run();
  if (found.misfit == 0) return found;
  auto exact = LocalSearch(code, slots, filling, found.picks).run();
  return exact ? Decoding{.picks = std::move(*exact), .misfit = 0} : found;
}

/// The one filling of `slots` with items of `memory` that sums to `code`. Throws `DecodeError`.
template <LabelType Label>
std::vector<Pick> decode_slots(std::string_view structure, const ItemMemory<Label>& memory,
                               const Bundle& code, std::span<const Slot> slots, Filling filling,
                               const DecodeOptions& options) {
  Decoding found = fit_slots(code, slots, filling, options.threads);
  if (found.misfit != 0) throw_misfit(structure, code);
  require_unique(structure, memory, std::ssize(slots), found.picks);
  return std::move(found.picks);
}

template <LabelType Label>
std::vector<Label> labels_picked(const ItemMemory<Label>& memory, const std::vector<Pick>& picks) {
  std::vector<Label> labels;
  labels.reserve(picks.size());
  for (const Pick& pick : picks) labels.push_back(memory.labels()[pick.item]);
  return labels;
}

/// Whether a term is in a code, if one dot product settles it: the product must lie within six
/// deviations of just one of 0 (absent) and D (present), the noise being the rest of the code.
/// Items that may resemble each other add more than noise, so with them it settles nothing.
template <LabelType Label>
std::optional<bool> is_present(const ItemMemory<Label>& memory, double product, double code_norm) {
  const int dimensions = memory.dimensions();
  const double rest_if_present = code_norm - 2 * product + dimensions;
  const bool present = std::abs(product - dimensions) <= 6 * std::sqrt(rest_if_present);
  const bool absent = std::abs(product) <= 6 * std::sqrt(code_norm);
  return memory.all_random() && present != absent ? std::optional(present) : std::nullopt;
}

}  // namespace detail
}  // namespace semspace
