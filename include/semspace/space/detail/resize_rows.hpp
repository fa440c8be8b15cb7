#pragma once

#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace::detail {

/// Changes the number of rows and keeps the first ones, in amortised time that follows the change.
/// `capacity` is how many rows the matrix's memory holds, or 0 if that is not known.
///
/// An Eigen matrix has no spare capacity of its own: `conservativeResize` calls `realloc` each
/// time, which costs O(size) even where it only remaps pages. But its storage's `resize` keeps the
/// memory if it is given the present size, whatever the new shape.
template <Real Scalar>
void resize_rows(DenseValues<Scalar>& values, Index rows, Index cols, Index& capacity) {
  struct Access : DenseValues<Scalar> {
    static auto& storage(DenseValues<Scalar>& of) { return of.*&Access::m_storage; }
  };
  if (rows > capacity || rows < capacity / 4 || cols != values.cols()) {
    const Index wanted = rows + rows / 2 + 1;
    values.conservativeResize(wanted, cols);
    capacity = wanted;
  }
  Access::storage(values).resize(values.size(), rows, cols);
}

}  // namespace semspace::detail
