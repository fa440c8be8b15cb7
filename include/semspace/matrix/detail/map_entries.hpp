#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// New values in the same cells.

namespace semspace::detail {

/// A matrix that stores the cells of `pattern`, with their values still to be set.
template <Real To, Real From>
SparseValues<To> same_cells(const SparseValues<From>& pattern) {
  auto result = uninitialized_sparse<To>(pattern.rows(), pattern.cols(), pattern.nonZeros());
  std::copy_n(pattern.outerIndexPtr(), pattern.rows() + 1, result.outerIndexPtr());
  std::copy_n(pattern.innerIndexPtr(), pattern.nonZeros(), result.innerIndexPtr());
  return result;
}

template <Real To, Real From>
DenseValues<To> same_cells(const DenseValues<From>& pattern) {
  return uninitialized_values<To>(pattern.rows(), pattern.cols());
}

/// The values that a sparse or dense matrix stores, as one Eigen array.
template <class Values>
auto stored_values(Values& a) {
  using Array = Eigen::ArrayX<typename Values::Scalar>;
  if constexpr (requires { a.valuePtr(); }) {
    return Array::Map(a.valuePtr(), a.nonZeros());
  } else {
    return Array::Map(a.data(), a.size());
  }
}

/// The cells of `pattern`, holding an expression of `stored_values`.
template <class Values, class Expression>
auto with_values(const Values& pattern, const Eigen::ArrayBase<Expression>& values) {
  auto result = same_cells<typename Expression::Scalar>(pattern);
  stored_values(result) = values;
  return result;
}

/// A copy of `pattern` that stores `value(row, col, old_value)` in each of its cells.
template <Real To, Real From, std::invocable<Index, Index, From> Value>
SparseValues<To> map_entries(const SparseValues<From>& pattern, const Value& value) {
  SparseValues<To> result = same_cells<To>(pattern);
  const int* starts = pattern.outerIndexPtr();
  const int* cols = pattern.innerIndexPtr();
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (Index at = starts[row]; at < starts[row + 1]; ++at) {
      result.valuePtr()[at] = static_cast<To>(value(row, cols[at], pattern.valuePtr()[at]));
    }
  }
  return result;
}

}  // namespace semspace::detail
