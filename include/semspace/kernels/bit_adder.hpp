#pragma once

#include <algorithm>

#include <semspace/kernels/bit_lanes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

// A ripple-carry adder over bit planes, which works on a whole register of components at each step.
namespace semspace::detail::bits {

/// One register's width of every plane of a sum, and of the operand that it starts from. They may
/// be the same.
struct Column {
  Word* words;
  const Word* old_words;
  Index stride;
  Index old_planes;
  Index new_planes;
};

/// column = old + term * 2^shift, subtracting where `minus` is set. `digit(k)` is the term's plane
/// k. With a shift, the column must be updated in place.
template <class L, class Digit>
[[gnu::always_inline]] inline void add_column(Column column, Index shift, const L& minus,
                                              Index digits, const Digit& digit) {
  L left{};  // Past its top plane each operand keeps its last digit, which extends the sign.
  L right = minus;
  L carry = minus;  // -x = ~x + 1
  const auto add_digit = [&](Index k) __attribute__((always_inline)) {
    L sum = left;
    add_bits(sum, carry, right);
    sum.store(column.words + k * column.stride);
  };

  // The planes below the shift stay as they are, if they exist.
  if (shift >= column.old_planes && column.old_planes > 0)
    left = L::load(column.old_words + (column.old_planes - 1) * column.stride);
  for (Index k = column.old_planes; k < shift; ++k) left.store(column.words + k * column.stride);

  Index k = shift;
  for (; k < std::min(column.old_planes, shift + digits); ++k) {
    left = L::load(column.old_words + k * column.stride);
    right = digit(k - shift) ^ minus;
    add_digit(k);
  }
  for (; k < column.old_planes; ++k) {
    left = L::load(column.old_words + k * column.stride);
    add_digit(k);
  }
  for (; k < shift + digits; ++k) {
    right = digit(k - shift) ^ minus;
    add_digit(k);
  }
  for (; k < column.new_planes; ++k) add_digit(k);
}

/// An operand of `add_planes`, and what is done to it on the way.
struct Term {
  Rows rows;
  bool bipolar = false;        ///< One row of signs, not planes: +1 is 01 and -1 is 11.
  bool negate = false;         ///< Subtract it.
  Index shift = 0;             ///< Times 2^shift.
  const Word* flip = nullptr;  ///< Times -1 where this row is set.

  [[nodiscard, gnu::always_inline]] Index digits() const { return bipolar ? 2 : rows.count; }
};

/// Writes `planes` planes of base + term. Either may be at `out` itself, and the base must be if
/// the term is shifted.
inline void add_planes(Word* out, Index planes, const Rows& base, const Term& term) {
  dispatch([&term, &base, planes, out]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    const Term own = term;  // Local copies, which the stores cannot be taken to change.
    const Rows old = base;
    const Index stride = row_words(own.rows.dimensions);
    for (Index at = 0; at < stride; at += L::size) {
      L minus = filled<L>(own.negate);
      if (own.flip != nullptr) minus = minus ^ L::load(own.flip + at);
      const Column column{out + at, old.count == 0 ? nullptr : old.words + at, stride, old.count,
                          planes};
      if (own.bipolar) {
        const L ones = used_lanes<L>(own.rows.dimensions, at);
        const L signs = L::load(own.rows.words + at);
        add_column(column, own.shift, minus, 2,
                   [&](Index k) __attribute__((always_inline)) { return k == 0 ? ones : signs; });
      } else {
        add_column(column, own.shift, minus, own.rows.count,
                   [&](Index k) __attribute__((always_inline)) {
                     return L::load(own.rows.words + k * stride + at);
                   });
      }
    }
  });
}

/// Writes the three planes of the sum of two rows of signs: +2 is 010, 0 is 000 and -2 is 110.
/// It is the commonest sum, and needs no carries.
inline void add_signs(Word* out, const Word* a, const Word* b, int dimensions) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    const Index stride = row_words(dimensions);
    for (Index at = 0; at < stride; at += L::size) {
      const L x = L::load(a + at);
      const L y = L::load(b + at);
      L{}.store(out + at);
      (x ^ y ^ used_lanes<L>(dimensions, at)).store(out + stride + at);
      (x & y).store(out + 2 * stride + at);
    }
  });
}

}  // namespace semspace::detail::bits
