#pragma once

#include <algorithm>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>

// The inverse of a symmetric positive definite matrix, by Gauss-Jordan elimination, which needs no
// pivoting there. In blocks it is nearly all panel products, on the caller's choice of threads.

namespace semspace::detail {

/// For a small matrix, in place.
template <Real Scalar>
void invert_unblocked(DenseValues<Scalar>& a) {
  for (Index k = 0; k < a.rows(); ++k) {
    const Scalar pivot = a(k, k);
    a(k, k) = 1;
    a.row(k) /= pivot;
    for (Index i = 0; i < a.rows(); ++i) {
      if (i == k) continue;
      const Scalar factor = a(i, k);
      a(i, k) = 0;
      a.row(i) -= factor * a.row(k);
    }
  }
}

/// Reads the lower triangle and leaves the whole inverse, in n^3 operations.
///
/// Each step is Goodnight's sweep of a block K, which keeps the matrix symmetric. With C = A(:, K)
/// and D = inverse(A(K, K)): A -= C D C', A(K, :) = D C' and A(K, K) = -D.
template <Real Scalar>
void invert_positive_definite(DenseValues<Scalar>& a, int threads) {
  constexpr Index block = 96;
  const Index n = a.rows();
  const Index bands = (n + block - 1) / block;
  for (Index k = 0; k < n; k += block) {
    const Index width = std::min(block, n - k);
    const Index below = n - k - width;
    DenseValues<Scalar> d = a.block(k, k, width, width);
    for (Index i = 0; i < width; ++i) {
      for (Index j = 0; j < i; ++j) d(j, i) = d(i, j);
    }
    invert_unblocked(d);
    DenseValues<Scalar> c = a.middleCols(k, width);
    c.topRows(k) = a.block(k, 0, width, k).transpose();
    DenseValues<Scalar> swept = DenseValues<Scalar>::Zero(width, n);
    const DenseValues<Scalar> turned = c.transpose();
    add_product<Scalar>(panel_of(d), panel_of(turned), panel_of(swept));

    c = -c;
    parallel_tasks(bands, threads_for(n * n, threads), [&](Index task) {
      const Index first = (bands - 1 - task) * block;  // the longest band first
      const Index height = std::min(block, n - first);
      add_product<Scalar>(panel_of(c.middleRows(first, height)),
                          panel_of(swept.leftCols(first + height)),
                          panel_of(a.block(first, 0, height, first + height)));
    });
    a.block(k, 0, width, k) = swept.leftCols(k);
    a.block(k + width, k, below, width) = swept.rightCols(below).transpose();
    a.block(k, k, width, width) = -d;
  }
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) a(j, i) = a(i, j) = -a(i, j);
  }
}

}  // namespace semspace::detail
