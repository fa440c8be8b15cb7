#pragma once

#include <Eigen/Core>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/stored_matrix.hpp>
#include <semspace/matrix/vector.hpp>

// Matching by label. `reindex` puts a matrix or vector on given labels, in their order: what it
// lacks becomes zero, and what they lack is left out. Where the labels agree already, the result
// shares its values. 0 threads is every core.

namespace semspace {

/// The labels of `a`, then those that only `b` has. It shares a's index if that holds them all.
template <LabelType Label>
LabelIndex<Label> label_union(const LabelIndex<Label>& a, const LabelIndex<Label>& b) {
  LabelIndex<Label> all = a;
  detail::unite(all, b);
  return all;
}

template <StoredMatrix M>
M reindex_rows(const M& a, const LabelIndex<RowOf<M>>& rows, int threads = 0) {
  if (rows == a.row_labels()) return with_labels(a, rows, a.col_labels());
  return {rows, a.col_labels(),
          detail::gather_rows(a.values(), detail::match_positions(rows, a.row_labels()), threads)};
}

template <StoredMatrix M>
M reindex_cols(const M& a, const LabelIndex<ColOf<M>>& cols, int threads = 0) {
  if (cols == a.col_labels()) return with_labels(a, a.row_labels(), cols);
  return {a.row_labels(), cols,
          detail::gather_cols(a.values(), detail::match_positions(cols, a.col_labels()), threads)};
}

template <StoredMatrix M>
M reindex(const M& a, const LabelIndex<RowOf<M>>& rows, const LabelIndex<ColOf<M>>& cols,
          int threads = 0) {
  if (rows == a.row_labels() || cols == a.col_labels()) {
    return reindex_cols(reindex_rows(a, rows, threads), cols, threads);
  }
  return {rows, cols,
          detail::gather(a.values(), detail::match_positions(rows, a.row_labels()),
                         detail::match_positions(cols, a.col_labels()), threads)};
}

namespace detail {

template <Real Scalar>
Eigen::VectorX<Scalar> gather(const Eigen::VectorX<Scalar>& x, const Positions& positions) {
  Eigen::VectorX<Scalar> values(std::ssize(positions));
  for (Index i = 0; const Index from : positions) values[i++] = from == nowhere ? 0 : x[from];
  return values;
}

/// The values of `v` in the order of `labels`: its own if they agree, or else a copy in `spare`.
template <LabelType Label, Real Scalar>
const Eigen::VectorX<Scalar>& values_on(const Vector<Label, Scalar>& v,
                                        const LabelIndex<Label>& labels,
                                        Eigen::VectorX<Scalar>& spare) {
  if (labels == v.labels()) return v.values();
  spare = gather(v.values(), match_positions(labels, v.labels()));
  return spare;
}

}  // namespace detail

template <LabelType Label, Real Scalar>
Vector<Label, Scalar> reindex(const Vector<Label, Scalar>& v, const LabelIndex<Label>& labels) {
  if (labels == v.labels()) return {labels, v.values()};
  return {labels, detail::gather(v.values(), detail::match_positions(labels, v.labels()))};
}

}  // namespace semspace
