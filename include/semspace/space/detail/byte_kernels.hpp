#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/types.hpp>

// Products of 8-bit vectors. Rows are stored in strips of 64, four axes to a 32-bit word and the
// words of all 64 rows side by side. One instruction then advances a register's worth of rows by
// four axes, nothing is ever summed across lanes, and memory is read straight through.

namespace semspace::detail {

inline constexpr int strip_rows = 64;
inline constexpr int axes_per_word = 4;

/// A row's codes are stored unsigned, with this added.
inline constexpr int code_bias = 128;

/// The largest code of a probe. Without VNNI, pairs of products must fit in 16 bits.
template <class Isa>
inline constexpr int probe_code_limit = std::same_as<Isa, Avx512> ? 127 : 64;

/// Adds to each lane the products of its four unsigned bytes in `rows` with the four signed bytes
/// of `probe`.
[[gnu::always_inline]] inline void add_byte_products(Pack<std::int32_t, 16>& sums,
                                                     const Pack<std::int32_t, 16>& rows,
                                                     std::int32_t probe) noexcept {
  using Words = Pack<std::int32_t, 16>;
  using Signed = Pack<std::int16_t, 16>::Lanes;
  const auto left = __builtin_bit_cast(Signed, rows.lanes);
  const auto right = __builtin_bit_cast(Signed, Words::broadcast(probe).lanes);
  const Signed pairs = (left & 0xff) * (right << 8 >> 8) + (left >> 8 & 0xff) * (right >> 8);
  const auto halves = __builtin_bit_cast(Words::Lanes, pairs);
  sums.lanes += (halves << 16 >> 16) + (halves >> 16);
}

#if defined(__x86_64__)
// NOLINTBEGIN(portability-simd-intrinsics): no compiler finds these instructions by itself

[[gnu::target("avx2")]] inline void add_byte_products(Pack<std::int32_t, 32>& sums,
                                                      const Pack<std::int32_t, 32>& rows,
                                                      std::int32_t probe) noexcept {
  const __m256i pairs =
      _mm256_maddubs_epi16(__builtin_bit_cast(__m256i, rows.lanes), _mm256_set1_epi32(probe));
  sums.lanes +=
      __builtin_bit_cast(decltype(sums.lanes), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

[[gnu::target("avx512f,avx512vnni")]] inline void add_byte_products(
    Pack<std::int32_t, 64>& sums, const Pack<std::int32_t, 64>& rows, std::int32_t probe) noexcept {
  sums.lanes = __builtin_bit_cast(
      decltype(sums.lanes),
      _mm512_dpbusd_epi32(__builtin_bit_cast(__m512i, sums.lanes),
                          __builtin_bit_cast(__m512i, rows.lanes), _mm512_set1_epi32(probe)));
}

// NOLINTEND(portability-simd-intrinsics)
#endif

/// A vector is step * (codes + a remainder).
struct Rounding {
  float step = 0;
  float error = 0;   ///< At least the remainder's length.
  float length = 0;  ///< The length of the codes.
};

/// The `Rounding` of each row of a strip.
struct alignas(64) StripRounding {
  std::array<float, strip_rows> step;
  std::array<float, strip_rows> error;
  std::array<float, strip_rows> length;
};

/// A probe of length 1 as signed bytes.
struct ProbeCodes {
  const std::int32_t* words = nullptr;
  std::int32_t bias = 0;  ///< What `code_bias` adds to every product.
  float step = 0;
  float error = 0;  ///< At least the length of what rounding took from the probe.
};

/// Upper bounds on the products of one probe with the rows of a strip.
struct alignas(64) StripBounds {
  std::array<float, strip_rows> rows;
  float highest;

  /// A bit for each row whose bound is not below `least`.
  [[nodiscard]] std::uint64_t reaching(float least) const noexcept {
    using Floats = Pack<float, 16>;
    using Bits = Pack<std::uint32_t, 16>;
    std::array<Bits, 2> halves{};
#pragma GCC unroll 16
    for (int at = 0; at < strip_rows; at += Floats::size) {
      const auto below = Floats::load(rows.data() + at).lanes < least;
      const Bits::Lanes bits = Bits::Lanes{1, 2, 4, 8} << (at % 32);
      halves[at / 32].lanes |= __builtin_bit_cast(Bits::Lanes, below) & bits;
    }
    return ~(std::uint64_t{halves[1].sum()} << 32U | halves[0].sum());
  }
};

template <int Bytes>
[[gnu::always_inline]] inline Pack<float, Bytes> larger(const Pack<float, Bytes>& a,
                                                        const Pack<float, Bytes>& b) noexcept {
  return {b.lanes > a.lanes ? b.lanes : a.lanes};
}

template <int Bytes>
[[gnu::always_inline]] inline float largest_lane(const Pack<float, Bytes>& pack) noexcept {
  if constexpr (Bytes == 16) {
    return std::max(std::max(pack.lanes[0], pack.lanes[1]), std::max(pack.lanes[2], pack.lanes[3]));
  } else {
    using Halves = std::array<Pack<float, Bytes / 2>, 2>;
    const auto halves = __builtin_bit_cast(Halves, pack.lanes);
    return largest_lane(larger(halves[0], halves[1]));
  }
}

/// Vectors given to `round_to_bytes` are padded with zeros to a multiple of this.
inline constexpr Index rounding_grain = 16;

/// Writes each value as the nearest whole number of steps, up to `limit`, plus `bias`.
template <class Isa>
[[gnu::always_inline]] inline Rounding round_to_bytes(const float* values, Index size, int limit,
                                                      int bias, std::uint8_t* bytes) noexcept {
  using Floats = Pack<float, Isa::bytes>;
  using Words = Pack<std::int32_t, Isa::bytes>;
  using Bytes = Pack<std::uint8_t, Floats::size>;
  Floats peaks{};
  for (Index at = 0; at < size; at += Floats::size) {
    const Floats pack = Floats::load(values + at);
    peaks = larger(larger(peaks, pack), Floats{-pack.lanes});
  }
  const float peak = std::max(largest_lane(peaks), 1e-30F);
  if (peak > 1e30F) {  // too large to bound in floats, so the row always gets its exact score
    std::fill_n(bytes, size, static_cast<std::uint8_t>(bias));
    return {.step = 1, .error = std::numeric_limits<float>::infinity()};
  }
  const float steps_per_unit = static_cast<float>(limit) / peak;
  Floats errors{};
  Floats lengths{};
  for (Index at = 0; at < size; at += Floats::size) {
    const Floats exact{Floats::load(values + at).lanes * steps_per_unit};
    // The conversion truncates, which rounds a positive number down.
    const Words codes{__builtin_convertvector(exact.lanes + 128.5F, typename Words::Lanes) - 128};
    const Floats rounded{__builtin_convertvector(codes.lanes, typename Floats::Lanes)};
    errors.lanes += (exact.lanes - rounded.lanes) * (exact.lanes - rounded.lanes);
    lengths.lanes += rounded.lanes * rounded.lanes;
    Bytes{__builtin_convertvector(codes.lanes + bias, typename Bytes::Lanes)}.store(bytes + at);
  }
  constexpr float margin = 1.01F;  // covers the rounding of both sums, up to 65,536 terms
  return {peak / static_cast<float>(limit), margin * std::sqrt(errors.sum()),
          margin * std::sqrt(lengths.sum())};
}

/// Bounds the products of `Probes` probes with a strip whose rows have `words` words each.
template <int Probes, class Isa>
[[gnu::always_inline]] inline void bound_strip(const std::int32_t* strip, Index words,
                                               const StripRounding& rounding,
                                               const ProbeCodes* probes, StripBounds* bounds) {
  using Words = Pack<std::int32_t, Isa::bytes>;
  using Floats = Pack<float, Isa::bytes>;
  constexpr int packs = Isa::registers == 32 || Probes == 1 ? 4 : 6 / Probes;
  std::array<Floats, Probes> highest;
  constexpr Floats lowest{typename Floats::Lanes{} - std::numeric_limits<float>::infinity()};
  highest.fill(lowest);
  for (Index first = 0; first < strip_rows; first += packs * Words::size) {
    std::array<std::array<Words, packs>, Probes> sums;
#pragma GCC unroll 8
    for (int p = 0; p < Probes; ++p) {
#pragma GCC unroll 8
      for (int j = 0; j < packs; ++j) sums[p][j] = Words::broadcast(-probes[p].bias);
    }
    for (Index word = 0; word < words; ++word) {
      std::array<Words, packs> rows;
#pragma GCC unroll 8
      for (int j = 0; j < packs; ++j) {
        rows[j] = Words::load(strip + word * strip_rows + first + j * Words::size);
      }
#pragma GCC unroll 8
      for (int p = 0; p < Probes; ++p) {
#pragma GCC unroll 8
        for (int j = 0; j < packs; ++j)
          add_byte_products(sums[p][j], rows[j], probes[p].words[word]);
      }
    }
#pragma GCC unroll 8
    for (int p = 0; p < Probes; ++p) {
#pragma GCC unroll 8
      for (int j = 0; j < packs; ++j) {
        const Index at = first + j * Words::size;
        Floats bound = Floats::load(rounding.error.data() + at);
        bound.lanes += Floats::load(rounding.length.data() + at).lanes * probes[p].error;
        bound.lanes +=
            __builtin_convertvector(sums[p][j].lanes, typename Floats::Lanes) * probes[p].step;
        bound.lanes *= Floats::load(rounding.step.data() + at).lanes;
        bound.store(bounds[p].rows.data() + at);
        highest[p] = larger(highest[p], bound);
      }
    }
  }
#pragma GCC unroll 8
  for (int p = 0; p < Probes; ++p) bounds[p].highest = largest_lane(highest[p]);
}

}  // namespace semspace::detail
