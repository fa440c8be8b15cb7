#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_storage.hpp>

namespace semspace::detail {

/// Which cells the result of a merge stores.
enum class Stored : std::uint8_t { in_either, in_both };

/// For two matrices of one shape.
template <Real Scalar>
bool store_same_cells(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b) {
  return std::equal(a.outerIndexPtr(), a.outerIndexPtr() + a.rows() + 1, b.outerIndexPtr()) &&
         std::equal(a.innerIndexPtr(), a.innerIndexPtr() + a.nonZeros(), b.innerIndexPtr());
}

/// By a mask, since compilers turn a choice between two floating-point numbers into a branch.
template <Real Scalar>
Scalar value_or_zero(bool wanted, Scalar value) {
  using Bits = std::conditional_t<sizeof(Scalar) == 4, std::uint32_t, std::uint64_t>;
  return std::bit_cast<Scalar>(std::bit_cast<Bits>(value) & -static_cast<Bits>(wanted));
}

/// `operation(x, y)` on the cells of two matrices, with 0 for a missing operand. `a` is the top
/// left corner of the shape of `b`. The caller must have checked that the result fits.
template <Stored stored, Real Scalar, std::invocable<Scalar, Scalar> Operation>
SparseValues<Scalar> merge_entries(const SparseValues<Scalar>& a, const SparseValues<Scalar>& b,
                                   const Operation& operation, int threads) {
  constexpr bool either = stored == Stored::in_either;
  const auto before_a = [starts = a.outerIndexPtr(), rows = a.rows()](Index row) -> Index {
    return starts[std::min(row, rows)];
  };
  const auto before_b = running_total(b.outerIndexPtr());
  const auto room_before = [&, a_is_smaller = a.nonZeros() < b.nonZeros()](Index row) {
    if (either) return before_a(row) + before_b(row);
    return a_is_smaller ? before_a(row) : before_b(row);
  };
  const auto write = [=, a_cols = a.innerIndexPtr(), a_values = a.valuePtr(),
                      b_cols = b.innerIndexPtr(),
                      b_values = b.valuePtr()](Index row, int* cols, Scalar* values) {
    Index x = before_a(row);
    Index y = before_b(row);
    const Index x_end = before_a(row + 1);
    const Index y_end = before_b(row + 1);
    int size = 0;
    // Which row is ahead cannot be predicted, so no step branches on it.
    while (x < x_end && y < y_end) {
      const bool in_a = a_cols[x] <= b_cols[y];
      const bool in_b = b_cols[y] <= a_cols[x];
      cols[size] = std::min(a_cols[x], b_cols[y]);
      values[size] = operation(value_or_zero(in_a, a_values[x]), value_or_zero(in_b, b_values[y]));
      size += static_cast<int>(either || in_a == in_b);
      x += static_cast<Index>(in_a);
      y += static_cast<Index>(in_b);
    }
    for (; either && x < x_end; ++x, ++size) {
      cols[size] = a_cols[x];
      values[size] = operation(a_values[x], Scalar{0});
    }
    for (; either && y < y_end; ++y, ++size) {
      cols[size] = b_cols[y];
      values[size] = operation(Scalar{0}, b_values[y]);
    }
    return size;
  };
  return write_rows<Scalar>(b.rows(), b.cols(), room_before, threads, write);
}

}  // namespace semspace::detail
