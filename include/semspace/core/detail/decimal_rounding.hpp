#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

// Digits and a power of ten to the nearest binary value. An approximate product settles the
// rounding unless it falls next to the midpoint of two values, as in the first step of Eisel and
// Lemire's method. Those cases, and powers out of range, return false and need a general parser.
namespace semspace::detail {

/// With these powers, any 19 digits make a normal float.
inline constexpr int least_quick_power = -37;
inline constexpr int most_quick_power = 18;

/// `bits` times 2 to the `exponent`, where the top one of `bits` is set. Never rounded up.
struct BinaryPower {
  std::uint64_t bits;
  int exponent;
  double rounded;
};

inline constexpr auto binary_powers_of_ten = [] {
  std::array<BinaryPower, most_quick_power - least_quick_power + 1> powers{};
  for (int power = least_quick_power; power <= most_quick_power; ++power) {
    __uint128_t bits = 1;
    int exponent = 0;
    const auto normalize = [&] {
      for (; bits >> 127U == 0; bits <<= 1U) --exponent;
    };
    for (int i = 0; i < power; ++i) bits *= 10;
    normalize();
    for (int i = 0; i > power; --i, normalize()) bits /= 10;
    const auto top = static_cast<std::uint64_t>(bits >> 64U);
    const auto unit =
        std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent + 64) << 52U);
    powers[static_cast<std::size_t>(power - least_quick_power)] = {top, exponent + 64,
                                                                   static_cast<double>(top) * unit};
  }
  return powers;
}();

[[gnu::always_inline]] inline bool round_decimal(bool negative, std::uint64_t digits, int power,
                                                 float& value) {
  const auto index = static_cast<std::size_t>(power - least_quick_power);
  if (index >= binary_powers_of_ten.size()) return false;
  // Three roundings leave it within four units of a double's last place.
  const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(digits) *
                                                 binary_powers_of_ten[index].rounded);
  if (((bits + 4 - 0x10000000U) & 0x1fffffffU) <= 8) return false;
  value = static_cast<float>(std::bit_cast<double>(bits | std::uint64_t{negative} << 63U));
  return true;
}

[[gnu::always_inline]] inline bool round_decimal(bool negative, std::uint64_t digits, int power,
                                                 double& value) {
  const auto index = static_cast<std::size_t>(power - least_quick_power);
  if (index >= binary_powers_of_ten.size()) return false;
  const BinaryPower& scale = binary_powers_of_ten[index];
  const int zeros = std::countl_zero(digits | 1U);
  // Less than the true product by under 3, or under 6 once it is shifted to fill 64 bits.
  auto product = static_cast<std::uint64_t>(__uint128_t{digits << zeros} * scale.bits >> 64U);
  const int shift = 1 - static_cast<int>(product >> 63U);
  product <<= shift;
  if (0x400U - (product & 0x7ffU) < 6) return false;
  // The mantissa's leading bit adds one to the exponent, as does a carry out of it.
  const std::uint64_t mantissa = ((product >> 10U) + 1) / 2;
  const auto exponent = static_cast<std::uint64_t>(1022 + 127 + scale.exponent - zeros - shift);
  const std::uint64_t magnitude = digits == 0 ? 0 : (exponent << 52U) + mantissa;
  value = std::bit_cast<double>(magnitude | std::uint64_t{negative} << 63U);
  return true;
}

}  // namespace semspace::detail
