#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/svd/detail/workspace.hpp>

namespace semspace::detail {

/// Matrices whose size depends on k alone. They are double whatever the input is.
using SmallMatrix = DenseValues<double>;

template <Real T = double>
DenseValues<T> zero_matrix(Index rows, Index cols) {
  DenseValues<T> zero = uninitialized_values<T>(rows, cols);
  std::fill_n(zero.data(), zero.size(), T{0});
  return zero;
}

template <Real T = double>
DenseValues<T> identity_matrix(Index rows, Index cols) {
  DenseValues<T> identity = zero_matrix<T>(rows, cols);
  for (Index i = 0; i < std::min(rows, cols); ++i) identity(i, i) = 1;
  return identity;
}

/// A B on the calling thread. Under -fopenmp, Eigen's product would start threads of its own.
template <Real T = double>
DenseValues<T> product_of(ConstPanel<T> a, ConstPanel<T> b) {
  DenseValues<T> c = zero_matrix<T>(a.rows, b.cols);
  add_product(a, b, panel_of(c));
  return c;
}

/// Makes a square symmetric.
inline void mirror_lower_half(Panel<double> a) {
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < i; ++j) a.row(j)[i] = a.row(i)[j];
  }
}

/// The positions of `values` from the largest down. Ties keep their order.
inline std::vector<Index> descending_order(std::span<const double> values) {
  std::vector<Index> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [values](Index a, Index b) {
    return values[a] > values[b] || (values[a] == values[b] && a < b);
  });
  return order;
}

}  // namespace semspace::detail
