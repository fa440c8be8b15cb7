#pragma once

#include <concepts>
#include <utility>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace {

template <class Matrix>
using RowOf = typename Matrix::RowLabelType;

template <class Matrix>
using ColOf = typename Matrix::ColLabelType;

template <class Matrix>
using ScalarOf = typename Matrix::Values::Scalar;

template <class M>
concept Sparse = std::same_as<M, SparseMatrix<RowOf<M>, ColOf<M>, ScalarOf<M>>>;

template <class M>
concept Dense = std::same_as<M, DenseMatrix<RowOf<M>, ColOf<M>, ScalarOf<M>>>;

/// A matrix that holds its cells, as a lazy view does not.
template <class M>
concept StoredMatrix = Sparse<M> || Dense<M>;

namespace detail {

/// Lets one function serve both kinds of matrix: the kind of `values` decides the result's.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> labelled(LabelIndex<RowLabel> rows,
                                                  LabelIndex<ColLabel> cols,
                                                  SparseValues<Scalar>&& values) {
  return {std::move(rows), std::move(cols), std::move(values)};
}

template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<RowLabel, ColLabel, Scalar> labelled(LabelIndex<RowLabel> rows,
                                                 LabelIndex<ColLabel> cols,
                                                 DenseValues<Scalar>&& values) {
  return {std::move(rows), std::move(cols), std::move(values)};
}

}  // namespace detail

/// The same values under other labels, position for position, in O(1). Throws `InvalidArgument`
/// unless there is one label for each row and each column.
template <StoredMatrix M, LabelType RowLabel, LabelType ColLabel>
auto with_labels(const M& a, LabelIndex<RowLabel> rows, LabelIndex<ColLabel> cols) {
  using Result = decltype(detail::labelled(rows, cols, typename M::Values()));
  return Result(std::move(rows), std::move(cols), a.shared_values());
}

/// Takes memory for every cell. 0 threads is every core.
template <Sparse M>
DenseMatrix<RowOf<M>, ColOf<M>, ScalarOf<M>> to_dense(const M& a, int threads = 0) {
  auto values = detail::uninitialized_values<ScalarOf<M>>(a.rows(), a.cols());
  detail::parallel_shares(
      a.rows(), detail::threads_for(values.size() / 16, threads), [&](detail::Share share) {
        for (Index row = share.begin; row < share.end; ++row) {
          values.row(row).setZero();
          for (typename M::Values::InnerIterator entry(a.values(), row); entry; ++entry) {
            values(row, entry.col()) = entry.value();
          }
        }
      });
  return {a.row_labels(), a.col_labels(), std::move(values)};
}

/// Stores the cells that are not zero. Throws `LimitExceeded`.
template <Dense M>
SparseMatrix<RowOf<M>, ColOf<M>, ScalarOf<M>> to_sparse(const M& a) {
  detail::require_entries_fit((a.values().array() != 0).count());
  SparseValues<ScalarOf<M>> values = a.values().sparseView();
  return {a.row_labels(), a.col_labels(), std::move(values)};
}

}  // namespace semspace
