#pragma once

#include <algorithm>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// Moves one tile at a time, so that both its rows and its columns stay in the cache.
template <Real Scalar>
DenseValues<Scalar> transposed(const DenseValues<Scalar>& a, int threads) {
  constexpr Index side = 64;
  DenseValues<Scalar> result = uninitialized_values<Scalar>(a.cols(), a.rows());
  const Index across = (a.cols() + side - 1) / side;
  const Index tiles = (a.rows() + side - 1) / side * across;
  parallel_shares(tiles, threads_for(a.size() / 2, threads), [&](Share share) {
    for (Index tile = share.begin; tile < share.end; ++tile) {
      const Index row = tile / across * side;
      const Index col = tile % across * side;
      const Index rows = std::min(side, a.rows() - row);
      const Index cols = std::min(side, a.cols() - col);
      result.block(col, row, cols, rows) = a.block(row, col, rows, cols).transpose();
    }
  });
  return result;
}

}  // namespace semspace::detail
