#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// The fast Walsh-Hadamard transform. Its first six stages stay in registers. Every instruction set
// adds in the same order and multiplies only by 1 and -1, so all give the same bits.
namespace semspace::detail {

inline constexpr Index least_hadamard_size = 64;

/// The stages from `Step` on that pair lanes of one register: (a, b) becomes (a + b, a - b).
template <int Step, class P, std::size_t... Lane>
[[gnu::always_inline]] inline void butterflies_within(P& pack, std::index_sequence<Lane...> lanes) {
  if constexpr (Step < P::size) {
    const typename P::Lanes signs{((Lane & Step) == 0 ? 1.0F : -1.0F)...};
    pack.lanes =
        __builtin_shufflevector(pack.lanes, pack.lanes, (Lane ^ Step)...) + pack.lanes * signs;
    butterflies_within<2 * Step>(pack, lanes);
  }
}

template <class P>
[[gnu::always_inline]] inline void butterfly(P& a, P& b) {
  const P sum{a.lanes + b.lanes};
  b.lanes = a.lanes - b.lanes;
  a.lanes = sum.lanes;
}

template <class P>
[[gnu::always_inline]] inline void transform_block(std::span<const float> in, const float* signs,
                                                   float* out) {
  constexpr int count = least_hadamard_size / P::size;
  const Index size = std::ssize(in);
  for (Index first = 0; first < size; first += least_hadamard_size) {
    std::array<P, count> packs;
#pragma GCC unroll 16
    for (int i = 0; i < count; ++i) {
      const Index at = first + i * P::size;
      packs[i].lanes = P::load(&in[at]).lanes * P::load(signs + at).lanes;
      butterflies_within<1>(packs[i], std::make_index_sequence<P::size>());
    }
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; ++stage) {
#pragma GCC unroll 16
      for (int i = 0; i < count; ++i) {
        const int partner = i ^ (1 << stage);
        if (i < partner && partner < count) butterfly(packs[i], packs[partner]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < count; ++i) packs[i].store(out + first + i * P::size);
  }
  for (Index step = least_hadamard_size; step < size; step *= 2) {
    for (float* low = out; low < out + size; low += 2 * step) {
#pragma GCC unroll 4
      for (Index at = 0; at < step; at += P::size) {
        P a = P::load(low + at);
        P b = P::load(low + step + at);
        butterfly(a, b);
        a.store(low + at);
        b.store(low + step + at);
      }
    }
  }
}

/// Block b of `out` is H (block b of `signs` * in), with H unscaled. A block is as long as `in`, a
/// power of two from `least_hadamard_size`. With one block, `out` may be `in`.
inline void signed_hadamard(std::span<const float> in, std::span<const float> signs, float* out) {
  dispatch([=]<class Isa>(Isa) {
    for (std::size_t first = 0; first < signs.size(); first += in.size())
      transform_block<Pack<float, std::min(Isa::bytes, 32)>>(in, &signs[first], out + first);
  });
}

}  // namespace semspace::detail
