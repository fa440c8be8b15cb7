#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/sign.hpp>
#include <semspace/vsa/similarity.hpp>

// Whether a code holds one term, from one dot product.
namespace semspace::detail {

/// Whether all components have one magnitude, as in a single term, or in the `sign` of a sum.
inline bool is_scaled_sign(const Bundle& code, double code_norm) {
  const auto first = static_cast<double>(code[0]);
  return first != 0 && code_norm == first * first * code.dimensions() &&
         code == std::abs(code[0]) * sign(code);
}

/// Whether `code` is one candidate in one of so many slots, which all have the same candidates.
template <std::invocable<Index> SlotAt>
bool is_one_term(const Bundle& code, Index slots, const SlotAt& slot_at) {
  using Entry = std::pair<bits::Word, Index>;  // The first word that a slot reads, and the slot.
  const Hypervector signs = sign(code);
  std::vector<Entry> reads;
  reads.reserve(slots);
  for (Index s = 0; s < slots; ++s) reads.emplace_back(slot_at(s).read(signs).words()[0], s);
  std::ranges::sort(reads);
  const bits::Rows items = slot_at(0).candidates;
  for (Index item = 0; item < items.count; ++item) {
    for (const auto& [word, s] : std::ranges::equal_range(reads, *items[item], {}, &Entry::first))
      if (code == slot_at(s).term(item)) return true;
  }
  return false;
}

/// A term's dot product with a code is D if it is present and 0 if not, plus the other terms as
/// noise. It is conclusive if it lies within six deviations of just one of the two. That needs
/// unrelated items, and terms at full strength, which a `sign` does not keep.
class Lookup {
 public:
  /// `slot_at(s)` is slot s of the `slots` that the structure's only term could be in.
  template <LabelType Label, std::invocable<Index> SlotAt>
  Lookup(std::string_view structure, const ItemMemory<Label>& memory, const Bundle& code,
         Index slots, const SlotAt& slot_at)
      : structure_(structure),
        dimensions_(code.dimensions()),
        code_norm_(squared_norm(code)),
        all_random_(memory.all_random()),
        is_sign_(is_scaled_sign(code, code_norm_) && !is_one_term(code, slots, slot_at)) {}

  /// Nothing if the dot product is not conclusive.
  [[nodiscard]] std::optional<bool> is_present(double product) const {
    const double noise_if_present = code_norm_ - 2 * product + dimensions_;
    const bool present = std::abs(product - dimensions_) <= sigmas * std::sqrt(noise_if_present);
    const bool absent = std::abs(product) <= sigmas * std::sqrt(code_norm_);
    return all_random_ && !is_sign_ && present != absent ? std::optional(present) : std::nullopt;
  }

  /// For decoding the code instead. Throws `DecodeError` for a sign, which no decoder can fit.
  [[nodiscard]] DecoderBudget budget(const DecodeOptions& options) const {
    if (is_sign_) {
      throw DecodeError(structure_,
                        "the code is the sign of a sum, or is not from this memory. A sign keeps "
                        "too little of each term to rule one out, so look in the sum itself");
    }
    const std::string cause =
        all_random_ ? "it has " + about(code_norm_ / dimensions_) + " terms, and in " +
                          number_text(dimensions_) + " dimensions a look-up has a capacity of " +
                          about(dimensions_ / (4 * sigmas * sigmas))
                    : "a look-up is not conclusive among vectors that may resemble each other";
    return DecoderBudget(
        options, DecodeError(structure_, cause + "; set decode_if_unsure to decode it whole"));
  }

 private:
  static constexpr double sigmas = 6;

  std::string_view structure_;
  int dimensions_;
  double code_norm_;
  bool all_random_;
  bool is_sign_;
};

}  // namespace semspace::detail
