#pragma once

#include <algorithm>
#include <concepts>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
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

/// The values that a sparse or a dense matrix stores, as one Eigen array.
template <class Values>
auto stored_values(Values& a) {
  using Array = Eigen::ArrayX<typename Values::Scalar>;
  if constexpr (requires { a.valuePtr(); }) {
    return Array::Map(a.valuePtr(), a.nonZeros());
  } else {
    return Array::Map(a.data(), a.size());
  }
}

/// A copy of a sparse or a dense matrix that stores `formula(value)` in place of each value.
template <Real To, class Formula, class Values>
  requires std::invocable<const Formula&, typename Values::Scalar>
auto map_values(int threads, const Formula& formula, const Values& a) {
  auto result = same_cells<To>(a);
  const auto from = stored_values(a);
  auto to = stored_values(result);
  parallel_shares(to.size(), threads_for(to.size() / 2, threads), [&](Share share) {
    for (Index at = share.begin; at < share.end; ++at) to[at] = static_cast<To>(formula(from[at]));
  });
  return result;
}

/// A copy of `pattern` that stores `value(row, col, old_value)` in each of its cells.
template <Real To, Real From, std::invocable<Index, Index, From> Value>
SparseValues<To> map_entries(const SparseValues<From>& pattern, const Value& value,
                             int threads = 1) {
  SparseValues<To> result = same_cells<To>(pattern);
  const int* starts = pattern.outerIndexPtr();
  share_rows(pattern, threads, [&](Share share) {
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
