#pragma once

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_transpose.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

template <Real Scalar>
DenseValues<Scalar> transposed(const DenseValues<Scalar>& a, int threads) {
  DenseValues<Scalar> result = uninitialized_values<Scalar>(a.cols(), a.rows());
  // Each thread has rows of the result to itself, so that no two wait for the same fresh page.
  parallel_shares(result.rows(), threads_for(a.size() / 4, threads), [&](Share share) {
    copy_transposed(panel_of(a).middle_cols(share.begin, share.size()),
                    panel_of(result).middle_rows(share.begin, share.size()));
  });
  return result;
}

}  // namespace semspace::detail
