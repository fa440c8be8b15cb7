#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Walks the documents that hold one term of a query, in ascending order.
template <class T>
concept PostingCursor = requires(T cursor) {
  { cursor.done() } -> std::same_as<bool>;
  { cursor.document() } -> std::same_as<int>;
  { cursor.take_score() } -> std::same_as<double>;  // not negative; moves on to the next document
};

/// Calls `visit(document, sum)` for each document whose scores have a positive sum. The time
/// follows the postings, not the number of `documents`.
template <PostingCursor Cursor, std::invocable<int, double> Visit>
void sum_postings(std::vector<Cursor> cursors, Index documents, const Visit& visit) {
  // Documents are summed a block at a time, which stays in the cache.
  const Index block = std::min<Index>(documents, 2048);
  std::vector<double> sums(block);
  std::vector<int> touched(block + 1);
  for (Index first = 0, next = 0; first < documents; first = next) {
    next = documents;
    Index count = 0;
    for (Cursor& rest : cursors) {
      Cursor cursor = rest;  // a copy stays in registers
      while (!cursor.done() && cursor.document() < first + block) {
        touched[count] = cursor.document();
        double& sum = sums[cursor.document() - first];
        const double before = std::exchange(sum, sum + cursor.take_score());
        count += sum > 0 ? static_cast<int>(before <= 0) : 0;
      }
      if (!cursor.done()) next = std::min<Index>(next, cursor.document());
      rest = cursor;
    }
    for (const int document : std::span(touched).first(count)) {
      visit(document, std::exchange(sums[document - first], 0));
    }
  }
}

}  // namespace semspace::detail
