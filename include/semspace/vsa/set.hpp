#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/detail/lookup.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/label_range.hpp>
#include <semspace/vsa/similarity.hpp>

namespace semspace {
namespace detail {

template <LabelType Label>
std::vector<Label> decode_members(const ItemMemory<Label>& memory, const Bundle& code,
                                  DecoderBudget budget) {
  require_decodable(memory, code);
  const std::array slots{Slot{.candidates = storage_of(memory).rows()}};
  return labels_in(memory, decode_slots("set", memory, code, slots, Filling::subsets, budget));
}

}  // namespace detail

/// The sum of the members' vectors, each once however often it is listed. Throws `UnknownLabel`.
template <LabelType Label, LabelRange<Label> Members = std::initializer_list<Label>>
Bundle encode_set(const ItemMemory<Label>& memory, Members&& members) {
  Bundle code = detail::empty_code(memory.dimensions());
  detail::bits::Accumulator accumulator(storage_of(code));
  for (const Index item : detail::sorted_without_repeats(
           detail::label_positions(memory.labels(), std::forward<Members>(members)))) {
    accumulator.add(storage_of(memory)[item]);
  }
  accumulator.flush();
  return code;
}

/// The members that encode to exactly `code`, in the memory's order. Each round of the decoder
/// costs one search. Throws `DecodeError`.
template <LabelType Label>
std::vector<Label> decode_set(const ItemMemory<Label>& memory, const Bundle& code,
                              const DecodeOptions& options = {}) {
  return detail::decode_members(memory, code, detail::DecoderBudget(options));
}

/// Whether `label` is a member of the set that `encode_set` gave. One dot product settles it in a
/// set of up to about D / 150 members, with one error in 10^9, if the memory is `all_random`.
/// Otherwise see `DecodeOptions::decode_if_unsure`. Throws `UnknownLabel` and `DecodeError`.
template <LabelType Label>
bool set_contains(const ItemMemory<Label>& memory, const Bundle& code, LabelView<Label> label,
                  const DecodeOptions& options = {}) {
  const double product = dot(code, memory[label]);
  const detail::Lookup lookup("set", memory, code, 1, [&](Index) {
    return detail::Slot{.candidates = storage_of(memory).rows()};
  });
  if (const auto present = lookup.is_present(product)) return *present;
  return std::ranges::any_of(detail::decode_members(memory, code, lookup.budget(options)),
                             [&](const Label& member) { return member == label; });
}

}  // namespace semspace
