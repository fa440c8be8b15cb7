#pragma once

#include <cstddef>

#include <Eigen/Core>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/types.hpp>

namespace semspace {

/// The Eigen type under every dense matrix. It is row-major, so a label's vector is contiguous.
template <Real Scalar>
using DenseValues = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

namespace detail {

/// A matrix that is about to be filled, and may be large.
template <Real Scalar>
DenseValues<Scalar> uninitialized_values(Index rows, Index cols) {
  DenseValues<Scalar> values(rows, cols);
  prefer_huge_pages(values.data(), static_cast<std::size_t>(values.size()) * sizeof(Scalar));
  return values;
}

}  // namespace detail
}  // namespace semspace
