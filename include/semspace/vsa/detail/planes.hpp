#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/vsa/detail/lanes.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>
#include <semspace/vsa/detail/words.hpp>

// Integer vectors as bit planes: row k holds binary digit k of every component, in two's
// complement, and there are only as many rows as the largest component needs (none for zero).
// A sum of n hypervectors then costs about log2(n) bits a component, and arithmetic is a ripple
// adder that works on a whole register of components at each step.
namespace semspace::detail::bits {

inline constexpr Index max_planes = 64;

/// What a digit counts for: the top one is negative.
inline double plane_weight(Index plane, Index planes) {
  const auto weight = static_cast<double>(Word{1} << plane);
  return plane + 1 == planes ? -weight : weight;
}

inline Index checked_planes(Index planes) {
  if (planes > max_planes)
    throw LimitExceeded("the components of a bundle would overflow 64-bit integers");
  return planes;
}

/// The number of planes that holds any sum or difference of two numbers of these widths.
inline Index planes_of_sum(Index left, Index right) {
  return checked_planes(std::max(left, right) + 1);
}

inline bool is_zero(Rows rows, Index row) {
  const Word* words = rows[row];  // Equal to itself moved along by one word, which is a memcmp.
  return words[0] == 0 && std::equal(words + 1, rows[row + 1], words);
}

/// Drops top planes that only repeat the sign, so that equal vectors have equal planes.
inline void trim_planes(RowBuffer& planes) {
  Index count = planes.count();
  while (count > 1 && std::equal(planes[count - 1], planes[count], planes[count - 2])) --count;
  if (count == 1 && is_zero(planes.rows(), 0)) count = 0;
  planes.resize(count);
}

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

/// An operand of `add`, and what is done to it on the way.
struct Term {
  Rows rows;
  bool bipolar = false;        ///< One row of signs, not planes: +1 is 01 and -1 is 11.
  bool negate = false;         ///< Subtract it.
  Index shift = 0;             ///< Times 2^shift.
  const Word* flip = nullptr;  ///< Times -1 where this row is set.

  [[nodiscard, gnu::always_inline]] Index digits() const { return bipolar ? 2 : rows.count; }
};

/// out = base + term. Either may be `out` itself, and the base must be if the term is shifted.
inline void combine(RowBuffer& out, Rows base, Term term) {
  require_same_dimensions(base.dimensions, term.rows.dimensions);
  const Index planes = planes_of_sum(base.count, term.digits() + term.shift);
  const Word* const before = out[0];
  out.reserve(planes);
  if (base.words == before) base.words = out[0];
  if (term.rows.words == before) term.rows.words = out[0];
  dispatch([&term, &base, planes, target = out[0]]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    const Term own = term;  // Local copies, which the stores cannot be taken to change.
    const Rows old = base;
    const Index stride = row_words(own.rows.dimensions);
    for (Index at = 0; at < stride; at += L::size) {
      L minus = filled<L>(own.negate);
      if (own.flip != nullptr) minus = minus ^ L::load(own.flip + at);
      const Column column{target + at, old.count == 0 ? nullptr : old.words + at, stride, old.count,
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
  out.resize(planes);
  trim_planes(out);
}

inline void add(RowBuffer& out, const Term& term) { combine(out, out.rows(), term); }

/// base + term, which reads each once.
inline RowBuffer sum_of(Rows base, const Term& term) {
  RowBuffer sum(base.dimensions, 0);
  combine(sum, base, term);
  return sum;
}

/// out += weight * term, by one shifted addition for each set bit of the weight.
template <std::integral Weight>
void add_multiple(RowBuffer& out, Term term, Weight weight) {
  require_same_dimensions(out.dimensions(), term.rows.dimensions);
  auto magnitude = static_cast<Word>(weight);
  if constexpr (std::is_signed_v<Weight>) term.negate = weight < 0;
  if (term.negate) magnitude = 0 - magnitude;
  if (magnitude == 1) return add(out, term);

  // Each step would change the term if it is `out`, and a late one may overflow.
  const auto width = static_cast<Index>(std::bit_width(magnitude));
  const bool risky =
      term.rows.words == out[0] || std::max(out.count(), term.digits() + width) + 1 >= max_planes;
  std::optional<RowBuffer> copy;
  RowBuffer& sum = risky ? copy.emplace(out) : out;
  for (; magnitude != 0; magnitude &= magnitude - 1) {
    term.shift = std::countr_zero(magnitude);
    add(sum, term);
  }
  if (copy) out = *copy;
}

/// The planes of one bipolar row, with room for the additions that usually follow.
inline RowBuffer planes_of_signs(Rows signs) {
  RowBuffer planes(signs.dimensions, 4);
  std::fill(planes[0], planes[1], ~Word{0});
  clear_padding(planes[0], signs.dimensions);
  std::copy(signs[0], signs[1], planes[1]);
  planes.resize(2);
  trim_planes(planes);
  return planes;
}

/// The same for the sum of two, the commonest of all: +2 is 010, 0 is 000 and -2 is 110.
inline RowBuffer planes_of_sign_sum(Rows a, Rows b) {
  require_same_dimensions(a.dimensions, b.dimensions);
  RowBuffer planes(a.dimensions, 4);
  dispatch([left = a, right = b, target = planes[0]]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    const Index stride = row_words(left.dimensions);
    for (Index at = 0; at < stride; at += L::size) {
      const L x = L::load(left.words + at);
      const L y = L::load(right.words + at);
      L{}.store(target + at);
      (x ^ y ^ used_lanes<L>(left.dimensions, at)).store(target + stride + at);
      (x & y).store(target + 2 * stride + at);
    }
  });
  planes.resize(3);
  trim_planes(planes);
  return planes;
}

}  // namespace semspace::detail::bits
