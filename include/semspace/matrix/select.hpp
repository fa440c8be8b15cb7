#pragma once

#include <concepts>

#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/gather.hpp>
#include <semspace/matrix/detail/peel.hpp>
#include <semspace/matrix/stored_matrix.hpp>

// Parts of a matrix. Taking rows costs the entries in them. Taking columns of a sparse matrix
// reads all of its entries, since it is stored by rows. 0 threads is every core, and a predicate
// is only ever called on the caller's thread.

namespace semspace {
namespace detail {

template <LabelType Label, std::predicate<const Label&> Keep>
Positions positions_where(const LabelIndex<Label>& labels, const Keep& keep) {
  Positions positions;
  for (Index i = 0; i < labels.size(); ++i) {
    if (keep(labels[i])) positions.push_back(i);
  }
  return positions;
}

}  // namespace detail

/// The named rows, in the order given. Throws `UnknownLabel`.
template <StoredMatrix M>
M select_rows(const M& a, const LabelIndex<RowOf<M>>& rows, int threads = 0) {
  return {rows, a.col_labels(),
          detail::gather_rows(a.values(), a.row_labels().positions(rows), threads)};
}

/// The named columns, in the order given. Throws `UnknownLabel`.
template <StoredMatrix M>
M select_cols(const M& a, const LabelIndex<ColOf<M>>& cols, int threads = 0) {
  return {a.row_labels(), cols,
          detail::gather_cols(a.values(), a.col_labels().positions(cols), threads)};
}

/// The rows for which `keep(label)` holds.
template <StoredMatrix M, std::predicate<const RowOf<M>&> Keep>
M filter_rows(const M& a, const Keep& keep, int threads = 0) {
  const detail::Positions rows = detail::positions_where(a.row_labels(), keep);
  return {detail::surviving(a.row_labels(), rows), a.col_labels(),
          detail::gather_rows(a.values(), rows, threads)};
}

/// The columns for which `keep(label)` holds.
template <StoredMatrix M, std::predicate<const ColOf<M>&> Keep>
M filter_cols(const M& a, const Keep& keep, int threads = 0) {
  const detail::Positions cols = detail::positions_where(a.col_labels(), keep);
  return {a.row_labels(), detail::surviving(a.col_labels(), cols),
          detail::gather_cols(a.values(), cols, threads)};
}

/// The entries for which `keep(row, col, value)` holds. Every label stays.
template <Sparse M, std::predicate<const RowOf<M>&, const ColOf<M>&, ScalarOf<M>> Keep>
M filter_entries(const M& a, const Keep& keep) {
  const auto by_position = [&, rows = a.row_labels().begin(), cols = a.col_labels().begin()](
                               Index row, Index col, ScalarOf<M> value) {
    return keep(rows[row], cols[col], value);
  };
  return {a.row_labels(), a.col_labels(), detail::entries_where(a.values(), by_position)};
}

/// Drops rows and columns that store fewer than `cutoff` entries, again and again until none is
/// left, in O(entries). A stored zero is an entry.
template <Sparse M>
M prune(const M& a, int cutoff, int threads = 0) {
  const auto [rows, cols] = detail::peel(a.values(), cutoff);
  if (std::ssize(rows) == a.rows() && std::ssize(cols) == a.cols()) return a;
  return {detail::surviving(a.row_labels(), rows), detail::surviving(a.col_labels(), cols),
          detail::gather(a.values(), rows, cols, threads)};
}

/// Drops rows and columns that store nothing.
template <Sparse M>
M drop_empty(const M& a, int threads = 0) {
  return prune(a, 1, threads);
}

}  // namespace semspace
