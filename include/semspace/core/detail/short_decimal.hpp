#pragma once

#include <array>
#include <bit>
#include <cfloat>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/strings.hpp>

// Nearly every number in a data file looks like -0.41242 or 4.1242e-01. Its digits and its power of
// ten are both exact doubles, so one division or product rounds it correctly (Clinger 1990).
// Bytes are taken eight at a time, without branching on the sign or on the number of digits: both
// vary from one number to the next, and mispredicting them is most of a general parser's time.
namespace semspace::detail {

/// How many bytes must be readable from the start of a word, however short it is.
inline constexpr std::size_t word_look_ahead = 32;

/// The number of bytes before the first whose top bit is set in `marks`; 8 if there is none.
[[gnu::always_inline]] constexpr std::size_t bytes_before(std::uint64_t marks) {
  // The extra top bit spares the test for zero, which would be a branch.
  const std::uint64_t bits = (marks & 0x8080808080808080U) >> 7U | std::uint64_t{1} << 63U;
  return static_cast<std::size_t>(std::countr_zero(bits) + 1) / 8;
}

[[gnu::always_inline]] inline std::size_t word_bytes_among_eight(const char* text) {
  const auto lanes = load_word<std::uint64_t>(text);
  return bytes_before(lanes | (lanes - 0x2121212121212121U));
}

/// The number of bytes, up to 24, before a space, a control character or a byte outside ASCII.
[[gnu::always_inline]] inline std::size_t short_word_length(const char* text) {
  const std::size_t first = word_bytes_among_eight(text);
  const std::size_t length = first + (word_bytes_among_eight(text + 8) & -(first / 8));
  return length < 16 ? length : 16 + word_bytes_among_eight(text + 16);
}

struct DigitRun {
  std::uint64_t value;
  std::size_t length;
};

/// The digits, up to eight, that start at `text`; none unless `wanted`.
[[gnu::always_inline]] inline DigitRun leading_digits(const char* text, bool wanted = true) {
  std::uint64_t lanes = load_word<std::uint64_t>(text) ^ 0x3030303030303030U;
  const std::size_t length =
      bytes_before(lanes | (lanes + 0x7676767676767676U)) & -std::size_t{wanted};
  const std::size_t half_shift = 32 - 4 * length;  // A single shift by 64 would be undefined.
  lanes = lanes << half_shift << half_shift;
  lanes = (lanes * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  lanes = (lanes * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  return {lanes * (1 + (std::uint64_t{10'000} << 32U)) >> 32U, length};
}

template <class T, std::size_t Count>
inline constexpr auto powers_of_ten = [] {
  std::array<T, Count> powers{1};
  for (std::size_t i = 1; i < Count; ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// The value of "e-05" or "E7" in the two to four bytes at `text`, or else a huge one.
inline int short_exponent(const char* text, std::size_t length) {
  constexpr int none = 1000;
  if (length < 2 || length > 4 || (text[0] != 'e' && text[0] != 'E')) return none;
  const std::size_t start = text[1] == '-' || text[1] == '+' ? 2 : 1;
  int exponent = 0;
  for (std::size_t i = start; i < length; ++i) {
    if (!is_digit(text[i])) return none;
    exponent = 10 * exponent + (text[i] - '0');
  }
  if (start == length) return none;
  return text[1] == '-' ? -exponent : exponent;
}

/// Reads the `length` bytes at `text` into `value`, correctly rounded. Returns false for whatever
/// needs a general parser.
template <std::floating_point Float>
[[gnu::always_inline]] inline bool parse_short_decimal(const char* text, std::size_t length,
                                                       Float& value) {
  if (FLT_EVAL_METHOD != 0 || sizeof(Float) > sizeof(double)) return false;
  constexpr auto& shifts = powers_of_ten<std::uint64_t, 9>;
  constexpr auto& scales = powers_of_ten<double, 23>;

  const auto negative = static_cast<std::size_t>(text[0] == '-');
  const char* at = text + negative;
  if (!is_digit(*at)) return false;
  DigitRun whole{static_cast<std::uint64_t>(*at - '0'), 1};
  if (at[1] != '.') whole = leading_digits(at);
  at += whole.length;
  std::uint64_t digits = whole.value;
  int power = 0;
  if (*at == '.') {
    const DigitRun high = leading_digits(at + 1);
    const DigitRun low = leading_digits(at + 9, high.length == 8);
    const std::size_t decimals = high.length + low.length;
    if (whole.length + decimals > 19) return false;
    digits = (digits * shifts[high.length] + high.value) * shifts[low.length] + low.value;
    power = -static_cast<int>(decimals);
    at += 1 + decimals;
  }
  if (digits >> 53U != 0) return false;
  if (at != text + length) {
    power += short_exponent(at, static_cast<std::size_t>(text + length - at));
    if (power < -22 || power > 22) return false;
  }

  const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
  const auto bits =
      std::bit_cast<std::uint64_t>(power <= 0 ? exact / scales[-power] : exact * scales[power]);
  // Rounding again, to float, can go wrong only from a point midway between two floats.
  if (std::same_as<Float, float> && (bits & 0x1fffffffU) == 0x10000000U) return false;
  value = static_cast<Float>(std::bit_cast<double>(bits | std::uint64_t{negative} << 63U));
  return true;
}

}  // namespace semspace::detail
