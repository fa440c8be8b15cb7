#pragma once

#include <concepts>

#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/dense_product.hpp>
#include <semspace/matrix/detail/sparse_product.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Matrix products. Each sum runs over the inner labels that both operands have. `product` is
// `operator*` with a number of threads, where 0 is every core.

namespace semspace {

template <class A, class B>
concept Multipliable = StoredMatrix<A> && StoredMatrix<B> && std::same_as<ColOf<A>, RowOf<B>> &&
                       std::same_as<ScalarOf<A>, ScalarOf<B>>;

/// Sparse if both operands are, and otherwise dense. Throws `LimitExceeded` if a sparse result
/// would pass `max_entries`.
template <class A, class B>
  requires Multipliable<A, B>
auto product(const A& a, const B& b, int threads = 0) {
  const auto& inner = b.rows() < a.cols() ? b.row_labels() : a.col_labels();
  return detail::labelled(
      a.row_labels(), b.col_labels(),
      detail::multiply(reindex_cols(a, inner).values(), reindex_rows(b, inner).values(), threads));
}

template <StoredMatrix M>
Vector<RowOf<M>, ScalarOf<M>> product(const M& a, const Vector<ColOf<M>, ScalarOf<M>>& x,
                                      int threads = 0) {
  Vector<ColOf<M>, ScalarOf<M>> spare;
  return {a.row_labels(),
          detail::multiply(a.values(), detail::values_on(x, a.col_labels(), spare), threads)};
}

template <class A, class B>
  requires Multipliable<A, B>
auto operator*(const A& a, const B& b) {
  return product(a, b);
}

template <StoredMatrix M>
Vector<RowOf<M>, ScalarOf<M>> operator*(const M& a, const Vector<ColOf<M>, ScalarOf<M>>& x) {
  return product(a, x);
}

/// The rows of `a`, weighted by `x` and summed, on one thread.
template <StoredMatrix M>
Vector<ColOf<M>, ScalarOf<M>> operator*(const Vector<RowOf<M>, ScalarOf<M>>& x, const M& a) {
  Vector<RowOf<M>, ScalarOf<M>> spare;
  return {a.col_labels(),
          detail::multiply(detail::values_on(x, a.row_labels(), spare), a.values())};
}

}  // namespace semspace
