#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// Space, tab, line feed, vertical tab, form feed or carriage return, in any locale.
constexpr bool is_white_space(char c) noexcept { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// A bit for each of the first 64 bytes that is white space or lies past the end.
inline std::uint64_t white_space_bits(std::string_view text) noexcept {
  std::array<char, 64> padded;  // NOLINT(*-member-init): filled where it is used
  if (text.size() < padded.size()) {
    padded.fill(' ');
    std::ranges::copy(text, padded.begin());
    text = {padded.data(), padded.size()};
  }
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (unsigned at = 0; at < 64; at += 16) {
    const auto c = Pack<char, 16>::load(text.data() + at).lanes;
    const auto halves =
        __builtin_bit_cast(std::array<std::uint64_t, 2>, (c == ' ') | ((c >= '\t') & (c <= '\r')));
    // Each byte keeps a bit of its own, and the product adds them up in the top byte.
    const auto gather = [](std::uint64_t half) {
      return (half & 0x8040201008040201U) * 0x0101010101010101U >> 56U;
    };
    bits |= (gather(halves[0]) | gather(halves[1]) << 8U) << at;
  }
  return bits;
}

/// Finds words 64 bytes at a time. A loop over bytes guesses wrong at each word's end, which also
/// stops the CPU from looking up several words at once.
template <std::invocable<std::string_view> Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::uint64_t inside = ~white_space_bits(text);
    std::uint64_t starts = inside & ~(inside << 1U);
    for (std::uint64_t ends = ~inside & inside << 1U; ends != 0; ends &= ends - 1) {
      const char* first = text.data() + std::countr_zero(starts);
      visit({first, text.data() + std::countr_zero(ends)});
      starts &= starts - 1;
    }
    std::size_t done = std::min<std::size_t>(text.size(), 64);
    if (starts != 0) {  // the last word runs on
      while (done < text.size() && !is_white_space(text[done])) ++done;
      visit({text.data() + std::countr_zero(starts), text.data() + done});
    }
    text.remove_prefix(done);
  }
}

}  // namespace semspace::detail
