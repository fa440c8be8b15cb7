#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <semspace/core/types.hpp>
#include <semspace/kernels/byte_products.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/quantize.hpp>

// Upper bounds on dot products, from quantised vectors.
//
// A row is x = P a + s c + e, with the main directions P, a step s, whole numbers c and a small
// remainder e. A query is q = P b + r, and r = t d + f in the same way. Both s c + e and r are
// orthogonal to P, so by the Cauchy-Schwarz inequality
//
//     x . q  =  a . b + s t (c . d) + e . r + s c . f
//           <=  a . b + s t (c . d) + |e| |r| + |s c| |f|
//
// The only long sum in it is c . d, a product of bytes. The rest is added while that is still in
// registers.

namespace semspace::detail {

/// The most queries that are bounded together: as many as have room in registers.
inline constexpr int queries_per_tile = 6;

/// The `CodeSummary` of each row of a block, with each member side by side.
struct BlockSummaries {
  using Column = std::array<float, block_rows>;
  std::array<Column, main_directions> along;
  Column step;
  Column error;
  Column length;
  Column margin;

  void set(std::size_t row, const CodeSummary& summary) noexcept {
    for (int k = 0; k < main_directions; ++k) along[k][row] = summary.along[k];
    step[row] = summary.step;
    error[row] = summary.error;
    length[row] = summary.length;
    margin[row] = summary.margin();
  }
};

/// Upper bounds on the products of one query with the rows of a block.
struct alignas(64) BlockBounds {
  std::array<float, block_rows> rows;
  float highest;

  /// A bit for each row whose bound is not below `least`.
  [[nodiscard]] std::uint64_t reaching(float least) const noexcept {
    using Floats = Pack<float, 16>;
    using Bits = Pack<std::uint32_t, 16>;
    std::array<Bits, 2> halves{};
#pragma GCC unroll 16
    for (int at = 0; at < block_rows; at += Floats::size) {
      const auto below = Floats::load(rows.data() + at).lanes < least;
      const Bits::Lanes bits = Bits::Lanes{1, 2, 4, 8} << (at % 32);
      halves[at / 32].lanes |= __builtin_bit_cast(Bits::Lanes, below) & bits;
    }
    return ~(std::uint64_t{halves[1].sum()} << 32U | halves[0].sum());
  }
};

/// The bound for the rows from `at` on, given their products of codes.
template <int Bytes>
[[gnu::always_inline]] inline Pack<float, Bytes> bound_rows(
    const Pack<std::int32_t, Bytes>& products, const BlockSummaries& rows, Index at,
    const QuantizedQuery& query) noexcept {
  using Floats = Pack<float, Bytes>;
  Floats bound = Floats::load(rows.margin.data() + at);
#pragma GCC unroll 8
  for (int k = 0; k < main_directions; ++k) {
    bound.lanes += Floats::load(rows.along[k].data() + at).lanes * query.along[k];
  }
  bound.lanes += Floats::load(rows.error.data() + at).lanes * query.rest;
  bound.lanes += Floats::load(rows.length.data() + at).lanes * query.error;
  bound.lanes += __builtin_convertvector(products.lanes, typename Floats::Lanes) * query.step *
                 Floats::load(rows.step.data() + at).lanes;
  return bound;
}

/// Bounds the products of `Queries` queries with a block whose rows have `words` words each.
template <int Queries, class Isa>
[[gnu::always_inline]] inline void bound_tile(const std::int32_t* block, Index words,
                                              const BlockSummaries& summaries,
                                              const QuantizedQuery* queries, BlockBounds* bounds) {
  using Words = Pack<std::int32_t, Isa::bytes>;
  using Floats = Pack<float, Isa::bytes>;
  constexpr int packs = Isa::registers == 32 ? 4 : 8 / Queries;
  std::array<Floats, Queries> highest;
  constexpr Floats lowest{typename Floats::Lanes{} - std::numeric_limits<float>::infinity()};
  highest.fill(lowest);
  for (Index first = 0; first < block_rows; first += packs * Words::size) {
    ProductTile<std::int32_t, Queries, packs, Isa> sums;
    byte_products<Queries, packs, Isa>(sums, block + first, words, queries);
#pragma GCC unroll 8
    for (int p = 0; p < Queries; ++p) {
#pragma GCC unroll 8
      for (int j = 0; j < packs; ++j) {
        const Index at = first + j * Words::size;
        const Floats bound = bound_rows(sums[p][j], summaries, at, queries[p]);
        bound.store(bounds[p].rows.data() + at);
        highest[p] = larger(highest[p], bound);
      }
    }
  }
#pragma GCC unroll 8
  for (int p = 0; p < Queries; ++p) bounds[p].highest = largest_lane(highest[p]);
}

/// Fills one of `bounds` for each of `queries`. A template, so that only a search compiles it.
template <class = void>
void bound_block(const std::int32_t* block, Index words, const BlockSummaries& summaries,
                 std::span<const QuantizedQuery> queries, BlockBounds* bounds) {
  dispatch([&]<class Isa>(Isa) {
    const QuantizedQuery* next = queries.data();
    Index left = std::ssize(queries);
    const auto take = [&]<int Queries>() __attribute__((always_inline)) {
      for (; left >= Queries; left -= Queries, next += Queries, bounds += Queries) {
        bound_tile<Queries, Isa>(block, words, summaries, next, bounds);
      }
    };
    if constexpr (Isa::registers == 32) take.template operator()<queries_per_tile>();
    take.template operator()<(Isa::registers == 32 ? 3 : 2)>();
    take.template operator()<1>();
  });
}

}  // namespace semspace::detail
