#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include <Eigen/Core>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

namespace semspace::detail {

/// As `map_entries` for a function of the value alone, which needs no loop over rows.
template <Real Scalar, std::invocable<Scalar> Function>
SparseValues<Scalar> map_values(const SparseValues<Scalar>& a, const Function& function) {
  SparseValues<Scalar> result = same_cells<Scalar>(a);
  std::transform(a.valuePtr(), a.valuePtr() + a.nonZeros(), result.valuePtr(), function);
  return result;
}

/// Which cells the result of a merge stores.
enum class Stored : std::uint8_t { in_either, in_both };

/// `operation(x, y)` on the cells of two matrices of one shape, with 0 for a missing operand.
template <Stored stored, Real Scalar, std::invocable<Scalar, Scalar> Operation>
SparseValues<Scalar> merge_entries(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b,
                                   const Operation& operation) {
  constexpr bool either = stored == Stored::in_either;
  const Index most = either ? a.nonZeros() + b.nonZeros() : std::min(a.nonZeros(), b.nonZeros());
  require_entries_fit(most);
  SparseValues<Scalar> result(a.rows(), a.cols());
  result.resizeNonZeros(most);
  int* cols = result.innerIndexPtr();
  Scalar* values = result.valuePtr();
  int size = 0;
  const auto store = [&](Index col, Scalar x, Scalar y) {
    cols[size] = static_cast<int>(col);
    values[size++] = operation(x, y);
  };
  for (Index row = 0; row < a.rows(); ++row) {
    typename SparseValues<Scalar>::InnerIterator x(a, row);
    typename SparseValues<Scalar>::InnerIterator y(b, row);
    while (x && y) {
      if (x.col() == y.col()) {
        store(x.col(), x.value(), y.value());
        ++x;
        ++y;
      } else if (x.col() < y.col()) {
        if (either) store(x.col(), x.value(), 0);
        ++x;
      } else {
        if (either) store(y.col(), 0, y.value());
        ++y;
      }
    }
    for (; either && x; ++x) store(x.col(), x.value(), 0);
    for (; either && y; ++y) store(y.col(), 0, y.value());
    result.outerIndexPtr()[row + 1] = size;
  }
  result.resizeNonZeros(size);
  return result;
}

}  // namespace semspace::detail
