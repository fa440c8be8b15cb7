#pragma once

#include <algorithm>
#include <array>
#include <concepts>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>

// Exact scores, of one row or of all.

namespace semspace::detail {

/// Calls `visit(row, score)` for the rows from `begin` to `end`.
template <Index Run = 64, Real Scalar, Question Q, std::invocable<Index, double> Visit>
void for_each_score(const RowStore<Scalar>& rows, const Q& question, Index begin, Index end,
                    const Visit& visit) {
  std::array<std::array<double, Run>, Q::terms> products;
  for (Index first = begin; first < end; first += Run) {
    const Index count = std::min(Run, end - first);
    for (int t = 0; t < Q::terms; ++t) {
      rows.products(question.probes[t], first, count, products[t].data());
    }
    for (Index i = 0; i < count; ++i) {
      std::array<double, Q::terms> of_row;
      for (int t = 0; t < Q::terms; ++t) of_row[t] = products[t][i];
      visit(first + i, question.score(first + i, of_row));
    }
  }
}

template <Real Scalar, Question Q>
double score_of(const RowStore<Scalar>& rows, const Q& question, Index row) {
  double result = 0;
  for_each_score<1>(rows, question, row, row + 1, [&](Index, double score) { result = score; });
  return result;
}

/// Writes the score of every row to `out`.
template <Real Scalar>
void write_scores(const RowStore<Scalar>& rows, const LinearQuestion& question, Scalar* out,
                  int threads) {
  parallel_shares(rows.size(), threads_for(rows.pass_cost(false), threads), [&](Share share) {
    for_each_score(rows, question, share.begin, share.end,
                   [&](Index row, double score) { out[row] = static_cast<Scalar>(score); });
  });
}

}  // namespace semspace::detail
