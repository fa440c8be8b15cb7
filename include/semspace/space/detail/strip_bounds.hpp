#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/space/detail/byte_products.hpp>
#include <semspace/space/detail/sketch.hpp>

// The kernel that bounds the products of a few probes with a strip of rows.

namespace semspace::detail {

/// A set of a strip's rows has a bit for each.
inline constexpr std::uint64_t whole_strip = ~std::uint64_t{0};

/// Calls `visit(row)` for each row of such a set, in a strip that begins at row `first`.
template <std::invocable<Index> Visit>
void for_each_row(std::uint64_t rows, Index first, const Visit& visit) {
  for (; rows != 0; rows &= rows - 1) visit(first + std::countr_zero(rows));
}

/// The `Sketch` of each row of a strip.
struct alignas(64) StripSketches {
  using Column = std::array<float, strip_rows>;
  std::array<Column, main_directions> along;
  Column step;
  Column error;
  Column length;
  Column margin;
  std::array<std::uint8_t, strip_rows> copies_before;  ///< See `RepeatCounter`.

  void set(std::size_t row, const Sketch& sketch, std::uint8_t copies) noexcept {
    copies_before[row] = copies;
    for (int k = 0; k < main_directions; ++k) along[k][row] = sketch.along[k];
    step[row] = sketch.step;
    error[row] = sketch.error;
    length[row] = sketch.length;
    margin[row] = sketch.margin();
  }
};

/// A probe of length 1.
struct ProbeCodes : ProbeWords {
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

/// A bound that `places` rows reach, and usually few more, in `count` strips that lie `stride`
/// apart: one of the highest in each of 32 groups of rows. For more places, the least of those.
inline float high_bound(const StripBounds* strips, Index count, Index stride, Index places) {
  constexpr int groups = strip_rows / 2;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  return dispatch([=]<class Isa>(Isa) {
    using Floats = Pack<float, Isa::bytes>;
    std::array<float, groups> peaks{};
    for (int at = 0; at < groups; at += Floats::size) {
      Floats peak = Floats::broadcast(-infinity);
      for (Index i = 0; i < count; ++i) {
        const float* const rows = strips[i * stride].rows.data() + at;
        peak = larger(peak, larger(Floats::load(rows), Floats::load(rows + groups)));
      }
      peak.store(&peaks[at]);
    }
    const auto wanted = static_cast<int>(std::min<Index>(places, groups));
    Floats negated = Floats::broadcast(-infinity);
    for (int at = 0; at < groups; at += Floats::size) {
      const Floats own = Floats::load(&peaks[at]);
      Pack<std::int32_t, Isa::bytes> higher{};  // counting does not branch, as sorting would
      for (const float peak : peaks) higher.lanes -= own.lanes < peak;
      negated = larger(negated, Floats{higher.lanes < wanted ? -own.lanes : negated.lanes});
    }
    return -largest_lane(negated);
  });
}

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
  constexpr int packs = Isa::registers == 32 ? 4 : 8 / Probes;
  std::array<Floats, Probes> highest;
  constexpr Floats lowest{typename Floats::Lanes{} - std::numeric_limits<float>::infinity()};
  highest.fill(lowest);
  for (Index first = 0; first < strip_rows; first += packs * Words::size) {
    ProductTile<std::int32_t, Probes, packs, Isa> sums;
    byte_products<Probes, packs, Isa>(sums, strip + first, words, probes);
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
