#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>

// Products of 8-bit vectors. Rows are stored in blocks of 64, four axes to a 32-bit word and the
// words of all 64 rows side by side. One instruction then advances a register's worth of rows by
// four axes, nothing is ever summed across lanes, and memory is read straight through.
//
// Only AVX-512 adds products of bytes straight into 32 bits. Elsewhere, widening costs as much as
// multiplying, so each half of a word is summed in 16 bits over a *run* of words. Those sums may
// wrap on the way, because a query is rounded so coarsely that they end in range.

namespace semspace::detail {

inline constexpr int block_rows = 64;
inline constexpr int axes_per_word = 4;
inline constexpr int words_per_run = 8;
inline constexpr int axes_per_run = words_per_run * axes_per_word;

template <class Isa>
inline constexpr bool sums_in_runs = !std::same_as<Isa, Avx512>;

/// The whole numbers that a vector is rounded to.
struct CodeRange {
  int limit;          ///< Codes run from -`limit` to `limit`.
  int bias = 0;       ///< They are stored with this added.
  int run_limit = 0;  ///< Unless 0, a limit on the sum of their sizes over half a run.
};

inline constexpr CodeRange row_range{.limit = 127, .bias = 128};

/// AVX2 also needs each pair of products with biased codes to fit in 16 bits.
template <class Isa>
inline constexpr CodeRange query_range =
    sums_in_runs<Isa> ? CodeRange{.limit = 64, .run_limit = INT16_MAX / row_range.limit}
                      : CodeRange{.limit = 127};

/// Which 16 bits of its word an axis is summed in.
constexpr std::size_t half_of(std::size_t axis) noexcept { return axis / 2 % 2; }

/// A query's signed codes.
struct QueryWords {
  std::vector<std::int32_t> words;
  std::vector<std::int32_t> starts;  ///< From `run_starts`.
};

/// What the sums of each run start from, to cancel the rows' bias.
template <class Isa>
std::vector<std::int32_t> run_starts(std::span<const std::uint8_t> query) {
  const auto pair_at = [&](std::size_t axis) {
    return row_range.bias *
           (static_cast<std::int8_t>(query[axis]) + static_cast<std::int8_t>(query[axis + 1]));
  };
  std::vector<std::int32_t> starts;
  const std::size_t run = sums_in_runs<Isa> ? axes_per_run : query.size();
  for (std::size_t first = 0; first < query.size(); first += run) {
    std::array<std::int32_t, 2> halves{};
    for (std::size_t axis = first; axis < std::min(first + run, query.size());
         axis += axes_per_word) {
      halves[0] -= pair_at(axis);
      halves[1] -= pair_at(axis + 2);
    }
    starts.push_back(sums_in_runs<Isa> ? halves[1] << 16 | (halves[0] & 0xffff)
                                       : halves[0] + halves[1]);
  }
  return starts;
}

/// Adds to `sums` the products of the unsigned bytes of `rows` with the signed bytes of `query`.
[[gnu::always_inline]] inline void add_byte_products(Pack<std::uint16_t, 16>& sums,
                                                     const Pack<std::int32_t, 16>& rows,
                                                     std::int32_t query) noexcept {
  using Halves = Pack<std::uint16_t, 16>::Lanes;
  const auto left = __builtin_bit_cast(Halves, rows.lanes);
  const auto right = __builtin_bit_cast(Pack<std::int16_t, 16>::Lanes,
                                        Pack<std::int32_t, 16>::broadcast(query).lanes);
  sums.lanes += (left & 0xff) * __builtin_bit_cast(Halves, right << 8 >> 8) +
                (left >> 8) * __builtin_bit_cast(Halves, right >> 8);
}

/// Adds both signed halves of each word of `sums` to `totals`.
[[gnu::always_inline]] inline void add_halves(Pack<std::int32_t, 16>& totals,
                                              const Pack<std::uint16_t, 16>& sums) noexcept {
  const auto words = __builtin_bit_cast(decltype(totals.lanes), sums.lanes);
  totals.lanes += (words << 16 >> 16) + (words >> 16);
}

#if defined(__x86_64__)
// NOLINTBEGIN(portability-simd-intrinsics): no compiler finds these instructions by itself

[[gnu::target("avx2")]] inline void add_byte_products(Pack<std::uint16_t, 32>& sums,
                                                      const Pack<std::int32_t, 32>& rows,
                                                      std::int32_t query) noexcept {
  sums.lanes += __builtin_bit_cast(
      decltype(sums.lanes),
      _mm256_maddubs_epi16(__builtin_bit_cast(__m256i, rows.lanes), _mm256_set1_epi32(query)));
}

[[gnu::target("avx2")]] inline void add_halves(Pack<std::int32_t, 32>& totals,
                                               const Pack<std::uint16_t, 32>& sums) noexcept {
  totals.lanes += __builtin_bit_cast(
      decltype(totals.lanes),
      _mm256_madd_epi16(__builtin_bit_cast(__m256i, sums.lanes), _mm256_set1_epi16(1)));
}

[[gnu::target("avx512f,avx512vnni")]] inline void add_byte_products(
    Pack<std::int32_t, 64>& sums, const Pack<std::int32_t, 64>& rows, std::int32_t query) noexcept {
  sums.lanes = __builtin_bit_cast(
      decltype(sums.lanes),
      _mm512_dpbusd_epi32(__builtin_bit_cast(__m512i, sums.lanes),
                          __builtin_bit_cast(__m512i, rows.lanes), _mm512_set1_epi32(query)));
}

// NOLINTEND(portability-simd-intrinsics)
#endif

/// A sum for each of `Queries` queries and each of `Packs` registers' worth of rows.
template <class Sum, int Queries, int Packs, class Isa>
using ProductTile = std::array<std::array<Pack<Sum, Isa::bytes>, Packs>, Queries>;

/// The sums of the run that begins at word `begin`, for the first rows from `rows` on.
template <class Sum, int Queries, int Packs, class Isa, std::derived_from<QueryWords> Query>
[[gnu::always_inline]] inline void sum_run(ProductTile<Sum, Queries, Packs, Isa>& sums,
                                           const std::int32_t* rows, const Query* queries,
                                           Index begin, Index end, Index words) {
  using Words = Pack<std::int32_t, Isa::bytes>;
#pragma GCC unroll 8
  for (int p = 0; p < Queries; ++p) {
    const Words start = Words::broadcast(queries[p].starts[begin / words_per_run]);
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) {
      sums[p][j].lanes = __builtin_bit_cast(decltype(sums[p][j].lanes), start.lanes);
    }
  }
  for (Index word = begin; word < end; ++word) {
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) {
      const std::int32_t* const from = rows + word * block_rows + j * Words::size;
      // A lone query waits for memory, so it asks for the same place in the next block.
      if (Queries == 1 && j * Isa::bytes % 64 == 0) __builtin_prefetch(from + words * block_rows);
      const Words codes = Words::load(from);
#pragma GCC unroll 8
      for (int p = 0; p < Queries; ++p)
        add_byte_products(sums[p][j], codes, queries[p].words[word]);
    }
  }
}

