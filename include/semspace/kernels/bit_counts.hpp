#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <semspace/kernels/bit_lanes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

// The kernel under every search: popcounts of a few probe rows against a block of item rows.
namespace semspace::detail::bits {

enum class Pairing : std::uint8_t { differing, shared };  // XOR or AND

inline constexpr Index block_items = 64;
using BlockCounts = std::array<std::int32_t, block_items>;

template <Pairing How, class L>
[[gnu::always_inline]] inline L paired(const L& a, const L& b) {
  return How == Pairing::differing ? a ^ b : a & b;
}

/// Counts for `Probes` probes and four items at once, so that each load serves several pairs.
/// The four sums of a probe travel through one horizontal addition as 16-bit fields.
template <Pairing How, class L, Index Probes>
[[gnu::always_inline]] inline void count_tile(const Word* const* probes, const Rows& items,
                                              Index first, BlockCounts* counts) {
  constexpr Index segment_words = 1016;  // Fewer than 2^16 bits.
  const Index size = row_words(items.dimensions);
  std::array<const Word*, 4> rows{};
#pragma GCC unroll 4
  for (Index i = 0; i < 4; ++i) rows[i] = items[std::min(first + i, items.count - 1)];

  for (Index start = 0; start < size; start += segment_words) {
    std::array<std::array<L, 4>, Probes> totals{};
    for (Index at = start; at < std::min(size, start + segment_words); at += L::size) {
#pragma GCC unroll 4
      for (Index p = 0; p < Probes; ++p) {
        const L probe = L::load(probes[p] + at);
#pragma GCC unroll 4
        for (Index i = 0; i < 4; ++i) {
          const L item = L::load(rows[i] + at);
          L pair = paired<How>(probe, item);
          count_bits(pair);
          totals[p][i].lanes += pair.lanes;
        }
      }
    }
#pragma GCC unroll 4
    for (Index p = 0; p < Probes; ++p) {
      const auto& t = totals[p];
      const Word fields = (t[0] | t[1] << 16 | t[2] << 32 | t[3] << 48).sum();
#pragma GCC unroll 4
      for (Index i = 0; i < 4; ++i)
        counts[p][first + i] = (start == 0 ? 0 : counts[p][first + i]) +
                               static_cast<std::int32_t>((fields >> (16 * i)) & 0xffff);
    }
  }
}

/// counts[p][i] = popcount(probes[p] paired with items[i]), for at most `block_items` items.
template <Pairing How>
void count_pairs(std::span<const Word* const> probes, Rows items, BlockCounts* counts) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    if (const Index size = row_words(items.dimensions); repays_carry_save<L>(size)) {
      for (Index i = 0; i < items.count; ++i) {
        for (Index p = 0; p < std::ssize(probes); ++p) {
          const auto pair = [probe = probes[p], item = items[i]](Index at)
                                __attribute__((always_inline)) {
                                  return paired<How>(L::load(probe + at), L::load(item + at));
                                };
          counts[p][i] = static_cast<std::int32_t>(count_row<L>(size, pair));
        }
      }
      return;
    }
    constexpr Index tall = Isa::registers == 32 ? 4 : 2;  // As the registers allow.
    for (Index first = 0; first < items.count; first += 4) {
      Index p = 0;
      for (; p + tall <= std::ssize(probes); p += tall)
        count_tile<How, L, tall>(&probes[p], items, first, counts + p);
      for (; p < std::ssize(probes); ++p)
        count_tile<How, L, 1>(&probes[p], items, first, counts + p);
    }
  });
}

}  // namespace semspace::detail::bits
