#pragma once

#include <algorithm>
#include <concepts>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_storage.hpp>

// Work on the rows of a sparse matrix, shared between threads by the rows' sizes.

namespace semspace::detail {

/// Calls `body(share)` for runs of rows with near-equal numbers of entries, on as many threads as
/// repay their start.
template <Real Scalar, std::invocable<Share> Body>
void share_rows(const SparseValues<Scalar>& a, int threads, const Body& body) {
  share_rows(a.rows(), running_total(a.outerIndexPtr()), threads_for(a.nonZeros(), threads), body);
}

/// A matrix made in one pass, though only a bound on the size of each row is known.
///
/// `room_before(row)` is the running total of the bounds. `write(row, cols, values)` stores a row
/// in column order and returns its size; each thread calls its own copy. If the room passes
/// `max_entries`, the caller must have checked that the result does not.
template <Real Scalar, std::invocable<Index> Room, std::invocable<Index, int*, Scalar*> Write>
SparseValues<Scalar> write_rows(Index rows, Index cols, const Room& room_before, int threads,
                                const Write& write) {
  const Index room = room_before(rows);
  const int parts = room > max_entries ? 1 : threads_for(room, threads);
  auto result = uninitialized_sparse<Scalar>(rows, cols, std::min(room, max_entries));
  int* const starts = result.outerIndexPtr();
  int* const inner = result.innerIndexPtr();
  Scalar* const values = result.valuePtr();
  share_rows(rows, room_before, parts, [&](Share share) {
    Write own = write;
    auto at = static_cast<int>(room_before(share.begin));
    for (Index row = share.begin; row < share.end; ++row) {
      at += own(row, inner + at, values + at);
      starts[row + 1] = at;
    }
  });

  // Each part began where its room does, which may leave a gap before it.
  for (int part = 1; part < parts; ++part) {
    const Share share = row_share(rows, room_before, part, parts);
    const auto from = static_cast<int>(room_before(share.begin));
    const int to = starts[share.begin];
    if (share.size() == 0 || from == to) continue;
    std::copy(inner + from, inner + starts[share.end], inner + to);
    std::copy(values + from, values + starts[share.end], values + to);
    for (Index row = share.begin; row < share.end; ++row) starts[row + 1] -= from - to;
  }
  trim_entries(result);
  return result;
}

/// The entries for which `keep(row, col, value)` holds, asked in order and on this thread.
template <Real Scalar, std::predicate<Index, Index, Scalar> Keep>
SparseValues<Scalar> entries_where(const SparseValues<Scalar>& a, const Keep& keep) {
  const auto write = [&](Index row, int* cols, Scalar* values) {
    int size = 0;
    // Every entry is written and only the kept ones are stepped over, which spares a branch.
    for (typename SparseValues<Scalar>::InnerIterator entry(a, row); entry; ++entry) {
      cols[size] = entry.index();
      values[size] = entry.value();
      size += static_cast<int>(static_cast<bool>(keep(row, entry.col(), entry.value())));
    }
    return size;
  };
  return write_rows<Scalar>(a.rows(), a.cols(), running_total(a.outerIndexPtr()), 1, write);
}

}  // namespace semspace::detail
