#pragma once

#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/join.hpp>
#include <semspace/matrix/stored_matrix.hpp>

namespace semspace {
namespace detail {

template <LabelType Label>
LabelIndex<Label> stacked_labels(const LabelIndex<Label>& first, const LabelIndex<Label>& second) {
  LabelIndex<Label> all = first;
  all.reserve(first.size() + second.size());
  for (const Label& label : second) {
    if (all.add(label) < first.size()) {
      throw InvalidArgument("both matrices have the label \"" + label_text(label) +
                            "\": rename one, or add the matrices to merge them");
    }
  }
  return all;
}

}  // namespace detail

/// The rows of `a`, then those of `b`, with columns matched by label. Throws `InvalidArgument` if
/// both have some row.
template <StoredMatrix M>
M stack_rows(const M& a, const M& b) {
  auto rows = detail::stacked_labels(a.row_labels(), b.row_labels());
  auto cols = label_union(a.col_labels(), b.col_labels());
  const M top = reindex_cols(a, cols);
  const M bottom = reindex_cols(b, cols);
  return {std::move(rows), std::move(cols), detail::join_rows(top.values(), bottom.values())};
}

/// The columns of `a`, then those of `b`, with rows matched by label. Throws `InvalidArgument` if
/// both have some column.
template <StoredMatrix M>
M stack_cols(const M& a, const M& b) {
  auto rows = label_union(a.row_labels(), b.row_labels());
  auto cols = detail::stacked_labels(a.col_labels(), b.col_labels());
  const M left = reindex_rows(a, rows);
  const M right = reindex_rows(b, rows);
  return {std::move(rows), std::move(cols), detail::join_cols(left.values(), right.values())};
}

}  // namespace semspace
