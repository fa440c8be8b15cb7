#pragma once

#include <concepts>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

// Rows of unequal cost, divided among threads. `cost_before(row)` is the running total of the
// costs, for each row from 0 to `rows` inclusive.

namespace semspace::detail {

/// The running total of the entries in compressed rows.
template <std::integral Offset>
auto running_total(const Offset* starts) {
  return [starts](Index row) -> Index { return starts[row]; };
}

/// The consecutive rows that fall to `part` of `parts`, which have near-equal costs. O(log rows).
template <std::invocable<Index> CostBefore>
Share row_share(Index rows, const CostBefore& cost_before, Index part, int parts) {
  const auto boundary = [&](Index nth) -> Index {
    if (nth == 0 || nth == parts) return nth == 0 ? 0 : rows;
    const Index wanted = Index{cost_before(rows)} * nth / parts;
    Index low = 0;
    for (Index high = rows; low < high;) {
      const Index middle = (low + high) / 2;
      if (cost_before(middle) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  return {static_cast<int>(part), boundary(part), boundary(part + 1)};
}

/// Calls `body(share)` for each `row_share`, in parallel.
template <std::invocable<Index> CostBefore, std::invocable<Share> Body>
void share_rows(Index rows, const CostBefore& cost_before, int parts, const Body& body) {
  parallel_tasks(parts, parts,
                 [&](Index part) { body(row_share(rows, cost_before, part, parts)); });
}

}  // namespace semspace::detail
