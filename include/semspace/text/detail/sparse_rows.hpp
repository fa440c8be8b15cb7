#pragma once

#include <algorithm>
#include <concepts>
#include <numeric>
#include <span>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Building a sparse matrix a row at a time, on several threads.

namespace semspace::detail {

/// A matrix whose row i has room for `sizes[i]` entries, which the caller must then write.
template <Real Scalar>
SparseValues<Scalar> allocate_rows(std::span<const int> sizes, Index cols) {
  auto result = uninitialized_sparse<Scalar>(std::ssize(sizes), cols,
                                             std::accumulate(sizes.begin(), sizes.end(), Index{0}));
  std::partial_sum(sizes.begin(), sizes.end(), result.outerIndexPtr() + 1);
  return result;
}

/// Calls `body(first, last)` for ranges of rows, on threads that each get about as many entries.
/// Empty rows at the end are left out.
template <Real Scalar, std::invocable<Index, Index> Body>
void share_rows(const SparseValues<Scalar>& a, int threads, const Body& body) {
  const std::span<const int> starts(a.outerIndexPtr(), a.rows());
  const auto row_from = [&](Index at) {
    return std::ranges::lower_bound(starts, at) - starts.begin();
  };
  parallel_shares(a.nonZeros(), threads_for(a.nonZeros(), threads),
                  [&](Share share) { body(row_from(share.begin), row_from(share.end)); });
}

}  // namespace semspace::detail
