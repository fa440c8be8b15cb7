#pragma once

#include <concepts>
#include <utility>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/join.hpp>
#include <semspace/matrix/detail/map_entries.hpp>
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

/// Indexing the joined labels takes about as long as copying the values, so each gets a thread.
template <StoredMatrix M, std::invocable Labels, std::invocable Values>
void stack_parts(const M& a, const M& b, int threads, const Labels& labels, const Values& values) {
  const Index entries = stored_values(a.values()).size() + stored_values(b.values()).size();
  if constexpr (Sparse<M>) require_entries_fit(entries);
  parallel_tasks(2, threads_for(entries / 4, threads) > 1 ? 2 : 1,
                 [&](Index task) { task == 0 ? values() : labels(); });
}

}  // namespace detail

/// The rows of `a`, then those of `b`, with columns matched by label. Throws `InvalidArgument` if
/// both have some row, and `LimitExceeded`. 0 threads is every core.
template <StoredMatrix M>
M stack_rows(const M& a, const M& b, int threads = 0) {
  const auto cols = label_union(a.col_labels(), b.col_labels());
  LabelIndex<RowOf<M>> rows;
  typename M::Values values;
  detail::stack_parts(
      a, b, threads, [&] { rows = detail::stacked_labels(a.row_labels(), b.row_labels()); },
      [&] { detail::join_rows(a.values(), reindex_cols(b, cols, 1).values()).swap(values); });
  return {std::move(rows), cols, std::move(values)};
}

/// The same for columns.
template <StoredMatrix M>
M stack_cols(const M& a, const M& b, int threads = 0) {
  const auto rows = label_union(a.row_labels(), b.row_labels());
  LabelIndex<ColOf<M>> cols;
  typename M::Values values;
  detail::stack_parts(
      a, b, threads, [&] { cols = detail::stacked_labels(a.col_labels(), b.col_labels()); },
      [&] { detail::join_cols(a.values(), reindex_rows(b, rows, 1).values()).swap(values); });
  return {rows, std::move(cols), std::move(values)};
}

}  // namespace semspace