/// The products of the queries with the first rows from `rows` on, which have `words` words each.
template <int Queries, int Packs, class Isa, std::derived_from<QueryWords> Query>
[[gnu::always_inline]] inline void byte_products(
    ProductTile<std::int32_t, Queries, Packs, Isa>& totals, const std::int32_t* rows, Index words,
    const Query* queries) {
  if constexpr (sums_in_runs<Isa>) {
#pragma GCC unroll 8
    for (int p = 0; p < Queries; ++p) {
#pragma GCC unroll 8
      for (int j = 0; j < Packs; ++j) totals[p][j] = Pack<std::int32_t, Isa::bytes>{};
    }
    for (Index begin = 0; begin < words; begin += words_per_run) {
      ProductTile<std::uint16_t, Queries, Packs, Isa> sums;
      sum_run<std::uint16_t, Queries, Packs, Isa>(sums, rows, queries, begin,
                                                  std::min(begin + words_per_run, words), words);
#pragma GCC unroll 8
      for (int p = 0; p < Queries; ++p) {
#pragma GCC unroll 8
        for (int j = 0; j < Packs; ++j) add_halves(totals[p][j], sums[p][j]);
      }
    }
  } else {
    sum_run<std::int32_t, Queries, Packs, Isa>(totals, rows, queries, 0, words, words);
  }
}

}  // namespace semspace::detail
