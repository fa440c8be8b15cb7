#pragma once

#include <concepts>

#include <semspace/kernels/bit_lanes.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/kernels/dispatch.hpp>

// Whole rows, a register at a time: binding, Hamming distance and rotation.
namespace semspace::detail::bits {

/// out = a XOR b. `out` may be either of them.
inline void xor_rows(Word* out, const Word* a, const Word* b, int dimensions) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    const Index size = row_words(dimensions);
    for (Index at = 0; at < size; at += L::size)
      (L::load(a + at) ^ L::load(b + at)).store(out + at);
  });
}

/// out = the OR of all the rows.
inline void or_rows(Word* out, Rows rows) {
  dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    for (Index at = 0; at < row_words(rows.dimensions); at += L::size) {
      L any{};
      for (Index k = 0; k < rows.count; ++k) any = any | L::load(rows[k] + at);
      any.store(out + at);
    }
  });
}

/// The number of set bits in the XOR of the rows: for two of them, their Hamming distance.
template <std::same_as<const Word*>... Row>
Index count_ones(int dimensions, Row... rows) {
  return dispatch([=]<class Isa>(Isa) {
    using L = Lanes<Isa::bytes>;
    return count_row<L>(row_words(dimensions), [=](Index at) __attribute__((always_inline)) {
      return (L::load(rows + at) ^ ...);
    });
  });
}

/// Fills `count` words with the bits of `in` from bit `first` on.
template <class L>
[[gnu::always_inline]] inline void copy_bits(Word* out, const Word* in, Index first, Index count) {
  const Index down = first & 63;
  const Index up = -down & 63;
  const Word* low = in + (first >> 6);
  const Word* high = down == 0 ? low : low + 1;  // With no shift, each word is ORed with itself.
  if (count < L::size) {
    for (Index at = 0; at < count; ++at) out[at] = low[at] >> down | high[at] << up;
    return;
  }
  const Index last = count - L::size;  // The last register overlaps the one before it.
  for (Index at = 0; at < last; at += L::size)
    (L::load(low + at) >> down | L::load(high + at) << up).store(out + at);
  (L::load(low + last) >> down | L::load(high + last) << up).store(out + last);
}

/// `steps` as a rotation in [0, dimensions).
inline Index wrap(Index steps, int dimensions) {
  if (steps <= -dimensions || steps >= dimensions) steps = dimensions == 0 ? 0 : steps % dimensions;
  return steps < 0 ? steps + dimensions : steps;
}

/// out[(i + shift) mod dimensions] = in[i]: the row's end moves to the words before
/// word `split`, which takes bits of both, and its start to those after it.
template <class L>
[[gnu::always_inline]] inline void rotate_row(Word* out, const Word* in, int dimensions,
                                              Index shift) {
  const Index last = used_words(dimensions) - 1;
  const Index split = shift >> 6;
  const Index offset = shift & 63;
  for (Index at = 0; at < line_words; at += L::size)
    L{}.store(out + row_words(dimensions) - line_words + at);
  copy_bits<L>(out, in, dimensions - shift, split);
  copy_bits<L>(out + split + 1, in, 64 - offset, last - split);

  Word mixed = in[0] << offset;
  if (offset != 0) {
    const Index first = dimensions - offset;
    mixed |= in[first >> 6] >> (first & 63);
    if (first >> 6 != last) mixed |= in[last] << (64 - (first & 63));
  }
  out[split] = mixed;
  out[last] &= used_bits(dimensions, last);
}

/// Rotates each row into `out`, which must not overlap them.
inline void rotate_rows(Word* out, Rows rows, Index steps) {
  dispatch([=, shift = wrap(steps, rows.dimensions)]<class Isa>(Isa) {
    const Index stride = row_words(rows.dimensions);
    for (Index at = 0; at < rows.count * stride; at += stride)
      rotate_row<Lanes<Isa::bytes>>(out + at, rows.words + at, rows.dimensions, shift);
  });
}

}  // namespace semspace::detail::bits
