#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// ln x to a few units in the last place, for positive, normal x. With x = 2^e m and m near 1,
/// ln x = e ln 2 + 2 (s + s^3 / 3 + s^5 / 5 + ...), where s = (m - 1) / (m + 1).
template <int Bytes>
[[gnu::always_inline]] inline Pack<double, Bytes> logarithm(const Pack<double, Bytes>& x) noexcept {
  using Doubles = typename Pack<double, Bytes>::Lanes;
  using Bits = typename Pack<std::uint64_t, Bytes>::Lanes;
  constexpr auto bits_of = [](double value) { return __builtin_bit_cast(std::uint64_t, value); };
  constexpr std::uint64_t carry = bits_of(1) - bits_of(std::numbers::sqrt2 / 2);

  const auto bits = __builtin_bit_cast(Bits, x.lanes);
  const Bits biased = (bits + carry) >> 52U;
  const auto m = __builtin_bit_cast(Doubles, bits - (biased << 52U) + bits_of(1));
  const Doubles e = __builtin_bit_cast(Doubles, biased + bits_of(0x1p52)) - (0x1p52 + 1023);
  const Doubles s = (m - 1) / (m + 1);
  const Doubles square = s * s;
  Doubles series{};
#pragma GCC unroll 10
  for (int power = 19; power > 0; power -= 2) series = series * square + 2.0 / power;
  return {e * std::numbers::ln2 + s * series};
}

/// Replaces each value by its `logarithm`, several times faster than `std::log` would.
inline void take_logarithms(std::span<double> values) {
  dispatch([values]<class Isa>(Isa) {
    using Doubles = Pack<double, Isa::bytes>;
    std::size_t at = 0;
    for (; at + Doubles::size <= values.size(); at += Doubles::size) {
      logarithm(Doubles::load(&values[at])).store(&values[at]);
    }
    for (; at < values.size(); ++at)
      values[at] = logarithm(Doubles::broadcast(values[at])).lanes[0];
  });
}

}  // namespace semspace::detail
