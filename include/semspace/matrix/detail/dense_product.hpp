#pragma once

#include <algorithm>
#include <array>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/dispatch.hpp>
#include <semspace/kernels/pack.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/detail/dense_transpose.hpp>
#include <semspace/matrix/detail/line_sums.hpp>
#include <semspace/matrix/detail/sparse_transpose.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// Products, by position, whose result is dense.

namespace semspace::detail {

template <Real Scalar>
DenseValues<Scalar> multiply(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b,
                             int threads) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  parallel_shares(c.rows(), threads_for(c.size() * b.rows() / 16, threads), [&](Share share) {
    c.middleRows(share.begin, share.size()).setZero();
    add_product<Scalar>(panel_of(a).middle_rows(share.begin, share.size()), panel_of(b),
                        panel_of(c).middle_rows(share.begin, share.size()));
  });
  return c;
}

/// The entries of one row of a sparse matrix.
template <Real Scalar>
struct SparseRow {
  const int* cols;
  const Scalar* values;
  int size;
};

/// to = `row` times `right`, from column `col` on, as far as strips of `Packs` registers reach.
/// Returns the next column. The last register may overlap the one before, so none is partly used.
template <int Packs, class P, Real Scalar>
[[gnu::always_inline]] inline Index multiply_strips(SparseRow<Scalar> row, ConstPanel<Scalar> right,
                                                    Scalar* to, Index col) {
  for (; col + (Packs - 1) * P::size < right.cols; col += Packs * P::size) {
    const Index last = std::min(col + (Packs - 1) * P::size, right.cols - P::size);
    std::array<P, Packs> sums;
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) sums[j] = P{};
    for (int entry = 0; entry < row.size; ++entry) {
      const Scalar* from = right.row(row.cols[entry]);
      const Scalar factor = row.values[entry];
#pragma GCC unroll 8
      for (int j = 0; j < Packs; ++j) {
        sums[j].lanes += P::load(from + (j + 1 < Packs ? col + j * P::size : last)).lanes * factor;
      }
    }
#pragma GCC unroll 8
    for (int j = 0; j < Packs; ++j) sums[j].store(to + (j + 1 < Packs ? col + j * P::size : last));
  }
  return col;
}

template <Real Scalar>
DenseValues<Scalar> multiply(const SparseValues<Scalar>& a, const DenseValues<Scalar>& b,
                             int threads) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  const int* starts = a.outerIndexPtr();
  const int* cols = a.innerIndexPtr();
  const Scalar* values = a.valuePtr();
  const auto right = panel_of(b);
  const auto out = panel_of(c);
  const auto work_before = [&](Index row) { return starts[row] + 2 * row; };
  const int parts = threads_for(work_before(a.rows()) * (1 + b.cols() / 8), threads);
  share_rows(a.rows(), work_before, parts, [&](Share share) {
    dispatch([&]<class Isa>(Isa) {
      using Wide = Pack<Scalar, Isa::bytes>;
      using Narrow = Pack<Scalar, 16>;
      for (Index i = share.begin; i < share.end; ++i) {
        const SparseRow<Scalar> row{cols + starts[i], values + starts[i],
                                    starts[i + 1] - starts[i]};
        Scalar* to = out.row(i);
        if (out.cols >= Wide::size) {
          Index col = multiply_strips<8, Wide>(row, right, to, 0);
          col = multiply_strips<4, Wide>(row, right, to, col);
          multiply_strips<1, Wide>(row, right, to, multiply_strips<2, Wide>(row, right, to, col));
        } else if (out.cols >= Narrow::size) {
          multiply_strips<1, Narrow>(row, right, to, multiply_strips<2, Narrow>(row, right, to, 0));
        } else {
          multiply_strips<1, Pack<Scalar, sizeof(Scalar)>>(row, right, to, 0);
        }
      }
    });
  });
  return c;
}

/// y += x' A over some rows of A, touching only those that have a weight in x.
template <Real Scalar>
void add_weighted_rows(const Scalar* x, const SparseValues<Scalar>& a, Share rows, Scalar* y) {
  for (Index row = rows.begin; row < rows.end; ++row) {
    const Scalar weight = x[row];
    if (weight == 0) continue;
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      y[entry.col()] += weight * entry.value();
    }
  }
}

template <Real Scalar>
DenseValues<Scalar> multiply(const DenseValues<Scalar>& a, const SparseValues<Scalar>& b,
                             int threads) {
  // As (B' A')', each entry of B meets whole registers, which repays the copies if A has some rows.
  if (a.rows() >= 16 && b.nonZeros() > b.rows() + b.cols()) {
    return transposed(multiply(transposed(b, threads), transposed(a, threads), threads), threads);
  }
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  parallel_shares(c.rows(), threads_for(c.rows() * b.nonZeros(), threads), [&](Share share) {
    for (Index row = share.begin; row < share.end; ++row) {
      c.row(row).setZero();
      add_weighted_rows(panel_of(a).row(row), b, {0, 0, b.rows()}, panel_of(c).row(row));
    }
  });
  return c;
}

template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const SparseValues<Scalar>& a, const Eigen::VectorX<Scalar>& x,
                                int threads) {
  Eigen::VectorX<Scalar> y(a.rows());
  const int parts = threads_for(a.nonZeros(), threads);
  share_rows(a.rows(), running_total(a.outerIndexPtr()), parts, [&](Share share) {
    for (Index row = share.begin; row < share.end; ++row) {
      Scalar sum = 0;
      for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
        sum += entry.value() * x[entry.col()];
      }
      y[row] = sum;
    }
  });
  return y;
}

template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const DenseValues<Scalar>& a, const Eigen::VectorX<Scalar>& x,
                                int threads) {
  Eigen::VectorX<Scalar> y = Eigen::VectorX<Scalar>::Zero(a.rows());
  parallel_shares(a.rows(), threads_for(a.size() / 8, threads), [&](Share share) {
    add_dots<Scalar, Scalar>(panel_of(a).middle_rows(share.begin, share.size()),
                             {x.data(), 1, x.size(), x.size()},
                             {y.data() + share.begin, share.size(), 1, 1});
  });
  return y;
}

/// x' A.
template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const SparseValues<Scalar>& a,
                                int threads = 1) {
  return total_of_parts<Scalar>(
      a.rows(), a.cols(), running_total(a.outerIndexPtr()), threads,
      [&](Share share, Scalar* y) { add_weighted_rows(x.data(), a, share, y); });
}

/// x' A.
template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const DenseValues<Scalar>& a,
                                int threads = 1) {
  const auto work_before = [&](Index row) { return row * a.cols() / 8; };
  return total_of_parts<Scalar>(
      a.rows(), a.cols(), work_before, threads, [&](Share share, Scalar* y) {
        add_product<Scalar>({x.data() + share.begin, 1, share.size(), share.size()},
                            panel_of(a).middle_rows(share.begin, share.size()),
                            {y, 1, a.cols(), a.cols()});
      });
}

}  // namespace semspace::detail
