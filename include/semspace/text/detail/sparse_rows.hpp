#pragma once

#include <algorithm>
#include <concepts>
#include <numeric>
#include <span>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

// Building a sparse matrix a row at a time, on several threads.

namespace semspace::detail {

/// A matrix whose row i has room for `sizes[i]` entries, which the caller must then write.
template <Real Scalar>
SparseValues<Scalar> allocate_rows(std::span<const int> sizes, Index cols) {
  const Index entries = std::accumulate(sizes.begin(), sizes.end(), Index{0});
  require_entries_fit(entries);
  SparseValues<Scalar> result(std::ssize(sizes), cols);
  std::partial_sum(sizes.begin(), sizes.end(), result.outerIndexPtr() + 1);
  result.resizeNonZeros(entries);
  prefer_huge_pages(result.innerIndexPtr(), entries * sizeof(int));
  prefer_huge_pages(result.valuePtr(), entries * sizeof(Scalar));
  return result;
}

/// Calls `body(row)` for each row, on threads that each get about as many entries.
template <Real Scalar, std::invocable<Index> Body>
void for_each_filled_row(const SparseValues<Scalar>& a, int threads, const Body& body) {
  const std::span<const int> starts(a.outerIndexPtr(), a.rows());
  parallel_shares(a.nonZeros(), threads_for(a.nonZeros(), threads), [&](Share share) {
    Index row = std::ranges::lower_bound(starts, share.begin) - starts.begin();
    for (; row < a.rows() && starts[row] < share.end; ++row) body(row);
  });
}

}  // namespace semspace::detail
