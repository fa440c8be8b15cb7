#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/detail/lookup.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/label_range.hpp>
#include <semspace/vsa/permutation.hpp>
#include <semspace/vsa/sign.hpp>

// A sequence x[0], x[1], ... is the sum of rotate(x[i], i + 1): each symbol is pushed on a stack
// that is then permuted. Rotation is the permutation because any power of it is as quick as one.
namespace semspace {
namespace detail {

inline Slot sequence_slot(bits::Rows symbols, Index position) {
  if (symbols.dimensions == 0) bits::throw_moved_from();
  require_at_least("a position", position, 0);
  return {.candidates = symbols, .shift = position % symbols.dimensions + 1};
}

/// The norm gives the length to a few percent, but repeats can make it far too low. So a search
/// that does not fit is run again with twice the slots, and again for as long as it fills them.
inline Decoding find_sequence(bits::Rows symbols, const Bundle& code, DecoderBudget& budget) {
  const double limit = term_limit(code.dimensions(), symbols.count);
  std::vector<Slot> slots;
  const auto fit = [&](double length) {
    while (static_cast<double>(slots.size()) < std::min(length, limit))
      slots.push_back(sequence_slot(symbols, std::ssize(slots)));
    return fit_slots(code, slots, Filling::prefix, budget);
  };
  double length = 1.25 * estimated_terms(code) + 4;
  Decoding best = fit(length);
  for (bool more = true; more && best.squared_error != 0 && length < limit;) {
    Decoding longer = fit(length *= 2);
    more = 10 * longer.terms.size() >= 9 * slots.size();
    if (longer.squared_error < best.squared_error) best = std::move(longer);
  }
  return best;
}

template <LabelType Label>
std::vector<Label> decode_symbols(const ItemMemory<Label>& memory, const Bundle& code,
                                  DecoderBudget budget) {
  require_decodable(memory, code);
  require_within_capacity("sequence", code, memory.size());
  const auto found = find_sequence(storage_of(memory).rows(), code, budget);
  if (found.squared_error != 0) throw_no_fit("sequence", code, memory.size());
  require_unique("sequence", memory, std::ssize(found.terms), found.terms);
  return labels_in(memory, found.terms);
}

/// The decoder expects each term at full strength, but the sign of n terms keeps only about
/// sqrt(2 / (pi n)) of each. The first symbol shows how much. Other codes are returned as they are.
template <LabelType Label>
Bundle at_full_strength(const ItemMemory<Label>& memory, const Bundle& code, int threads) {
  if (code != Bundle(sign(code))) return code;
  const auto first = memory.recognize(sequence_slot(storage_of(memory).rows(), 0).read(code),
                                      {.false_alarm = 0.01, .threads = threads});
  return first ? code * std::lround(1 / first->score) : code;
}

}  // namespace detail

/// What `symbol` adds to a code at `position`, counted from 0. Where you know the length or the
/// old symbol, adding and subtracting these edits a code in O(D).
template <LabelType Label>
Hypervector sequence_term(const ItemMemory<Label>& memory, LabelView<Label> symbol,
                          Index position) {
  const detail::Slot slot = detail::sequence_slot(storage_of(memory).rows(), position);
  return slot.term(memory.labels().position(symbol));
}

/// The sum of rotate(memory[symbols[i]], i + 1). Throws `UnknownLabel`.
template <LabelType Label, LabelRange<Label> Symbols = std::initializer_list<Label>>
Bundle encode_sequence(const ItemMemory<Label>& memory, Symbols&& symbols) {
  Bundle code = detail::empty_code(memory.dimensions());
  Index position = 0;
  detail::for_each_position(memory.labels(), std::forward<Symbols>(symbols), [&](Index item) {
    code += detail::sequence_slot(storage_of(memory).rows(), position++).term(item);
  });
  return code;
}

/// The sequence that encodes to exactly `code`, whatever its length. The symbols' interference is
/// cancelled, so a code can hold about 1.4 bits a dimension, where a symbol takes log2(items) bits.
/// Each round costs one search of the memory a symbol; a light code takes one round and a full one
/// about ten. Throws `DecodeError` if it finds no such sequence, or if there could be two.
template <LabelType Label>
std::vector<Label> decode_sequence(const ItemMemory<Label>& memory, const Bundle& code,
                                   const DecodeOptions& options = {}) {
  return detail::decode_symbols(memory, code, detail::DecoderBudget(options));
}

/// The best that `decode_sequence` can do with a code that is noisy, too full or reduced to its
/// `sign`. It is unchecked: compare its encoding with `code` by `cosine` to judge it.
template <LabelType Label>
std::vector<Label> guess_sequence(const ItemMemory<Label>& memory, const Bundle& code,
                                  const DecodeOptions& options = {}) {
  detail::require_decodable(memory, code);
  const Bundle scaled = detail::at_full_strength(memory, code, options.threads);
  detail::DecoderBudget budget(options);
  const auto found = detail::find_sequence(storage_of(memory).rows(), scaled, budget);
  return detail::labels_in(memory, found.terms);
}

/// The symbol at `position`, or nothing past the end. One search settles it in a sequence of up to
/// about D / 150 symbols, if the memory is `all_random`. Otherwise see
/// `DecodeOptions::decode_if_unsure`. Throws `DecodeError`.
template <LabelType Label>
std::optional<Label> read_sequence(const ItemMemory<Label>& memory, const Bundle& code,
                                   Index position, const DecodeOptions& options = {}) {
  const detail::bits::Rows items = storage_of(memory).rows();
  const detail::Slot slot = detail::sequence_slot(items, position);
  const Bundle noisy = slot.read(code);
  const auto best = memory.winner(noisy, {.threads = options.threads});
  if (best.significant && memory.all_random() && position < code.dimensions()) return best.label;
  const detail::Lookup lookup("sequence", memory, code, 1,
                              [&](Index first) { return detail::sequence_slot(items, first); });
  if (!lookup.is_present(dot(noisy, memory[best.label])).value_or(true)) return std::nullopt;
  const auto symbols = detail::decode_symbols(memory, code, lookup.budget(options));
  return position < std::ssize(symbols) ? std::optional(symbols[position]) : std::nullopt;
}

/// Puts `symbol` in place of the one that `read_sequence` finds. Throws `InvalidArgument` past the
/// end. After any error the code is as it was.
template <LabelType Label>
void replace_in_sequence(const ItemMemory<Label>& memory, Bundle& code, Index position,
                         LabelView<Label> symbol, const DecodeOptions& options = {}) {
  const Hypervector term = sequence_term(memory, symbol, position);
  const std::optional<Label> old = read_sequence(memory, code, position, options);
  if (!old) throw InvalidArgument("the sequence has no position " + detail::number_text(position));
  code += term - sequence_term(memory, *old, position);
}

/// Decodes the sequence to find its end, adds `symbol` there and returns that position.
template <LabelType Label>
Index append_to_sequence(const ItemMemory<Label>& memory, Bundle& code, LabelView<Label> symbol,
                         const DecodeOptions& options = {}) {
  const Index position = std::ssize(decode_sequence(memory, code, options));
  code += sequence_term(memory, symbol, position);
  return position;
}

}  // namespace semspace
