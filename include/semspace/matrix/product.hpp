#pragma once

#include <concepts>
#include <vector>

#include <Eigen/Core>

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
  if (a.col_labels() == b.row_labels()) {
    return detail::labelled(a.row_labels(), b.col_labels(),
                            detail::multiply(a.values(), b.values(), threads));
  }
  if constexpr (Sparse<A> && Sparse<B>) {
    // Moving rows is the cheaper, and the result's size is known before anything is copied.
    const detail::Positions rows = detail::match_positions(a.col_labels(), b.row_labels());
    const std::vector<int> starts = detail::starts_of(b.values(), rows);
    detail::require_entries_fit(detail::product_size(a.values(), starts.data()).least_entries);
    return detail::labelled(
        a.row_labels(), b.col_labels(),
        detail::multiply(a.values(), detail::gather_rows(b.values(), rows, threads), threads));
  } else {
    // Padding with zeros would cost memory, and turn an infinity that has no partner into NaN.
    const auto inner = detail::shared_labels(a.col_labels(), b.row_labels());
    return product(reindex_cols(a, inner, threads), reindex_rows(b, inner, threads), threads);
  }
}

template <StoredMatrix M>
Vector<RowOf<M>, ScalarOf<M>> product(const M& a, const Vector<ColOf<M>, ScalarOf<M>>& x,
                                      int threads = 0) {
  Eigen::VectorX<ScalarOf<M>> spare;
  return {a.row_labels(),
          detail::multiply(a.values(), detail::values_on(x, a.col_labels(), spare), threads)};
}

/// The rows of `a`, weighted by `x` and summed.
template <StoredMatrix M>
Vector<ColOf<M>, ScalarOf<M>> product(const Vector<RowOf<M>, ScalarOf<M>>& x, const M& a,
                                      int threads = 0) {
  Eigen::VectorX<ScalarOf<M>> spare;
  return {a.col_labels(),
          detail::multiply(detail::values_on(x, a.row_labels(), spare), a.values(), threads)};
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

template <StoredMatrix M>
Vector<ColOf<M>, ScalarOf<M>> operator*(const Vector<RowOf<M>, ScalarOf<M>>& x, const M& a) {
  return product(x, a);
}

}  // namespace semspace
