#pragma once

#include <algorithm>

#include <semspace/core/types.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

namespace semspace::detail {

/// Transposes a square of as many rows as a 16-byte register holds values.
template <Real T>
[[gnu::always_inline]] inline void transpose_tile(Panel<const T> from, Panel<T> to, Index i,
                                                  Index j) {
  using P = Pack<T, 16>;
  const auto a = P::load(from.row(i) + j).lanes;
  const auto b = P::load(from.row(i + 1) + j).lanes;
  if constexpr (P::size == 2) {
    P{__builtin_shufflevector(a, b, 0, 2)}.store(to.row(j) + i);
    P{__builtin_shufflevector(a, b, 1, 3)}.store(to.row(j + 1) + i);
  } else {
    const auto c = P::load(from.row(i + 2) + j).lanes;
    const auto d = P::load(from.row(i + 3) + j).lanes;
    const auto ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const auto cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const auto ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const auto cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    P{__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5)}.store(to.row(j) + i);
    P{__builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7)}.store(to.row(j + 1) + i);
    P{__builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5)}.store(to.row(j + 2) + i);
    P{__builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)}.store(to.row(j + 3) + i);
  }
}

/// Goes square by square, so that neither side is walked across many cache lines at once.
template <Real T>
void copy_transposed(ConstPanel<T> from, Panel<T> to) {
  constexpr Index tile = Pack<T, 16>::size;
  constexpr Index square = 64;
  const Index rows = from.rows - from.rows % tile;
  const Index cols = from.cols - from.cols % tile;
  for (Index top = 0; top < rows; top += square) {
    const Index bottom = std::min(rows, top + square);
    for (Index left = 0; left < cols; left += square) {
      const Index right = std::min(cols, left + square);
      if (bottom - top >= right - left) {  // the longer loop goes inside
        for (Index j = left; j < right; j += tile) {
          for (Index i = top; i < bottom; i += tile) transpose_tile(from, to, i, j);
        }
      } else {
        for (Index i = top; i < bottom; i += tile) {
          for (Index j = left; j < right; j += tile) transpose_tile(from, to, i, j);
        }
      }
    }
  }
  for (Index j = cols; j < from.cols; ++j) {
    for (Index i = 0; i < rows; ++i) to.row(j)[i] = from.row(i)[j];
  }
  for (Index i = rows; i < from.rows; ++i) {
    for (Index j = 0; j < from.cols; ++j) to.row(j)[i] = from.row(i)[j];
  }
}

}  // namespace semspace::detail
