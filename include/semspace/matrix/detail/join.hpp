#pragma once

#include <algorithm>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/storage.hpp>

// One matrix below or beside another, by position.

namespace semspace::detail {

/// Room for the entries of both.
template <Real Scalar>
SparseValues<Scalar> room_for(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b,
                              Index rows, Index cols) {
  require_entries_fit(a.nonZeros() + b.nonZeros());
  SparseValues<Scalar> result(rows, cols);
  result.resizeNonZeros(a.nonZeros() + b.nonZeros());
  return result;
}

template <Real Scalar>
SparseValues<Scalar> join_rows(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b) {
  SparseValues<Scalar> c = room_for(a, b, a.rows() + b.rows(), a.cols());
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
  SparseValues<Scalar> c = room_for(a, b, a.rows(), a.cols() + b.cols());
  int size = 0;
  const auto append = [&](const SparseValues<Scalar>& part, Index row, Index first_col) {
    for (typename SparseValues<Scalar>::InnerIterator entry(part, row); entry; ++entry, ++size) {
      c.innerIndexPtr()[size] = static_cast<int>(first_col + entry.col());
      c.valuePtr()[size] = entry.value();
    }
  };
  for (Index row = 0; row < c.rows(); ++row) {
    append(a, row, 0);
    append(b, row, a.cols());
    c.outerIndexPtr()[row + 1] = size;
  }
  return c;
}

template <Real Scalar>
DenseValues<Scalar> join_rows(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows() + b.rows(), a.cols());
  c.topRows(a.rows()) = a;
  c.bottomRows(b.rows()) = b;
  return c;
}

template <Real Scalar>
DenseValues<Scalar> join_cols(const DenseValues<Scalar>& a, const DenseValues<Scalar>& b) {
  DenseValues<Scalar> c = uninitialized_values<Scalar>(a.rows(), a.cols() + b.cols());
  c.leftCols(a.cols()) = a;
  c.rightCols(b.cols()) = b;
  return c;
}

}  // namespace semspace::detail
