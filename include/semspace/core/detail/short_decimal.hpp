#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <semspace/core/detail/decimal_rounding.hpp>
#include <semspace/core/detail/hash.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/types.hpp>

// Nearly every number in a data file looks like -0.41242 or 4.1242e-01, with at most 19 digits.
// Bytes are taken 8 or 16 at a time, without branching on the sign or on the number of digits: both
// vary from one number to the next, and mispredicting them is most of a general parser's time.
namespace semspace::detail {

/// How many bytes must be readable from the start of a word, however short it is.
inline constexpr std::size_t word_look_ahead = 48;

/// The number of bytes before the first whose top bit is set in `marks`; 8 if there is none.
[[gnu::always_inline]] constexpr std::size_t bytes_before(std::uint64_t marks) {
  // The extra top bit spares the test for zero, which would be a branch.
  const std::uint64_t bits = (marks & 0x8080808080808080U) >> 7U | std::uint64_t{1} << 63U;
  return static_cast<std::size_t>(std::countr_zero(bits) + 1) / 8;
}

struct DigitRun {
  std::uint64_t value;
  std::size_t length;
};

/// The number whose first four digits are the low half of `fours`, and the next four the high half.
[[gnu::always_inline]] constexpr std::uint64_t join_fours(std::uint64_t fours) {
  return fours * (1 + (std::uint64_t{10'000} << 32U)) >> 32U;
}

/// The digits, up to eight, that start at `text`.
[[gnu::always_inline]] inline DigitRun leading_digits(const char* text) {
  std::uint64_t lanes = load_word<std::uint64_t>(text) ^ 0x3030303030303030U;
  const std::size_t length = bytes_before(lanes | (lanes + 0x7676767676767676U));
  const std::size_t half_shift = 32 - 4 * length;  // A single shift by 64 would be undefined.
  lanes = lanes << half_shift << half_shift;
  lanes = (lanes * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  lanes = (lanes * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  return {join_fours(lanes), length};
}

/// The digits, up to 16, that start at `text`, as if zeros followed them to make 16.
[[gnu::always_inline]] inline DigitRun sixteen_decimals(const char* text) {
  using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
  using Pairs [[gnu::vector_size(16)]] = std::uint16_t;
  using Fours [[gnu::vector_size(16)]] = std::uint32_t;
  using Halves [[gnu::vector_size(16)]] = std::uint64_t;
  using Signs [[gnu::vector_size(16)]] = std::int32_t;
  Bytes digits;
  std::memcpy(&digits, text, sizeof digits);
  digits -= '0';
  const auto others = std::bit_cast<Halves>(digits > 9);
  const std::size_t first = bytes_before(others[0]);
  const std::size_t length = first + (bytes_before(others[1]) & -(first / 8));
  // Each half keeps what precedes its first other byte; the second, only if the first is full.
  const auto kept = std::bit_cast<Signs>((others - 1) & ~others);
  const Signs wanted = kept & __builtin_shufflevector(~Signs{}, kept >> 31, 0, 1, 5, 5);
  const Pairs pairs =
      (std::bit_cast<Pairs>(digits) & std::bit_cast<Pairs>(wanted)) * (1 + (10U << 8U)) >> 8U;
  const auto scaled = std::bit_cast<Fours>(pairs * Pairs{100, 1, 100, 1, 100, 1, 100, 1});
  const auto fours = std::bit_cast<Halves>((scaled & 0xffffU) + (scaled >> 16U));
  return {join_fours(fours[0]) * 100'000'000 + join_fours(fours[1]), length};
}

inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// Reads the number that starts at `text` into `value`, correctly rounded, and returns its length.
/// It needs a general parser if that is 0, or if more of it follows.
template <Real Float>
[[gnu::always_inline]] inline std::size_t parse_short_decimal(const char* text, Float& value) {
  const bool negative = text[0] == '-';
  const char* at = text + static_cast<std::size_t>(negative);
  if (!is_digit(*at)) return 0;
  auto digits = static_cast<std::uint64_t>(*at - '0');
  if (at[1] == '.') {
    ++at;  // Predicted, so the fraction need not wait.
  } else {
    const DigitRun whole = leading_digits(at);
    digits = whole.value;
    at += whole.length;
  }
  int power = 0;
  if (*at == '.') {
    const DigitRun fraction = sixteen_decimals(++at);
    at += fraction.length;
    if (digits < 1000) {
      digits = digits * powers_of_ten[16] + fraction.value;
      power = -16;
    } else {
      if (digits >= powers_of_ten[19 - fraction.length]) return 0;
      digits = digits * powers_of_ten[fraction.length] +
               fraction.value / powers_of_ten[16 - fraction.length];
      power = -static_cast<int>(fraction.length);
    }
    if (fraction.length >= 15) {  // Either usual or rare in any one file, unlike 16.
      const DigitRun more = leading_digits(at);
      if (digits >= powers_of_ten[19 - more.length]) return 0;
      digits = digits * powers_of_ten[more.length] + more.value;
      power -= static_cast<int>(more.length);
      at += more.length;
    }
  }
  if (*at == 'e' || *at == 'E') {
    const bool shrinks = *++at == '-';
    at += static_cast<std::size_t>(shrinks || *at == '+');
    const DigitRun exponent = leading_digits(at);
    if (exponent.length == 0) return 0;
    power += (shrinks ? -1 : 1) * static_cast<int>(exponent.value);
    at += exponent.length;
  }
  return round_decimal(negative, digits, power, value) ? static_cast<std::size_t>(at - text) : 0;
}

}  // namespace semspace::detail
