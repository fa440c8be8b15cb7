#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// The Eigen type under every sparse matrix: compressed rows, with 32-bit positions.
template <Real Scalar>
using SparseValues = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>;

/// The most entries that a sparse matrix can store. Any call whose result would store more throws
/// `LimitExceeded` before it allocates that result.
inline constexpr Index max_entries = std::numeric_limits<int>::max();

namespace detail {

inline void require_entries_fit(Index entries) {
  if (entries <= max_entries) return;
  throw LimitExceeded("a sparse matrix holds at most " + number_text(max_entries) +
                      " entries, and this one needs at least " + number_text(entries));
}

/// The columns in which a row stores entries, in ascending order.
template <Real Scalar>
std::span<const int> stored_cols(const SparseValues<Scalar>& a, Index row) {
  const int* starts = a.outerIndexPtr();
  return {a.innerIndexPtr() + starts[row], a.innerIndexPtr() + starts[row + 1]};
}

/// Gives a matrix without entries room for some, which the caller must then write.
template <Real Scalar>
void allocate_entries(SparseValues<Scalar>& a, Index entries) {
  require_entries_fit(entries);
  a.resizeNonZeros(entries);
  prefer_huge_pages(a.innerIndexPtr(), static_cast<std::size_t>(entries) * sizeof(int));
  prefer_huge_pages(a.valuePtr(), static_cast<std::size_t>(entries) * sizeof(Scalar));
}

/// A matrix whose row starts are 0, and whose entries are still to be written.
template <Real Scalar>
SparseValues<Scalar> uninitialized_sparse(Index rows, Index cols, Index entries) {
  SparseValues<Scalar> result(rows, cols);
  allocate_entries(result, entries);
  return result;
}

/// A matrix whose row i has room for `sizes[i]` entries, which are still to be written.
template <Real Scalar>
SparseValues<Scalar> uninitialized_rows(std::span<const int> sizes, Index cols) {
  auto result = uninitialized_sparse<Scalar>(std::ssize(sizes), cols,
                                             std::accumulate(sizes.begin(), sizes.end(), Index{0}));
  std::partial_sum(sizes.begin(), sizes.end(), result.outerIndexPtr() + 1);
  return result;
}

/// The `store` of a `counting_sort` of entries.
template <class Value>
auto store_entries(int* cols, Value* values) {
  return [cols, values](int at, int col, Value value) {
    cols[at] = col;
    values[at] = value;
  };
}

/// Ends the entries where the row starts say, and gives back the room if most of it went unused.
template <Real Scalar>
void trim_entries(SparseValues<Scalar>& a) {
  const Index size = a.nonZeros();
  if (size < a.data().size() / 3) {
    auto snug = uninitialized_sparse<Scalar>(0, 0, size);
    std::copy_n(a.innerIndexPtr(), size, snug.innerIndexPtr());
    std::copy_n(a.valuePtr(), size, snug.valuePtr());
    a.data().swap(snug.data());
  }
  a.resizeNonZeros(size);
}

}  // namespace detail
}  // namespace semspace
