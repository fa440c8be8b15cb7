#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// A bit from each float, for whole words of them. GCC's vector types cannot gather the top bits of
// a register, so that is spelt out.
namespace semspace::detail::bits {

[[gnu::always_inline]] inline Word top_bits(const Pack<float, 16>& values) {
#if defined(__x86_64__)
  return static_cast<Word>(_mm_movemask_ps(__m128(values.lanes)));
#else
  const auto top = __builtin_bit_cast(Pack<std::uint32_t, 16>, values).lanes >> 31;
  return top[0] | top[1] << 1 | top[2] << 2 | top[3] << 3;
#endif
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline Word top_bits(const Pack<float, 32>& values) {
  return static_cast<Word>(_mm256_movemask_ps(__m256(values.lanes)));
}
#endif

/// Bit i is set where value i is negative or, given phases, where sin(2 pi (value + phase)) is.
/// That is the sign of the sum less its nearest whole number.
inline void pack_signs(std::span<const float> values, const float* phases, Word* row) {
  dispatch([=]<class Isa>(Isa) {
    using P = Pack<float, std::min(Isa::bytes, 32)>;
    constexpr float rounder = 0x1.8p23F;
    for (Index at = 0; at < std::ssize(values); at += 64) {
      Word word = 0;
      if (phases == nullptr) {
#pragma GCC unroll 16
        for (Index i = 0; i < 64; i += P::size) word |= top_bits(P::load(&values[at + i])) << i;
      } else {
#pragma GCC unroll 16
        for (Index i = 0; i < 64; i += P::size) {
          const P turns{P::load(&values[at + i]).lanes + P::load(phases + at + i).lanes};
          word |= top_bits(P{turns.lanes - ((turns.lanes + rounder) - rounder)}) << i;
        }
      }
      row[at / 64] = word;
    }
  });
}

}  // namespace semspace::detail::bits
