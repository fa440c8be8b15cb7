#pragma once

#include <array>
#include <bit>
#include <cfloat>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/strings.hpp>

// Nearly every number in a data file looks like -0.41242. Its digits and its power of ten are both
// exact doubles, so one division rounds it correctly (Clinger 1990). The digits after the point
// are taken eight at a time, without a branch on how many there are: that count varies from one
// number to the next, and mispredicting it is most of a general parser's time.
namespace semspace::detail {

struct DigitRun {
  std::uint64_t value;
  std::size_t length;
};

/// The digits, up to eight, that start at `text`. Eight bytes must be readable.
inline DigitRun leading_digits(const char* text) {
  std::uint64_t lanes = load_word<std::uint64_t>(text) ^ 0x3030303030303030U;
  const std::uint64_t above_nine = (lanes | (lanes + 0x7676767676767676U)) & 0x8080808080808080U;
  const auto length = static_cast<std::size_t>(std::countr_zero(above_nine)) / 8;
  const std::size_t half_shift = 32 - 4 * length;  // A single shift by 64 would be undefined.
  lanes = lanes << half_shift << half_shift;
  lanes = (lanes * (1 + (10U << 8U)) >> 8U) & 0x00ff00ff00ff00ffU;
  lanes = (lanes * (1 + (100U << 16U)) >> 16U) & 0x0000ffff0000ffffU;
  return {lanes * (1 + (std::uint64_t{10'000} << 32U)) >> 32U, length};
}

inline constexpr auto powers_of_ten = [] {
  std::array<std::int64_t, 19> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// Reads [-]digits[.digits] into `value`, correctly rounded, and returns the bytes used. Returns 0
/// for whatever needs a general parser, including the last few bytes of `text`.
template <std::floating_point Float>
[[gnu::always_inline]] inline std::size_t parse_short_decimal(std::string_view text, Float& value) {
  constexpr bool exact_here = FLT_EVAL_METHOD == 0 && sizeof(Float) <= sizeof(double);
  constexpr std::size_t most_whole_digits = 8;
  constexpr std::size_t look_ahead = 1 + most_whole_digits + 1 + 16 + 1;
  if (!exact_here || text.size() < look_ahead) return 0;

  const std::size_t sign = text[0] == '-' ? 1 : 0;
  std::size_t at = sign;
  std::uint64_t digits = 0;
  for (; is_digit(text[at]) && at < sign + most_whole_digits; ++at) {
    digits = 10 * digits + static_cast<std::uint64_t>(text[at] - '0');
  }
  const std::size_t whole = at - sign;
  std::size_t decimals = 0;
  const auto append_digits = [&] {
    const DigitRun run = leading_digits(&text[at]);
    digits = digits * static_cast<std::uint64_t>(powers_of_ten[run.length]) + run.value;
    decimals += run.length;
    at += run.length;
  };
  if (text[at] == '.') {
    ++at;
    append_digits();
    if (is_digit(text[at])) append_digits();
  }
  const bool goes_on = is_digit(text[at]) || text[at] == 'e' || text[at] == 'E';
  if (goes_on || whole == 0 || whole + decimals > 19 || digits >> 53U != 0) return 0;

  const auto bits =
      std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(digits)) /
                                   static_cast<double>(powers_of_ten[decimals]));
  // Rounding again, to float, can go wrong only from a point midway between two floats.
  if (std::same_as<Float, float> && (bits & 0x1fffffffU) == 0x10000000U) return 0;
  value = static_cast<Float>(std::bit_cast<double>(bits | std::uint64_t{sign} << 63U));
  return at;
}

}  // namespace semspace::detail
