#pragma once

#include <utility>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
#include <semspace/matrix/detail/dense_product.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/matrix/stack.hpp>
#include <semspace/svd/result.hpp>

// New rows and columns on the axes of a finished SVD, which stay as they are.

namespace semspace {

struct FoldOptions {
  /// If set, receives the number of entries that were left out because the SVD lacks their label.
  Index* skipped = nullptr;
  int threads = 0;  ///< 0 uses every core.
};

namespace detail {

/// The entries of x in the columns that `labels` has, renumbered to match it and no longer sorted.
/// Only the labels in use are looked up, so that one short row costs little.
template <LabelType Label, LabelType Shared, Real Scalar>
SparseValues<Scalar> renumbered(const SparseMatrix<Label, Shared, Scalar>& x,
                                const LabelIndex<Shared>& labels) {
  const SparseValues<Scalar>& entries = x.values();
  const Positions all =
      x.cols() < x.entry_count() ? match_positions(x.col_labels(), labels) : Positions();
  const auto write = [&](Index row, int* cols, Scalar* values) {
    int size = 0;
    for (typename SparseValues<Scalar>::InnerIterator entry(entries, row); entry; ++entry) {
      const Index position = all.empty()
                                 ? labels.find(x.col_labels()[entry.col()]).value_or(nowhere)
                                 : all[entry.col()];
      if (position == nowhere) continue;
      cols[size] = static_cast<int>(position);
      values[size++] = entry.value();
    }
    return size;
  };
  return write_rows<Scalar>(x.rows(), labels.size(), running_total(entries.outerIndexPtr()), 1,
                            write);
}

/// (x - means) factor / s for each row x, matching the columns of x to the factor's rows by label.
template <LabelType Label, LabelType Shared, Real Scalar>
DenseMatrix<Label, Axis, Scalar> fold(const SparseMatrix<Label, Shared, Scalar>& x,
                                      const DenseMatrix<Shared, Axis, Scalar>& factor,
                                      const Eigen::VectorX<Scalar>& s,
                                      const Eigen::VectorX<Scalar>& means,
                                      const FoldOptions& options) {
  const bool aligned = x.col_labels().shares_with(factor.row_labels());
  const auto moved = aligned ? SparseValues<Scalar>() : renumbered(x, factor.row_labels());
  const SparseValues<Scalar>& entries = aligned ? x.values() : moved;
  if (options.skipped != nullptr) *options.skipped = x.entry_count() - entries.nonZeros();

  DenseValues<Scalar> folded = multiply(entries, factor.values(), options.threads);
  if (means.size() > 0) folded.rowwise() -= multiply(means, factor.values()).transpose();
  const Index rank = (s.array() > 0).count();
  parallel_shares(x.rows(), threads_for(folded.size() / 2, options.threads), [&](Share share) {
    auto rows = folded.middleRows(share.begin, share.size());
    for (auto row : rows.rowwise()) row.head(rank).array() /= s.head(rank).transpose().array();
    rows.rightCols(s.size() - rank).setZero();
  });
  return {x.row_labels(), std::move(folded)};
}

}  // namespace detail

/// The rows of U that `rows` would have: x V / s, with columns matched by label. A row of the
/// original matrix gives its own row of U. An axis whose value is 0 gives 0. O(entries k).
template <LabelType NewLabel, LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<NewLabel, Axis, Scalar> fold_rows(const Svd<RowLabel, ColLabel, Scalar>& f,
                                              const SparseMatrix<NewLabel, ColLabel, Scalar>& rows,
                                              const FoldOptions& options = {}) {
  return detail::fold(rows, f.v, f.s, f.col_means, options);
}

/// The rows of V that the columns of `cols` would have: x' U / s, with rows matched by label.
template <LabelType NewLabel, LabelType RowLabel, LabelType ColLabel, Real Scalar>
DenseMatrix<NewLabel, Axis, Scalar> fold_cols(const Svd<RowLabel, ColLabel, Scalar>& f,
                                              const SparseMatrix<RowLabel, NewLabel, Scalar>& cols,
                                              const FoldOptions& options = {}) {
  // After centring, U's columns sum to 0, so a new column's own mean drops out.
  return detail::fold(cols.transpose(options.threads), f.u, f.s, {}, options);
}

/// `f` with `rows` folded in below U, so that views answer for them too. U is then no longer
/// orthonormal. Throws `InvalidArgument` for a label that U has already.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> with_rows(Svd<RowLabel, ColLabel, Scalar> f,
                                          const SparseMatrix<RowLabel, ColLabel, Scalar>& rows,
                                          const FoldOptions& options = {}) {
  f.u = stack_rows(f.u, fold_rows(f, rows, options), options.threads);
  return f;
}

/// The same for columns and V.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> with_cols(Svd<RowLabel, ColLabel, Scalar> f,
                                          const SparseMatrix<RowLabel, ColLabel, Scalar>& cols,
                                          const FoldOptions& options = {}) {
  f.v = stack_rows(f.v, fold_cols(f, cols, options), options.threads);
  if (f.col_means.size() == 0) return f;
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(cols.cols());
  for (Index i = 0; i < cols.rows(); ++i) {
    if (!f.u.row_labels().contains(cols.row_labels()[i])) continue;
    for (typename SparseValues<Scalar>::InnerIterator entry(cols.values(), i); entry; ++entry) {
      sums[entry.col()] += entry.value();
    }
  }
  f.col_means.conservativeResize(f.v.rows());
  f.col_means.tail(cols.cols()) = (sums / static_cast<double>(f.u.rows())).template cast<Scalar>();
  return f;
}

}  // namespace semspace
