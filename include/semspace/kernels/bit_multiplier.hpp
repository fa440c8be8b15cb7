#pragma once

#include <algorithm>
#include <array>

#include <semspace/kernels/bit_lanes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

// Products by shifting and adding, a register of components at a time. For each digit of b, a is
// added to a running sum, whose lowest digit is then final and is shifted out.
namespace semspace::detail::bits {

/// The second factor: a digit k counts for 2^k, or for -2^k, where its plane is set.
struct Multiplier {
  Index digits;
  __uint128_t used;      ///< The digits that are set anywhere.
  __uint128_t negative;  ///< Those that count negatively.
  const Word* planes;    ///< Null for one number that is the same in every component.
};

/// Calls `step(j)` for each j below `Width`, written out so that GCC keeps arrays in registers.
/// With the greatest width, it loops to `count` instead.
template <Index Width, class Step>
[[gnu::always_inline]] inline void for_each_digit(Index count, const Step& step) {
  if constexpr (Width == max_planes) {
    for (Index j = 0; j < count; ++j) step(j);
  } else if constexpr (Width > 0) {
    for_each_digit<Width - 1>(count, step);
    step(Width - 1);
  }
}

/// `Width` is no less than the planes of `a`.
template <class L, Index Width>
[[gnu::always_inline]] inline void multiply_columns(Word* out, Rows a, Multiplier b) {
  const Index top = (Width == max_planes ? a.count : Width) - 1;
  const Index stride = row_words(a.dimensions);
  for (Index at = 0; at < stride; at += L::size) {
    std::array<L, Width> factor;
    std::array<L, Width + 1> sum;  // Its digit j is at j + 1, so that adding can also shift it.
    for_each_digit<Width>(a.count, [&](Index j) __attribute__((always_inline)) {
      factor[j].lanes = L::load(a.words + std::min(j, a.count - 1) * stride + at).lanes;
      sum[j + 1].lanes = L{}.lanes;
    });
    Multiplier rest = b;
    for (Index k = 0; k < b.digits; ++k, rest.used >>= 1, rest.negative >>= 1) {
      for_each_digit<Width>(a.count, [&](Index j) __attribute__((always_inline)) {
        sum[j].lanes = sum[j + 1].lanes;
      });
      if ((rest.used & 1) != 0) {
        const L digit = b.planes != nullptr ? L::load(b.planes + k * stride + at) : filled<L>(true);
        const L minus = filled<L>((rest.negative & 1) != 0);
        L carry = minus;
        for_each_digit<Width>(a.count, [&](Index j) __attribute__((always_inline)) {
          add_bits(sum[j], carry, (factor[j] & digit) ^ minus);
        });
        sum[top + 1].lanes ^= ((factor[top] & digit) ^ minus ^ carry).lanes;
      }
      sum[0].store(out + k * stride + at);
    }
    for_each_digit<Width>(a.count, [&](Index j) __attribute__((always_inline)) {
      if (j < a.count) sum[j + 1].store(out + (b.digits + j) * stride + at);
    });
  }
}

/// Writes the `a.count + b.digits` planes of the product. Neither may be 0.
inline void multiply_planes(Word* out, Rows a, Multiplier b) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    if (a.count <= 4) return multiply_columns<L, 4>(out, a, b);
    if (a.count <= 8) return multiply_columns<L, 8>(out, a, b);
    multiply_columns<L, max_planes>(out, a, b);
  });
}

}  // namespace semspace::detail::bits
