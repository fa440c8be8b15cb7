#pragma once

#include <algorithm>

#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// Gathers a register from a column at a time, since stores are what a transpose runs short of.
template <Real Scalar>
void transpose_tile(ConstPanel<Scalar> from, Panel<Scalar> to) {
  using P = Pack<Scalar, 16>;
  for (Index col = 0; col < from.cols; ++col) {
    Index row = 0;
    for (; row + P::size <= from.rows; row += P::size) {
      P gathered{};
#pragma GCC unroll 4
      for (int lane = 0; lane < P::size; ++lane) gathered.lanes[lane] = from.row(row + lane)[col];
      gathered.store(to.row(col) + row);
    }
    for (; row < from.rows; ++row) to.row(col)[row] = from.row(row)[col];
  }
}

/// Moves one tile at a time, so that both its rows and its columns stay in the cache.
template <Real Scalar>
DenseValues<Scalar> transposed(const DenseValues<Scalar>& a, int threads) {
  constexpr Index side = 64;
  DenseValues<Scalar> result = uninitialized_values<Scalar>(a.cols(), a.rows());
  // Each thread has rows of the result to itself, so that no two wait for the same fresh page.
  parallel_shares(result.rows(), threads_for(a.size() / 4, threads), [&](Share share) {
    for (Index col = share.begin; col < share.end; col += side) {
      const auto strip = panel_of(a).middle_cols(col, std::min(side, share.end - col));
      for (Index row = 0; row < a.rows(); row += side) {
        const auto tile = strip.middle_rows(row, std::min(side, a.rows() - row));
        transpose_tile<Scalar>(
            tile, panel_of(result).middle_rows(col, tile.cols).middle_cols(row, tile.rows));
      }
    }
  });
  return result;
}

}  // namespace semspace::detail
