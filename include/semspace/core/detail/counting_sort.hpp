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

/// A stable counting sort into compressed rows, with the same result on any number of threads.
///
/// `read(share, emit)` calls `emit(row, item...)` for the items in one share of the input, whose
/// positions are [0, `count`). It runs twice: to count, and then to have `store(at, item...)`
/// called with each item's place. Row r gets the places from `starts[r]` up to `starts[r + 1]`, so
/// `starts` has one element more than there are rows. O(items + rows).
template <std::integral Offset, class Read, class Store>
void counting_sort(Index count, std::span<Offset> starts, int threads, const Read& read,
                   const Store& store) {
  const Index rows = std::ssize(starts) - 1;
  // Each part costs a counter for every row.
  const auto parts = static_cast<int>(std::clamp<Index>(2 * count / (rows + 1), 1, threads));
  BulkVector<Offset> next(static_cast<std::size_t>(parts * rows));
  parallel_shares(count, parts, [&](Share share) {
    Offset* const sizes = next.data() + share.part * rows;
    std::fill_n(sizes, rows, 0);
    read(share, [sizes](Index row, const auto&... /*item*/) { ++sizes[row]; });
  });
  Offset at = 0;
  for (Index row = 0; row < rows; ++row) {
    starts[row] = at;
    for (Index part = 0; part < parts; ++part) at += std::exchange(next[part * rows + row], at);
  }
  starts[rows] = at;
  parallel_shares(count, parts, [&](Share share) {
    Offset* const places = next.data() + share.part * rows;
    read(share, [places, store](Index row, const auto&... item) { store(places[row]++, item...); });
  });
}

}  // namespace semspace::detail
