#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// acosh(1 + excess) for a register of values at once, to a few units in the last place. One call
// of the C library's logarithm takes longer than all the rest of a distance.

namespace semspace::detail {

template <int Bytes>
struct BulkMath {
  using Doubles = Pack<double, Bytes>;
  using Bits = Pack<std::uint64_t, Bytes>;

  /// For x >= 0. Halving the exponent guesses 1 / sqrt(x) within 4%; Newton's steps do the rest.
  [[gnu::always_inline]] static Doubles sqrt(const Doubles& x) {
    const Bits guess{0x5fe6'eb00'0000'0000 - (__builtin_bit_cast(Bits, x).lanes >> 1)};
    auto inverse = __builtin_bit_cast(Doubles, guess);
#pragma GCC unroll 4
    for (int step = 0; step < 4; ++step) {
      inverse.lanes *= 1.5 - 0.5 * x.lanes * inverse.lanes * inverse.lanes;
    }
    return {x.lanes * inverse.lanes};
  }

  /// For x >= 0. With 1 + x = 2^k (1 + f) and 1 + f within a factor sqrt(2) of 1, it is
  /// k ln 2 + 2 atanh(f / (2 + f)), whose series is short.
  [[gnu::always_inline]] static Doubles log1p(const Doubles& x) {
    constexpr auto lowest = std::bit_cast<std::uint64_t>(std::numbers::sqrt2 / 2);
    const auto whole = __builtin_bit_cast(Bits, Doubles{1 + x.lanes});
    const Bits exponent{(whole.lanes - lowest) >> 52};
    const auto reduced = __builtin_bit_cast(Doubles, Bits{whole.lanes - (exponent.lanes << 52)});
    // Only AVX-512 converts 64-bit integers, so k is written into the last digits of 2^52.
    const Bits marked{exponent.lanes | std::bit_cast<std::uint64_t>(0x1p52)};
    const Doubles k{__builtin_bit_cast(Doubles, marked).lanes - 0x1p52};

    const Doubles f{k.lanes == 0 ? x.lanes : reduced.lanes - 1};
    const Doubles s{f.lanes / (2 + f.lanes)};
    Doubles series{};
#pragma GCC unroll 10
    for (int odd = 19; odd > 0; odd -= 2)
      series.lanes = series.lanes * (s.lanes * s.lanes) + 2.0 / odd;
    return {k.lanes * std::numbers::ln2 + s.lanes * series.lanes};
  }

  [[gnu::always_inline]] static void distances_of_excesses(double* values) {
    const auto excess = Doubles::load(values);
    log1p({excess.lanes + sqrt({excess.lanes * (excess.lanes + 2)}).lanes}).store(values);
  }
};

/// `distance_of_excess` of each value, in place.
inline void distances_of_excesses(std::span<double> values) {
  dispatch([=]<class Isa>(Isa) {
    using Math = BulkMath<Isa::bytes>;
    constexpr Index lanes = Math::Doubles::size;
    const Index whole = std::ssize(values) / lanes * lanes;
    for (Index i = 0; i < whole; i += lanes) Math::distances_of_excesses(&values[i]);

    const auto rest = values.subspan(whole);
    std::array<double, lanes> padded{};
    std::ranges::copy(rest, padded.begin());
    Math::distances_of_excesses(padded.data());
    std::copy_n(padded.begin(), rest.size(), rest.begin());
  });
}

}  // namespace semspace::detail
