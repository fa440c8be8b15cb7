#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Walks the documents that hold one term of a query, in ascending order. No score is negative.
template <class T>
concept PostingCursor = requires(T cursor) {
  { cursor.done() } -> std::same_as<bool>;
  { cursor.document() } -> std::same_as<int>;
  { cursor.take_score() } -> std::same_as<double>;  // moves on to the next document
};

/// One that can also skip ahead, and that knows a bound on its scores.
template <class T>
concept SkippingCursor = PostingCursor<T> && requires(T cursor, int document) {
  { cursor.bound() } -> std::same_as<double>;
  cursor.skip_to(document);
  { cursor.score_ahead(document) } -> std::same_as<double>;  // 0 if the term is not in it
};

/// Calls `visit(document, sum)` for each document whose scores have a positive sum, taken in the
/// order of the cursors. The time follows the postings, not the number of `documents`.
///
/// It may pass over sums below `floor()`, which must not fall. Once the last cursors cannot reach
/// that by themselves, they are asked only about documents that the others have found (MaxScore;
/// Turtle and Flood 1995). So the cursors of frequent terms should come last.
template <PostingCursor Cursor, std::invocable Floor, std::invocable<int, double> Visit>
void sum_postings(std::vector<Cursor> cursors, Index documents, const Floor& floor,
                  const Visit& visit) {
  std::vector<double> bound_from(cursors.size() + 1);
  if constexpr (SkippingCursor<Cursor>) {
    for (auto i = cursors.size(); i-- > 0;) bound_from[i] = bound_from[i + 1] + cursors[i].bound();
  }
  // Documents are summed a block at a time, which stays in the cache.
  const Index block = std::min<Index>(documents, 2048);
  std::vector<double> sums(block);
  std::vector<int> touched(block + 1);
  std::size_t walked = cursors.size();
  for (Index first = 0, next = 0; first < documents; first = next) {
    next = documents;
    Index count = 0;
    for (Cursor& rest : std::span(cursors).first(walked)) {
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
    const double least = floor();
    for (const int document : std::span(touched).first(count)) {
      double sum = std::exchange(sums[document - first], 0);
      std::size_t i = walked;
      if constexpr (SkippingCursor<Cursor>) {
        for (; i < cursors.size() && sum + bound_from[i] >= least; ++i) {
          cursors[i].skip_to(static_cast<int>(first));
          sum += cursors[i].score_ahead(document);
        }
      }
      if (i == cursors.size()) visit(document, sum);
    }
    // A look-up costs several steps of a walk, so it waits until few documents will need one.
    while (SkippingCursor<Cursor> && walked > 0 && bound_from[walked - 1] < 0.7 * floor()) --walked;
  }
}

}  // namespace semspace::detail
