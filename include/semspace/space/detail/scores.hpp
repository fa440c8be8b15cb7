#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/panel.hpp>
#include <semspace/core/detail/panel_product.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/storage.hpp>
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

/// Some rows over their divisors, as the columns of a matrix of doubles.
template <Real Scalar>
DenseValues<double> as_columns(const RowStore<Scalar>& rows, Index first, Index count) {
  DenseValues<double> columns(rows.values().cols(), count);
  for (Index i = 0; i < count; ++i) {
    columns.col(i) = rows.row(first + i) / rows.divisor(first + i);
  }
  return columns;
}

/// The scores of every row for each of the questions `ask(0)` to `ask(count - 1)`. Many questions
/// make one matrix product, which agrees with `score_of` to rounding.
template <Real Scalar, std::invocable<Index> Ask>
DenseValues<Scalar> score_table(const RowStore<Scalar>& rows, Index count, const Ask& ask,
                                int threads) {
  constexpr Index fewest = 8;      // questions that repay turning the rows into columns
  constexpr Index tallest = 2048;  // questions in a task, which share such columns
  constexpr Index width = 240;     // rows in a task, which stay in the second-level cache
  constexpr Index band = 16;       // questions whose products stay in the first

  auto table = uninitialized_values<Scalar>(count, rows.size());
  if (count < fewest) {
    for (Index i = 0; i < count; ++i) write_scores(rows, ask(i), table.row(i).data(), threads);
    return table;
  }
  std::vector<LinearQuestion> questions;
  DenseValues<double> probes(count, rows.values().cols());
  for (Index i = 0; i < count; ++i) {
    Probe& probe = questions.emplace_back(ask(i)).probes[0];
    probes.row(i) = probe.vector / probe.divisor;
    probe = {};
  }

  const Index down = (count + tallest - 1) / tallest;
  const Index across = (rows.size() + width - 1) / width;
  const int used = threads_for(count * rows.pass_cost(true), threads);
  parallel_shares(down * across, used, [&](Share share) {
    for (Index task = share.begin; task < share.end; ++task) {
      const Index first = task % across * width;
      const auto columns = as_columns(rows, first, std::min(width, rows.size() - first));
      DenseValues<double> products;
      const Index top = task / across * tallest;
      for (Index i = top; i < std::min(top + tallest, count); i += band) {
        products.setZero(std::min(band, count - i), columns.cols());
        add_product<double>(panel_of(probes).middle_rows(i, products.rows()), panel_of(columns),
                            panel_of(products));
        for (Index j = 0; j < products.rows(); ++j) {
          questions[static_cast<std::size_t>(i + j)].score_all(first, products.row(j));
        }
        table.block(i, first, products.rows(), products.cols()) = products.cast<Scalar>();
      }
    }
  });
  return table;
}

}  // namespace semspace::detail
