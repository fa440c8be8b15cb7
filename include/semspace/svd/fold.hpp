#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/dense_matrix.hpp>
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

/// (x - means) factor / s for each row x, matching the columns of x to the factor's rows by label.
template <LabelType Label, LabelType Shared, Real Scalar>
DenseMatrix<Label, Axis, Scalar> fold(const SparseMatrix<Label, Shared, Scalar>& x,
                                      const DenseMatrix<Shared, Axis, Scalar>& factor,
                                      const Eigen::VectorX<Scalar>& s,
                                      const Eigen::VectorX<Scalar>& means,
                                      const FoldOptions& options) {
  const SparseValues<Scalar>& entries = x.values();
  // Only the labels in use are looked up, so that one short row costs little.
  std::vector<int> positions(entries.innerIndexPtr(), entries.innerIndexPtr() + x.entry_count());
  if (!x.col_labels().shares_with(factor.row_labels())) {
    for (int& position : positions) {
      position = static_cast<int>(factor.row_labels().find(x.col_labels()[position]).value_or(-1));
    }
  }
  if (options.skipped != nullptr) *options.skipped = std::ranges::count(positions, -1);

  Eigen::RowVectorX<Scalar> origin = Eigen::RowVectorX<Scalar>::Zero(s.size());
  for (Index i = 0; i < means.size(); ++i) origin -= means[i] * factor.values().row(i);
  DenseValues<Scalar> folded = uninitialized_values<Scalar>(x.rows(), s.size());
  const Index rank = (s.array() > 0).count();
  const int threads = threads_for(x.entry_count() * s.size() / 4, options.threads);
  parallel_shares(x.rows(), threads, [&](Share share) {
    for (Index i = share.begin; i < share.end; ++i) {
      auto row = folded.row(i);
      row = origin;
      for (Index at = entries.outerIndexPtr()[i]; at < entries.outerIndexPtr()[i + 1]; ++at) {
        if (positions[at] >= 0) row += entries.valuePtr()[at] * factor.values().row(positions[at]);
      }
      row.head(rank).array() /= s.head(rank).transpose().array();
      row.tail(s.size() - rank).setZero();
    }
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
  return detail::fold(cols.transpose(), f.u, f.s, {}, options);
}

/// `f` with `rows` folded in below U, so that views answer for them too. U is then no longer
/// orthonormal. Throws `InvalidArgument` for a label that U has already.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> with_rows(Svd<RowLabel, ColLabel, Scalar> f,
                                          const SparseMatrix<RowLabel, ColLabel, Scalar>& rows,
                                          const FoldOptions& options = {}) {
  f.u = stack_rows(f.u, fold_rows(f, rows, options));
  return f;
}

/// The same for columns and V.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
Svd<RowLabel, ColLabel, Scalar> with_cols(Svd<RowLabel, ColLabel, Scalar> f,
                                          const SparseMatrix<RowLabel, ColLabel, Scalar>& cols,
                                          const FoldOptions& options = {}) {
  f.v = stack_rows(f.v, fold_cols(f, cols, options));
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
