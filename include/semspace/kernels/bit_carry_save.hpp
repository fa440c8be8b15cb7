#pragma once

#include <array>
#include <cstddef>

#include <semspace/kernels/bit_adder.hpp>
#include <semspace/kernels/bit_lanes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/panel.hpp>

// Many rows of signs are counted column by column in registers, with carry-save adders (Harley and
// Seal's method). That costs about two instructions a row, where adding them one by one would touch
// every plane.
namespace semspace::detail::bits {

inline constexpr Index count_digits = 9;
inline constexpr Index max_counted_terms = 240;  // Whole groups of 16 whose sum fits those digits.

/// A column for each term, which is the product of the rows of signs that the column points to.
using Factors = Panel<const Word* const>;

/// Loads the terms from `first` on.
template <class L, std::size_t Count>
[[gnu::always_inline]] inline void load_terms(const Factors& factors, Index first, Index at,
                                              std::array<L, Count>& terms) {
#pragma GCC unroll 8
  for (std::size_t t = 0; t < Count; ++t) {
    const Word* row = factors.row(0)[first + t];
    terms[t] = L::load(row + at);
    // The hardware cannot follow so many rows at once.
    __builtin_prefetch(row + (at & -line_words) + line_words);
  }
  for (Index j = 1; j < factors.rows; ++j) {
#pragma GCC unroll 8
    for (std::size_t t = 0; t < Count; ++t)
      terms[t] = terms[t] ^ L::load(factors.row(j)[first + t] + at);
  }
}

template <Index From, class L>
[[gnu::always_inline]] inline void ripple(std::array<L, count_digits>& number, const L& first) {
  L carry = first;
#pragma GCC unroll 8
  for (Index k = From; k < count_digits; ++k) {
    const L digit = number[k];
    number[k] = digit ^ carry;
    carry = digit & carry;
  }
}

/// Counts eight terms into digits 1 to 3, and returns the carry into digit 4.
template <class L>
[[gnu::always_inline]] inline L count_eight(const Factors& factors, Index first, Index at,
                                            std::array<L, count_digits>& excess) {
  std::array<L, 8> t;
  load_terms(factors, first, at, t);
  add_bits(excess[1], t[0], t[1]);
  add_bits(excess[1], t[2], t[3]);
  add_bits(excess[1], t[4], t[5]);
  add_bits(excess[1], t[6], t[7]);
  add_bits(excess[2], t[0], t[2]);
  add_bits(excess[2], t[4], t[6]);
  add_bits(excess[3], t[0], t[4]);
  return t[0];
}

/// Adds 2 for every set bit. From minus the number of terms, that gives how far the -1s outnumber
/// the +1s.
template <class L>
[[gnu::always_inline]] inline void count_column(const Factors& factors, Index at,
                                                std::array<L, count_digits>& excess) {
  Index next = 0;
  for (; next + 16 <= factors.cols; next += 16) {
    L carry = count_eight(factors, next, at, excess);
    add_bits(excess[4], carry, count_eight(factors, next + 8, at, excess));
    ripple<5>(excess, carry);
  }
  if (next + 8 <= factors.cols) {
    ripple<4>(excess, count_eight(factors, next, at, excess));
    next += 8;
  }
  for (; next < factors.cols; ++next) {
    std::array<L, 1> t;
    load_terms(factors, next, at, t);
    ripple<1>(excess, t[0]);
  }
}

/// Adds 2^shift times each of at most `max_counted_terms` terms to `base`, which is at `out` and
/// grows to `planes` planes.
inline void add_products(Word* out, Index planes, Rows base, Factors factors, Index shift) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    std::array<L, count_digits> start;
    for (Index k = 0; k < count_digits; ++k) start[k] = filled<L>(((-factors.cols >> k) & 1) != 0);
    const Index stride = row_words(base.dimensions);
    for (Index at = 0; at < stride; at += L::size) {
      std::array<L, count_digits> excess;
#pragma GCC unroll 16
      for (Index k = 0; k < count_digits; ++k) excess[k] = start[k];
      count_column(factors, at, excess);
      const L used = used_lanes<L>(base.dimensions, at);
      const auto digit = [&](Index k) __attribute__((always_inline)) { return excess[k] & used; };
      add_column({out + at, out + at, stride, base.count, planes}, shift, filled<L>(true),
                 count_digits, digit);
    }
  });
}

}  // namespace semspace::detail::bits
