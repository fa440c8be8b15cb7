#pragma once

#include <algorithm>
#include <span>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// The `read` of a `counting_sort` of the entries of `a` by inner index: emits (inner index, outer
/// index, value). `a` must be compressed.
template <Real Scalar, int order>
auto read_transposed(const Eigen::SparseMatrix<Scalar, order, int>& a) {
  return [&a](Share share, const auto& emit) {
    const int* starts = a.outerIndexPtr();
    const int* inner = a.innerIndexPtr();
    const Scalar* values = a.valuePtr();
    Index outer = std::upper_bound(starts, starts + a.outerSize(), share.begin) - starts - 1;
    for (Index at = share.begin; at < share.end; ++outer) {
      const Index end = std::min<Index>(starts[outer + 1], share.end);
      for (; at < end; ++at) emit(inner[at], static_cast<int>(outer), values[at]);
    }
  };
}

/// Transposes the storage of `a`, which must be compressed. So a column-major matrix comes out as
/// itself, by rows. O(entries + rows + columns).
template <Real Scalar, int order>
SparseValues<Scalar> transposed(const Eigen::SparseMatrix<Scalar, order, int>& a, int threads) {
  auto result = uninitialized_sparse<Scalar>(a.innerSize(), a.outerSize(), a.nonZeros());
  counting_sort(a.nonZeros(), std::span(result.outerIndexPtr(), a.innerSize() + 1),
                threads_for(a.nonZeros(), threads), read_transposed(a),
                store_entries(result.innerIndexPtr(), result.valuePtr()));
  return result;
}

}  // namespace semspace::detail
