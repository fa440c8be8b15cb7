#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/panel_product.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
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

/// Calls `body(begin, end)` for runs of rows that hold near-equal numbers of entries.
template <Real Scalar, std::invocable<Index, Index> Body>
void share_rows(const SparseValues<Scalar>& a, int parts, const Body& body) {
  const int* starts = a.outerIndexPtr();
  const auto boundary = [&](Index part) {
    if (part == parts) return a.rows();
    return std::lower_bound(starts, starts + a.rows(), a.nonZeros() * part / parts) - starts;
  };
  parallel_tasks(parts, parts, [&](Index part) { body(boundary(part), boundary(part + 1)); });
}

/// to += factor from, in packs of `P`, from `at` on as far as they reach. Returns where it ended.
template <class P, Real Scalar>
[[gnu::always_inline]] inline Index add_scaled(Scalar factor, const Scalar* from, Scalar* to,
                                               Index at, Index size) {
  for (; at + P::size <= size; at += P::size) {
    P sum = P::load(to + at);
    sum.lanes += P::load(from + at).lanes * factor;
    sum.store(to + at);
  }
  return at;
}

template <Real Scalar>
DenseValues<Scalar> multiply(const SparseValues<Scalar>& a, const DenseValues<Scalar>& b,
                             int threads) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  const int* starts = a.outerIndexPtr();
  const int* cols = a.innerIndexPtr();
  const Scalar* factors = a.valuePtr();
  const auto right = panel_of(b);
  const auto out = panel_of(c);
  share_rows(a, threads_for(a.nonZeros() * b.cols() / 4, threads), [&](Index begin, Index end) {
    dispatch([&]<class Isa>(Isa) {
      const Index size = out.cols;
      for (Index row = begin; row < end; ++row) {
        Scalar* to = out.row(row);
        std::fill_n(to, size, Scalar{0});
        for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
          const Scalar* from = right.row(cols[entry]);
          Index at = add_scaled<Pack<Scalar, Isa::bytes>>(factors[entry], from, to, 0, size);
          at = add_scaled<Pack<Scalar, 16>>(factors[entry], from, to, at, size);
          add_scaled<Pack<Scalar, sizeof(Scalar)>>(factors[entry], from, to, at, size);
        }
      }
    });
  });
  return c;
}

/// y += x' A, touching only the rows of A that have a weight in x.
template <Real Scalar>
void add_weighted_rows(const Scalar* x, const SparseValues<Scalar>& a, Scalar* y) {
  for (Index row = 0; row < a.rows(); ++row) {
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
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), b.cols());
  parallel_shares(c.rows(), threads_for(c.rows() * b.nonZeros(), threads), [&](Share share) {
    for (Index row = share.begin; row < share.end; ++row) {
      c.row(row).setZero();
      add_weighted_rows(panel_of(a).row(row), b, panel_of(c).row(row));
    }
  });
  return c;
}

template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const SparseValues<Scalar>& a, const Eigen::VectorX<Scalar>& x,
                                int threads) {
  Eigen::VectorX<Scalar> y(a.rows());
  share_rows(a, threads_for(a.nonZeros(), threads), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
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
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const SparseValues<Scalar>& a) {
  Eigen::VectorX<Scalar> y = Eigen::VectorX<Scalar>::Zero(a.cols());
  add_weighted_rows(x.data(), a, y.data());
  return y;
}

/// x' A.
template <Real Scalar>
Eigen::VectorX<Scalar> multiply(const Eigen::VectorX<Scalar>& x, const DenseValues<Scalar>& a) {
  Eigen::VectorX<Scalar> y = Eigen::VectorX<Scalar>::Zero(a.cols());
  add_product<Scalar>({x.data(), 1, x.size(), x.size()}, panel_of(a),
                      {y.data(), 1, y.size(), y.size()});
  return y;
}

}  // namespace semspace::detail
