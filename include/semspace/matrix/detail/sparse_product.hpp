#pragma once

#include <algorithm>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/accumulate_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Sparse times sparse by Gustavson's method: each row of the result is a sum of rows of B.

namespace semspace::detail {

/// The size of the work in A B, found in O(entries of A).
struct ProductSize {
  Index terms = 0;
  Index least_entries = 0;  ///< A row has no fewer entries than the longest row of B in its sum.
};

/// `starts` are the row starts of B.
template <Real Scalar>
ProductSize product_size(const SparseValues<Scalar>& a, const int* starts) {
  ProductSize size;
  for (Index row = 0; row < a.rows(); ++row) {
    int longest = 0;
    for (typename SparseValues<Scalar>::InnerIterator x(a, row); x; ++x) {
      const int length = starts[x.col() + 1] - starts[x.col()];
      size.terms += length;
      longest = std::max(longest, length);
    }
    size.least_entries += longest;
  }
  return size;
}

/// O(terms). Throws `LimitExceeded` as soon as the result is known not to fit.
template <Real Scalar>
SparseValues<Scalar> multiply(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b,
                              int threads) {
  const auto [terms, least_entries] = product_size(a, b.outerIndexPtr());
  require_entries_fit(least_entries);
  const auto add_row = [&](Index row, auto& sum) {
    using Entry = typename SparseValues<Scalar>::InnerIterator;
    for (Entry x(a, row); x; ++x) {
      const double factor = x.value();
      for (Entry y(b, x.col()); y; ++y) sum.add(y.index(), factor * y.value());
    }
  };
  return accumulate_rows<Scalar>(a.rows(), b.cols(), threads_for(terms, threads), add_row);
}

}  // namespace semspace::detail
