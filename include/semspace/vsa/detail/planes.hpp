#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/kernels/bit_adder.hpp>
#include <semspace/kernels/bit_multiplier.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/bit_transpose.hpp>
#include <semspace/vsa/detail/dimensions.hpp>
#include <semspace/vsa/detail/row_buffer.hpp>

// Integer vectors as bit planes: row k holds binary digit k of every component, in two's
// complement, and there are only as many rows as the largest component needs (none for zero).
// A sum of n hypervectors then costs about log2(n) bits a component.
namespace semspace::detail::bits {

/// What a digit counts for: the top one is negative.
inline std::int64_t plane_weight(Index plane, Index planes) {
  const Word weight = Word{1} << plane;
  return static_cast<std::int64_t>(plane + 1 == planes ? 0 - weight : weight);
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

/// out = base + term. Either may be `out` itself, and the base must be if the term is shifted.
inline void combine(RowBuffer& out, Rows base, Term term) {
  require_same_dimensions(base.dimensions, term.rows.dimensions);
  const Index planes = planes_of_sum(base.count, term.digits() + term.shift);
  const Word* const before = out[0];
  out.reserve(planes);
  if (base.words == before) base.words = out[0];
  if (term.rows.words == before) term.rows.words = out[0];
  add_planes(out[0], planes, base, term);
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
  if (signs.count == 0) throw_moved_from();
  RowBuffer planes(signs.dimensions, 4);
  std::fill(planes[0], planes[1], ~Word{0});
  clear_padding(planes[0], signs.dimensions);
  std::copy(signs[0], signs[1], planes[1]);
  planes.resize(2);
  trim_planes(planes);
  return planes;
}

/// The same for the sum of two.
inline RowBuffer planes_of_sign_sum(Rows a, Rows b) {
  require_same_dimensions(a.dimensions, b.dimensions);
  RowBuffer planes(a.dimensions, 4);
  add_signs(planes[0], a.words, b.words, a.dimensions);
  planes.resize(3);
  trim_planes(planes);
  return planes;
}

inline RowBuffer planes_of_integers(std::span<const std::int64_t> values) {
  const int dimensions = checked_dimensions(std::ssize(values));
  RowBuffer planes(dimensions, planes_needed(values));
  pack_planes(values, planes[0], planes.count());
  trim_planes(planes);
  return planes;
}

inline RowBuffer multiply(Rows a, Multiplier b) {
  if (a.count == 0 || b.digits == 0) return {a.dimensions, 0};
  RowBuffer product(a.dimensions, a.count + b.digits);
  multiply_planes(product[0], a, b);
  trim_planes(product);
  checked_planes(product.count());
  return product;
}

/// Component by component.
inline RowBuffer multiply(Rows a, Rows b) {
  require_same_dimensions(a.dimensions, b.dimensions);
  if (a.count > b.count) std::swap(a, b);
  return multiply(a, {b.count, ~__uint128_t{}, (__uint128_t{1} << b.count) >> 1, b.words});
}

/// By the weight's non-adjacent form, in which digits are 1, 0 or -1 and most are 0.
template <std::integral Weight>
RowBuffer multiply(Rows a, Weight weight) {
  Multiplier b{};
  for (__int128_t rest = weight; rest != 0; rest /= 2, ++b.digits) {
    if (rest % 2 == 0) continue;
    const bool negative = (rest & 3) == 3;
    b.used |= __uint128_t{1} << b.digits;
    b.negative |= __uint128_t{negative} << b.digits;
    rest += negative ? 1 : -1;
  }
  return multiply(a, b);
}

}  // namespace semspace::detail::bits
