#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// A stable counting sort of `count` cells into compressed rows. Each thread counts its own share
/// of the cells, which tells it where in each row to put them.
///
/// Cell i is in `row_of(i)`, and `read(share, put)` calls `put(i, col, value)` for each cell of the
/// share in order. `starts[0]` must be 0.
template <class Value, std::invocable<Index> RowOf, class Read>
void group_by_row(Index count, const RowOf& row_of, const Read& read, std::span<int> starts,
                  int* cols, Value* values, int threads) {
  const Index rows = std::ssize(starts) - 1;
  // Each part costs a counter for every row.
  const auto parts = static_cast<int>(std::clamp<Index>(2 * count / (rows + 1), 1, threads));
  BulkVector<int> next(static_cast<std::size_t>(parts * rows));
  parallel_shares(count, parts, [&](Share share) {
    int* counts = next.data() + share.part * rows;
    std::fill_n(counts, rows, 0);
    for (Index i = share.begin; i < share.end; ++i) ++counts[row_of(i)];
  });
  for (Index row = 0; row < rows; ++row) {
    int at = starts[row];
    for (Index part = 0; part < parts; ++part) at += std::exchange(next[part * rows + row], at);
    starts[row + 1] = at;
  }
  // Beyond the cache nearly every write would miss, so its place is fetched some cells early.
  constexpr Index ahead = 16;
  const Index fetch_until = count > 100'000 ? count - 2 * ahead : 0;
  parallel_shares(count, parts, [&](Share share) {
    read(share, [=, places = next.data() + share.part * rows](Index i, int col, Value value) {
      if (i < fetch_until) {
        __builtin_prefetch(places + row_of(i + 2 * ahead), 1);
        const int soon = places[row_of(i + ahead)];
        __builtin_prefetch(cols + soon, 1);
        __builtin_prefetch(values + soon, 1);
      }
      const int at = places[row_of(i)]++;
      cols[at] = col;
      values[at] = value;
    });
  });
}

}  // namespace semspace::detail
