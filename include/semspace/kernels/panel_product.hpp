#pragma once

#include <algorithm>
#include <array>

#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>

// Dense products on one thread. Eigen's own are limited to the instruction set that the user
// compiles for, which under plain -O2 leaves most of a modern core idle. Both kernels hold a tile
// of the result in registers and pack nothing, since one operand is always read only once or twice.

namespace semspace::detail {

/// c[Rows x Packs] += a[Rows x depth] b[depth x Packs], from column `col` of b and c.
template <int Rows, int Packs, class P, Real T>
[[gnu::always_inline]] inline void add_product_tile(ConstPanel<T> a, ConstPanel<T> b, Panel<T> c,
                                                    Index row, Index col) {
  std::array<std::array<P, Packs>, Rows> sums;
#pragma GCC unroll 8
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) sums[i][j] = P::load(c.row(row + i) + col + j * P::size);
  }
  for (Index step = 0; step < b.rows; ++step) {
    std::array<P, Packs> right;
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) right[j] = P::load(b.row(step) + col + j * P::size);
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      const T left = a.row(row + i)[step];
#pragma GCC unroll 8
      for (int j = 0; j < Packs; ++j) sums[i][j].lanes += right[j].lanes * left;
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) sums[i][j].store(c.row(row + i) + col + j * P::size);
  }
}

/// Covers as many columns from `col` on as strips of this width can, and returns the next.
template <int Packs, class P, Real T>
[[gnu::always_inline]] inline Index add_product_strips(ConstPanel<T> a, ConstPanel<T> b, Panel<T> c,
                                                       Index col) {
  for (; col + Packs * P::size <= c.cols; col += Packs * P::size) {
    Index row = 0;
    for (; row + 4 <= c.rows; row += 4) add_product_tile<4, Packs, P, T>(a, b, c, row, col);
    for (; row < c.rows; ++row) add_product_tile<1, Packs, P, T>(a, b, c, row, col);
  }
  return col;
}

/// C += A B.
template <Real T>
void add_product(ConstPanel<T> a, ConstPanel<T> b, Panel<T> c) {
  // A short C streams B from memory, so it reads few enough rows at once for the prefetcher to
  // follow. A tall C reuses a strip of B from the first-level cache, and is itself cut to stay in
  // the second.
  const Index depth = c.rows <= 32 ? 16 : 96;
  constexpr Index height = 256;
  dispatch([&]<class Isa>(Isa) {
    using Wide = Pack<T, Isa::bytes>;
    constexpr int widest = Isa::registers == 32 ? 6 : 3;
    for (Index row = 0; row < c.rows; row += height) {
      const Panel<T> out = c.middle_rows(row, std::min(height, c.rows - row));
      for (Index step = 0; step < b.rows; step += depth) {
        const auto right = b.middle_rows(step, std::min(depth, b.rows - step));
        const auto left = a.middle_rows(row, out.rows).middle_cols(step, right.rows);
        Index col = add_product_strips<widest, Wide, T>(left, right, out, 0);
        col = add_product_strips<2, Wide, T>(left, right, out, col);
        col = add_product_strips<1, Wide, T>(left, right, out, col);
        col = add_product_strips<1, Pack<T, 16>, T>(left, right, out, col);
        add_product_strips<1, Pack<T, sizeof(T)>, T>(left, right, out, col);
      }
    }
  });
}

/// c[i, j] += a[i] . b[j], for `Rows` rows of a from `row` and `Cols` rows of b from `col`.
/// The rows fill a register at least, so that the last one can overlap the one before.
template <int Rows, int Cols, class P, Real T, Real Sum>
[[gnu::always_inline]] inline void add_dots_tile(Panel<const T> a, Panel<const T> b, Panel<Sum> c,
                                                 Index row, Index col) {
  std::array<std::array<P, Cols>, Rows> sums;
#pragma GCC unroll 8
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < Cols; ++j) sums[i][j] = P{};
  }
  const auto add = [&](const auto& load) __attribute__((always_inline)) {
    std::array<P, Cols> right;
#pragma GCC unroll 8
    for (int j = 0; j < Cols; ++j) right[j] = load(b.row(col + j));
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      const P left = load(a.row(row + i));
#pragma GCC unroll 8
      for (int j = 0; j < Cols; ++j) sums[i][j].lanes += left.lanes * right[j].lanes;
    }
  };
  const Index rest = a.cols % P::size;
  for (Index at = 0; at < a.cols - rest; at += P::size) {
    add([at](const T* from) __attribute__((always_inline)) { return P::load(from + at); });
  }
  if (rest > 0) {
    add([&](const T* from) __attribute__((always_inline)) {
      return P::load(from + a.cols - P::size).only_last(rest);
    });
  }
#pragma GCC unroll 8
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < Cols; ++j) c.row(row + i)[col + j] += sums[i][j].sum();
  }
}

/// Covers as many rows of a from `row` on as bands of this height can, and returns the next.
template <int Rows, class P, Real T, Real Sum>
[[gnu::always_inline]] inline Index add_dots_bands(Panel<const T> a, Panel<const T> b, Panel<Sum> c,
                                                   Index row) {
  for (; row + Rows <= a.rows; row += Rows) {
    Index col = 0;
    for (; col + 4 <= b.rows; col += 4) add_dots_tile<Rows, 4, P>(a, b, c, row, col);
    for (; col < b.rows; ++col) add_dots_tile<Rows, 1, P>(a, b, c, row, col);
  }
  return row;
}

/// C += A B': the dot product of every row of A with every row of B, which should be the operand
/// with fewer rows. Long rows are summed in pieces, so a C of doubles keeps floats accurate.
template <Real T, Real Sum>
void add_dots(ConstPanel<T> a, ConstPanel<T> b, Panel<Sum> c) {
  constexpr Index piece = 4096;
  dispatch([&]<class Isa>(Isa) {
    using Wide = Pack<T, Isa::bytes>;
    constexpr int tallest = Isa::registers == 32 ? 6 : 2;
    if (a.cols < Wide::size) {
      add_dots_bands<1, Pack<T, sizeof(T)>>(a, b, c, 0);
      return;
    }
    for (Index at = 0, size = 0; at < a.cols; at += size) {
      size = a.cols - at < piece + Wide::size ? a.cols - at : piece;
      const auto left = a.middle_cols(at, size);
      const auto right = b.middle_cols(at, size);
      add_dots_bands<1, Wide>(left, right, c, add_dots_bands<tallest, Wide>(left, right, c, 0));
    }
  });
}

}  // namespace semspace::detail
