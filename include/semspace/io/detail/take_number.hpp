#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/numbers.hpp>
#include <semspace/core/types.hpp>

// Files of vectors are little but numbers like -0.41242, which get a short path. With
// `from_chars` alone, reading 50,000 x 300 of them takes 1.6 times as long.
namespace semspace::detail {

struct Decimals {
  std::uint64_t value;  ///< As if zeros followed, to make eight.
  std::size_t length;
};

/// The digits, up to eight, that the bytes of `word` start with, without a branch on their number.
[[gnu::always_inline]] inline Decimals leading_decimals(std::uint64_t word) {
  const std::uint64_t bytes = word ^ 0x3030303030303030U;
  const std::uint64_t others =
      ((bytes | (bytes + 0x7676767676767676U)) >> 7U) & 0x0101010101010101U;
  const std::uint64_t digits = bytes & ((others & -others) - 1);
  const std::uint64_t pairs = (digits * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  const std::uint64_t fours = (pairs * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  return {fours * (1 + (10'000ULL << 32U)) >> 32U,
          static_cast<std::size_t>(std::countr_zero(others | 1ULL << 63U) + 1) / 8};
}

/// Reads a digit, a point and up to 16 decimals, correctly rounded, and returns their length, or 0.
/// `text` must have 20 readable bytes.
template <Real Float>
[[gnu::always_inline]] inline std::size_t parse_short_decimal(const char* text, Float& value) {
  const auto sign = static_cast<std::size_t>(text[0] == '-');
  text += sign;
  if (!is_digit(text[0]) || text[1] != '.') return 0;
  const Decimals first = leading_decimals(load_word<std::uint64_t>(text + 2));
  Decimals second{0, 0};
  if (first.length >= 6) {  // Either usual or rare in any one file, unlike 8.
    second = leading_decimals(load_word<std::uint64_t>(text + 10) & -(first.length / 8));
  }
  const std::uint64_t digits =
      (static_cast<std::uint64_t>(text[0] - '0') * 100'000'000 + first.value) * 100'000'000 +
      second.value;
  constexpr bool is_float = std::same_as<Float, float>;
  // A quotient of exact doubles is correctly rounded (Clinger 1990). The product is within four
  // units of a double's last place, which decides a float unless it is that near the midpoint of
  // two.
  const auto bits = std::bit_cast<std::uint64_t>(
      is_float ? static_cast<double>(static_cast<std::int64_t>(digits)) * 1e-16
               : static_cast<double>(static_cast<std::int64_t>(digits / 10)) / 1e15);
  const bool is_unsure = is_float ? ((bits + 4 - 0x10000000U) & 0x1fffffffU) <= 8
                                  : second.length == 8 || digits / 10 >> 53U != 0;
  if (is_unsure) return 0;
  value = static_cast<Float>(std::bit_cast<double>(bits | std::uint64_t{sign} << 63U));
  return sign + 2 + first.length + second.length;
}

/// If the next word on the first line of `text` is a number, as for `parse_number`, stores it in
/// `value` and removes it.
template <Number T>
[[gnu::always_inline]] inline bool take_number(std::string_view& text, T& value) {
  text = trim_front(text);
  const auto is_word = [&](std::size_t length) {
    return length > 0 && (length == text.size() || is_blank(text[length]) || text[length] == '\n');
  };
  std::size_t length = 0;
  if constexpr (Real<T>) {
    if (text.size() >= 20) length = parse_short_decimal(text.data(), value);
  }
  if (!is_word(length)) {
    length = parse_leading_number(text, value);
    if (!is_word(length)) return false;
  }
  text.remove_prefix(length);
  return true;
}

}  // namespace semspace::detail
