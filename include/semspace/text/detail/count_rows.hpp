#pragma once

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// What matrices of counts pass to `accumulate_rows`.

namespace semspace::detail {

/// Stops a count as soon as it is known not to fit.
inline void require_counts_fit(Index entries) {
  if (entries <= max_entries) return;
  throw LimitExceeded("the counts need more than " + number_text(max_entries) +
                      " entries, which is the most that a sparse matrix holds: keep fewer words "
                      "(min_count, max_words), or count less at once");
}

template <Real Count, class Sum>
void add_row_of(const SparseValues<Count>& counts, Index row, Sum& sum) {
  for (typename SparseValues<Count>::InnerIterator entry(counts, row); entry; ++entry) {
    sum.add(entry.index(), entry.value());
  }
}

}  // namespace semspace::detail
