#pragma once

#include <algorithm>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// One matrix below or beside another, by position. Along the edge that they share, `a` may be the
// shorter, and is then padded with zeros.

namespace semspace::detail {

template <Real Scalar>
SparseValues<Scalar> join_rows(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b) {
  auto c = uninitialized_sparse<Scalar>(a.rows() + b.rows(), b.cols(), a.nonZeros() + b.nonZeros());
  std::copy_n(b.innerIndexPtr(), b.nonZeros(),
              std::copy_n(a.innerIndexPtr(), a.nonZeros(), c.innerIndexPtr()));
  std::copy_n(b.valuePtr(), b.nonZeros(), std::copy_n(a.valuePtr(), a.nonZeros(), c.valuePtr()));
  std::transform(b.outerIndexPtr(), b.outerIndexPtr() + b.rows() + 1,
                 std::copy_n(a.outerIndexPtr(), a.rows(), c.outerIndexPtr()),
                 [above = static_cast<int>(a.nonZeros())](int start) { return start + above; });
  return c;
}

template <Real Scalar>
SparseValues<Scalar> join_cols(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b) {
  require_entries_fit(a.nonZeros() + b.nonZeros());
  const auto before = [&](Index row) {
    return Index{a.outerIndexPtr()[std::min(row, a.rows())]} + b.outerIndexPtr()[row];
  };
  const auto write = [&](Index row, int* cols, Scalar* values) {
    int size = row < a.rows() ? copy_row(a, row, cols, values) : 0;
    for (typename SparseValues<Scalar>::InnerIterator entry(b, row); entry; ++entry, ++size) {
      cols[size] = static_cast<int>(a.cols() + entry.col());
      values[size] = entry.value();
    }
    return size;
  };
  return write_rows<Scalar>(b.rows(), a.cols() + b.cols(), before, 1, write);
}

template <Real Scalar>
DenseValues<Scalar> join_rows(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows() + b.rows(), b.cols());
  c.topLeftCorner(a.rows(), a.cols()) = a;
  c.topRightCorner(a.rows(), b.cols() - a.cols()).setZero();
  c.bottomRows(b.rows()) = b;
  return c;
}

template <Real Scalar>
DenseValues<Scalar> join_cols(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(b.rows(), a.cols() + b.cols());
  for (Index row = 0; row < c.rows(); ++row) {
    if (row < a.rows()) {
      c.row(row).head(a.cols()) = a.row(row);
    } else {
      c.row(row).head(a.cols()).setZero();
    }
    c.row(row).tail(b.cols()) = b.row(row);
  }
  return c;
}

}  // namespace semspace::detail
