#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// Between the 64 bits of a word and one bit in each of 64 bytes. GCC's vector types cannot say
// this, so it is spelt out for each instruction set.
namespace semspace::detail::bits {

template <class T>
using Group = std::array<T, 64>;

/// Sets bit k of byte i where bit i of `word` is set.
[[gnu::always_inline]] inline void spread_word(Baseline /*isa*/, Word word, Index k,
                                               Group<std::uint8_t>& bytes) {
  constexpr Word low_bits = 0x0101010101010101;
#pragma GCC unroll 8
  for (Index i = 0; i < 8; ++i) {
    const Word own_bits = ((word >> (8 * i)) & 0xff) * low_bits & 0x8040201008040201;
    Word eight = 0;
    std::memcpy(&eight, &bytes[8 * i], 8);
    eight |= (((own_bits + 0x7f * low_bits) >> 7) & low_bits) << k;
    std::memcpy(&bytes[8 * i], &eight, 8);
  }
}

/// Bit i is bit k of byte i.
[[gnu::always_inline]] inline Word gather_word(Baseline /*isa*/, const Group<std::uint8_t>& bytes,
                                               Index k) {
  constexpr Word low_bits = 0x0101010101010101;
  constexpr Word gather = 0x0102040810204080;  // Moves the low bit of each byte to the top byte.
  Word word = 0;
#pragma GCC unroll 8
  for (Index i = 0; i < 8; ++i) {
    Word eight = 0;
    std::memcpy(&eight, &bytes[8 * i], 8);
    word |= (((eight >> k) & low_bits) * gather >> 56) << (8 * i);
  }
  return word;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline void spread_word(Avx2 /*isa*/, Word word, Index k,
                                                Group<std::uint8_t>& bytes) {
  constexpr std::int64_t ones = 0x0101010101010101;
  const __m256i own_byte = _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones);
  const __m256i own_bit = _mm256_set1_epi64x(static_cast<std::int64_t>(0x8040201008040201));
  const __m256i mark = _mm256_set1_epi8(static_cast<char>(1 << k));
#pragma GCC unroll 2
  for (Index first = 0; first < 64; first += 32) {
    const __m256i copies = _mm256_set1_epi32(static_cast<int>(word >> first));
    const __m256i set = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(copies, own_byte) & own_bit, own_bit);
    auto* const half = reinterpret_cast<__m256i*>(&bytes[first]);
    _mm256_storeu_si256(half, _mm256_loadu_si256(half) | (set & mark));
  }
}

[[gnu::target("avx2")]] inline Word gather_word(Avx2 /*isa*/, const Group<std::uint8_t>& bytes,
                                                Index k) {
  Word word = 0;
#pragma GCC unroll 2
  for (Index first = 0; first < 64; first += 32) {
    const __m256i half = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&bytes[first]));
    const int top_bits = _mm256_movemask_epi8(_mm256_slli_epi64(half, static_cast<int>(7 - k)));
    word |= Word{static_cast<std::uint32_t>(top_bits)} << first;
  }
  return word;
}

[[gnu::target("avx512f,avx512bw")]] inline void spread_word(Avx512 /*isa*/, Word word, Index k,
                                                            Group<std::uint8_t>& bytes) {
  const __m512i marks = _mm512_maskz_set1_epi8(word, static_cast<char>(1 << k));
  _mm512_storeu_si512(bytes.data(), _mm512_loadu_si512(bytes.data()) | marks);
}

[[gnu::target("avx512f,avx512bw")]] inline Word gather_word(Avx512 /*isa*/,
                                                            const Group<std::uint8_t>& bytes,
                                                            Index k) {
  return _mm512_test_epi8_mask(_mm512_loadu_si512(bytes.data()),
                               _mm512_set1_epi8(static_cast<char>(1 << k)));
}
#endif

}  // namespace semspace::detail::bits
