#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/sketch.hpp>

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

/// The `Sketch` of each row of a strip.
struct alignas(64) StripSketches {
  using Column = std::array<float, strip_rows>;
  std::array<Column, main_directions> along;
  Column step;
  Column error;
  Column length;
  Column margin;

  void set(std::size_t row, const Sketch& sketch) noexcept {
    for (int k = 0; k < main_directions; ++k) along[k][row] = sketch.along[k];
    step[row] = sketch.step;
    error[row] = sketch.error;
    length[row] = sketch.length;
    margin[row] = sketch.margin();
  }
};

/// A probe of length 1, with signed codes.
struct ProbeCodes {
  const std::int32_t* words = nullptr;
  std::int32_t bias = 0;  ///< What `code_bias` adds to every product.
  std::array<float, main_directions> along{};
  float step = 0;
  float error = 0;
  float rest = 0;  ///< At least the length of what the main directions leave.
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

/// The bound that `Sieve` derives, for the rows from `at` on, given their products of codes.
template <int Bytes>
[[gnu::always_inline]] inline Pack<float, Bytes> bound_rows(
    const Pack<std::int32_t, Bytes>& products, const StripSketches& rows, Index at,
    const ProbeCodes& probe) noexcept {
  using Floats = Pack<float, Bytes>;
  Floats bound = Floats::load(rows.margin.data() + at);
#pragma GCC unroll 8
  for (int k = 0; k < main_directions; ++k) {
    bound.lanes += Floats::load(rows.along[k].data() + at).lanes * probe.along[k];
  }
  bound.lanes += Floats::load(rows.error.data() + at).lanes * probe.rest;
  bound.lanes += Floats::load(rows.length.data() + at).lanes * probe.error;
  bound.lanes += __builtin_convertvector(products.lanes, typename Floats::Lanes) * probe.step *
                 Floats::load(rows.step.data() + at).lanes;
  return bound;
}

/// Bounds the products of `Probes` probes with a strip whose rows have `words` words each.
template <int Probes, class Isa>
[[gnu::always_inline]] inline void bound_strip(const std::int32_t* strip, Index words,
                                               const StripSketches& sketches,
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
        const Floats bound = bound_rows(sums[p][j], sketches, at, probes[p]);
        bound.store(bounds[p].rows.data() + at);
        highest[p] = larger(highest[p], bound);
      }
    }
  }
#pragma GCC unroll 8
  for (int p = 0; p < Probes; ++p) bounds[p].highest = largest_lane(highest[p]);
}

}  // namespace semspace::detail
