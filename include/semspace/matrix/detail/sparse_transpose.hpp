#pragma once

#include <algorithm>
#include <span>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/group_by_row.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// Transposes the storage of `a`, which must be compressed. So a column-major matrix comes out as
/// itself, by rows. O(entries + rows + columns).
template <Real Scalar, int order>
SparseValues<Scalar> transposed(const Eigen::SparseMatrix<Scalar, order, int>& a, int threads) {
  auto result = uninitialized_sparse<Scalar>(a.innerSize(), a.outerSize(), a.nonZeros());
  const int* starts = a.outerIndexPtr();
  const auto new_row = [cols = a.innerIndexPtr()](Index at) { return cols[at]; };
  const auto read = [&](Share share, const auto& put) {
    const Scalar* values = a.valuePtr();
    Index row = std::upper_bound(starts, starts + a.outerSize(), share.begin) - starts - 1;
    for (Index at = share.begin; at < share.end; ++row) {
      const Index end = std::min<Index>(starts[row + 1], share.end);
      for (; at < end; ++at) put(at, static_cast<int>(row), values[at]);
    }
  };
  group_by_row(a.nonZeros(), new_row, read, std::span(result.outerIndexPtr(), a.innerSize() + 1),
               result.innerIndexPtr(), result.valuePtr(), threads_for(a.nonZeros(), threads));
  return result;
}

}  // namespace semspace::detail
