#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/cell_by_cell.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>
#include <semspace/matrix/storage.hpp>

// New values in the same cells.

namespace semspace::detail {

/// A matrix that stores the cells of `pattern`, with their values still to be set.
template <Real To, Real From>
SparseValues<To> same_cells(const SparseValues<From>& pattern, int threads = 1) {
  const Index size = pattern.nonZeros();
  auto result = uninitialized_sparse<To>(pattern.rows(), pattern.cols(), size);
  std::copy_n(pattern.outerIndexPtr(), pattern.rows() + 1, result.outerIndexPtr());
  parallel_shares(size, threads_for(size / 8, threads), [&](Share share) {
    std::copy_n(pattern.innerIndexPtr() + share.begin, share.size(),
                result.innerIndexPtr() + share.begin);
  });
  return result;
}

template <Real To, Real From>
DenseValues<To> same_cells(const DenseValues<From>& pattern, int /*threads*/ = 1) {
  return uninitialized_values<To>(pattern.rows(), pattern.cols());
}

template <Real To, Real From>
Eigen::VectorX<To> same_cells(const Eigen::VectorX<From>& pattern, int /*threads*/ = 1) {
  return Eigen::VectorX<To>(pattern.size());
}

/// The values that a sparse matrix, a dense one or a vector stores, as one Eigen array.
template <class Values>
auto stored_values(Values& a) {
  using Array = Eigen::ArrayX<typename Values::Scalar>;
  if constexpr (requires { a.valuePtr(); }) {
    return Array::Map(a.valuePtr(), a.nonZeros());
  } else {
    return Array::Map(a.data(), a.size());
  }
}

/// `formula` of the values of operands that all store the same cells.
template <Real To, class Formula, class Values, std::same_as<Values>... More>
auto map_values(int threads, const Formula& formula, const Values& first, const More&... more) {
  auto result = same_cells<To>(first, threads);
  fill_with(stored_values(result).data(), stored_values(result).size(), threads, formula,
            stored_values(first).data(), stored_values(more).data()...);
  return result;
}

/// A copy of `pattern` that stores `value(row, col, old_value)` in each of its cells.
template <Real To, Real From, std::invocable<Index, Index, From> Value>
SparseValues<To> map_entries(const SparseValues<From>& pattern, const Value& value,
                             int threads = 1) {
  SparseValues<To> result = same_cells<To>(pattern, threads);
  const int* starts = pattern.outerIndexPtr();
  const int parts = threads_for(pattern.nonZeros(), threads);
  share_rows(pattern.rows(), running_total(starts), parts, [&](Share share) {
    const int* cols = pattern.innerIndexPtr();
    const From* from = pattern.valuePtr();
    To* to = result.valuePtr();
    for (Index row = share.begin; row < share.end; ++row) {
      for (Index at = starts[row]; at < starts[row + 1]; ++at) {
        to[at] = static_cast<To>(value(row, cols[at], from[at]));
      }
    }
  });
  return result;
}

}  // namespace semspace::detail
