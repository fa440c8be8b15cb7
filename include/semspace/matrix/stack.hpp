#pragma once

#include <utility>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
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
/// both have some row, and `LimitExceeded`. 0 threads is every core.
template <StoredMatrix M>
M stack_rows(const M& a, const M& b, int threads = 0) {
  if constexpr (Sparse<M>) detail::require_entries_fit(a.entry_count() + b.entry_count());
  const auto rows = detail::stacked_labels(a.row_labels(), b.row_labels());
  const auto cols = label_union(a.col_labels(), b.col_labels());
  typename M::Values values(rows.size(), cols.size());
  if constexpr (Sparse<M>) values.reserve(a.entry_count() + b.entry_count());
  values.topRows(a.rows()) = reindex_cols(a, cols, threads).values();
  values.bottomRows(b.rows()) = reindex_cols(b, cols, threads).values();
  return {rows, cols, std::move(values)};
}

/// The same for columns.
template <StoredMatrix M>
M stack_cols(const M& a, const M& b, int threads = 0) {
  if constexpr (Sparse<M>) detail::require_entries_fit(a.entry_count() + b.entry_count());
  return stack_rows(a.transpose(threads), b.transpose(threads), threads).transpose(threads);
}

}  // namespace semspace
