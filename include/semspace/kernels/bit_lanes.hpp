#pragma once

#include <bit>
#include <concepts>

#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/pack.hpp>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// Bitwise logic on one vector register of words.
namespace semspace::detail::bits {

template <int Bytes>
using Lanes = Pack<Word, Bytes>;

template <int Bytes>
[[gnu::always_inline]] inline Lanes<Bytes> operator^(const Lanes<Bytes>& a, const Lanes<Bytes>& b) {
  return {a.lanes ^ b.lanes};
}
template <int Bytes>
[[gnu::always_inline]] inline Lanes<Bytes> operator&(const Lanes<Bytes>& a, const Lanes<Bytes>& b) {
  return {a.lanes & b.lanes};
}
template <int Bytes>
[[gnu::always_inline]] inline Lanes<Bytes> operator|(const Lanes<Bytes>& a, const Lanes<Bytes>& b) {
  return {a.lanes | b.lanes};
}
template <int Bytes>
[[gnu::always_inline]] inline Lanes<Bytes> operator<<(const Lanes<Bytes>& a, Index bits) {
  return {a.lanes << bits};
}
template <int Bytes>
[[gnu::always_inline]] inline Lanes<Bytes> operator>>(const Lanes<Bytes>& a, Index bits) {
  return {a.lanes >> bits};
}

/// All ones or all zeros.
template <class L>
[[gnu::always_inline]] inline L filled(bool bit) {
  return bit ? L{~L{}.lanes} : L{};
}

/// Ones at the components that a row holds from word `at` on, zeros in its padding.
template <class L>
[[gnu::always_inline]] inline L used_lanes(int dimensions, Index at) {
  L used = filled<L>(true);
  if (64 * (at + L::size) > dimensions) {
    for (int lane = 0; lane < L::size; ++lane) used.lanes[lane] = used_bits(dimensions, at + lane);
  }
  return used;
}

/// A full adder at every bit: `digit` becomes the sum of the three, and `carry` their carry.
template <int Bytes>
[[gnu::always_inline]] inline void add_bits(Lanes<Bytes>& digit, Lanes<Bytes>& carry,
                                            const Lanes<Bytes>& addend) {
  const Lanes<Bytes> half = digit ^ addend;
  const Lanes<Bytes> sum = half ^ carry;
  carry = (digit & addend) | (half & carry);
  digit = sum;
}

#if defined(__x86_64__)
/// Two three-input instructions, where compilers find only a longer form.
[[gnu::target("avx512f")]] inline void add_bits(Lanes<64>& digit, Lanes<64>& carry,
                                                const Lanes<64>& addend) {
  constexpr int parity = 0x96;
  constexpr int majority = 0xe8;
  const auto a = __m512i(digit.lanes);
  const auto b = __m512i(carry.lanes);
  const auto c = __m512i(addend.lanes);
  digit.lanes = Lanes<64>::Lanes(_mm512_ternarylogic_epi64(a, b, c, parity));
  carry.lanes = Lanes<64>::Lanes(_mm512_ternarylogic_epi64(b, a, c, majority));
}
#endif

/// Replaces each word by the number of its set bits. GCC's vector types have no such operation,
/// so it is spelt out for each instruction set.
[[gnu::always_inline]] inline void count_bits(Lanes<16>& words) {
#if defined(__x86_64__)
  auto x = words.lanes;
  x -= (x >> 1) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  words.lanes = Lanes<16>::Lanes(_mm_sad_epu8(__m128i(x), __m128i{}));
#else
  for (int lane = 0; lane < Lanes<16>::size; ++lane)
    words.lanes[lane] = static_cast<Word>(std::popcount(Word{words.lanes[lane]}));
#endif
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline void count_bits(Lanes<32>& words) {
  constexpr Word nibbles = 0x0f0f0f0f0f0f0f0f;
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i low = _mm256_shuffle_epi8(table, __m256i(words.lanes & nibbles));
  const __m256i high = _mm256_shuffle_epi8(table, __m256i((words.lanes >> 4) & nibbles));
  words.lanes = Lanes<32>::Lanes(_mm256_sad_epu8(low + high, __m256i{}));
}

[[gnu::target("avx512f,avx512vpopcntdq")]] inline void count_bits(Lanes<64>& words) {
  words.lanes = Lanes<64>::Lanes(_mm512_popcnt_epi64(__m512i(words.lanes)));
}
#endif

/// Whether `count_row` beats a popcount of every register. AVX-512 has an instruction for that.
template <class L>
[[gnu::always_inline]] inline bool repays_carry_save(Index words) {
  return L::size < 8 && words >= 16 * L::size;
}

/// The set bits in `load(at)` over so many words. In a long row, carry-save adders reduce four
/// registers to one before each popcount (Harley and Seal's method).
template <class L, std::invocable<Index> Load>
[[gnu::always_inline]] inline Index count_row(Index words, const Load& load) {
  L total{};
  Index at = 0;
  if (repays_carry_save<L>(words)) {
    L ones{};
    L twos{};
    for (; at + 4 * L::size <= words; at += 4 * L::size) {
      L first = load(at);
      L second = load(at + 2 * L::size);
      add_bits(ones, first, load(at + L::size));
      add_bits(ones, second, load(at + 3 * L::size));
      add_bits(twos, first, second);
      count_bits(first);
      total.lanes += first.lanes;
    }
    count_bits(ones);
    count_bits(twos);
    total.lanes = (total.lanes << 2) + (twos.lanes << 1) + ones.lanes;
  }
  for (; at < words; at += L::size) {
    L last = load(at);
    count_bits(last);
    total.lanes += last.lanes;
  }
  return static_cast<Index>(total.sum());
}

}  // namespace semspace::detail::bits
