#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <semspace/core/detail/hash.hpp>

namespace semspace::detail {

/// A short word as two numbers: its bytes, then zeros, and its length in the last byte. Comparing
/// strings branches on their lengths and follows pointers, which this does not.
struct WordKey {
  static constexpr std::size_t longest = 15;

  std::uint64_t front = 0;
  std::uint64_t back = 0;  ///< 0 only where there is no word.

  /// `word` has 1 to `longest` bytes. Overlapping loads cover them all, and a load that the word
  /// is too short for reads zeros instead, so there is no branch to guess.
  [[gnu::always_inline]] static WordKey of(std::string_view word) noexcept {
    static constexpr std::array<char, 16> zeros{};
    const std::array<const char*, 2> sources{zeros.data(), word.data()};
    const std::size_t size = word.size();
    const std::size_t head = std::min<std::size_t>(size, 8);
    const auto placed = [&]<class Word>(Word, const char* from, std::size_t at) {
      return std::uint64_t{load_word<Word>(from + at)} << 8 * at;
    };
    const auto byte = [&](std::size_t at) { return placed(std::uint8_t{}, word.data(), at); };
    const auto four = [&](std::size_t at) {
      return placed(std::uint32_t{}, sources[size >= 4 ? 1 : 0], at);
    };
    const auto last = load_word<std::uint64_t>(sources[size > 8 ? 1 : 0] + (size & 7U));
    return {byte(0) | byte(head / 2) | byte(head - 1) | four(0) | four((head - 4) & 7U),
            last >> (8 * (16 - size) & 63U) | std::uint64_t{size} << 56U};
  }

  /// Lasts as long as this key.
  [[nodiscard]] std::string_view word() const noexcept {
    return {reinterpret_cast<const char*>(this), back >> 56U};
  }

  [[nodiscard]] std::uint64_t hash() const noexcept {
    return mix_bits(front + back * 0x9e3779b97f4a7c15U);
  }

  friend bool operator==(const WordKey& a, const WordKey& b) noexcept {
    return ((a.front ^ b.front) | (a.back ^ b.back)) == 0;
  }
};

}  // namespace semspace::detail
