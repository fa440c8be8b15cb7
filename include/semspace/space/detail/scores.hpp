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
    columns.col(i) = rows.values().row(first + i).template cast<double>() / rows.divisor(first + i);
  }
  return columns;
}

/// Fills `table` with the scores of the rows from `first` on, for the questions from `top` on.
template <Real Scalar, std::invocable<Index> Ask>
void fill_scores(Eigen::Block<DenseValues<Scalar>> table, const RowStore<Scalar>& rows, Index first,
                 const Ask& ask, Index top) {
  constexpr Index width = 48;  // rows whose columns stay in the first-level cache
  constexpr Index band = 64;   // questions whose probes and products stay in the second
  std::vector<DenseValues<double>> blocks;
  for (Index at = 0; at < table.cols(); at += width) {
    blocks.push_back(as_columns(rows, first + at, std::min(width, table.cols() - at)));
  }
  DenseValues<double> probes(std::min(band, table.rows()), rows.values().cols());
  DenseValues<double> products;
  std::vector<LinearQuestion> questions;
  for (Index i = 0; i < table.rows(); i += band) {
    products.setZero(std::min(band, table.rows() - i), table.cols());
    questions.clear();
    for (Index j = 0; j < products.rows(); ++j) {
      const Probe& probe = questions.emplace_back(ask(top + i + j)).probes[0];
      probes.row(j) = probe.vector * (1 / probe.divisor);
    }
    for (Index at = 0; const DenseValues<double>& block : blocks) {
      add_product<double>(panel_of(probes).middle_rows(0, products.rows()), panel_of(block),
                          panel_of(products).middle_cols(at, block.cols()));
      at += width;
    }
    for (Index j = 0; const LinearQuestion& question : questions) {
      question.score_all(first, products.row(j).array());
      table.row(i + j) = products.row(j).cast<Scalar>();
      ++j;
    }
  }
}

/// The scores of every row for each of the questions `ask(0)` to `ask(count - 1)`. Many questions
/// make one matrix product, which agrees with `score_of` to rounding.
template <Real Scalar, std::invocable<Index> Ask>
DenseValues<Scalar> score_table(const RowStore<Scalar>& rows, Index count, const Ask& ask,
                                int threads) {
  constexpr Index fewest = 8;  // questions that repay turning the rows into columns
  auto table = uninitialized_values<Scalar>(count, rows.size());
  if (count < fewest) {
    for (Index i = 0; i < count; ++i) write_scores(rows, ask(i), table.row(i).data(), threads);
    return table;
  }
  constexpr Index side = 576;  // of a tile, whose rows and questions are each made ready once
  const Index across = (rows.size() + side - 1) / side;
  const Index tiles = (count + side - 1) / side * across;
  parallel_shares(tiles, threads_for(count * rows.pass_cost(true), threads), [&](Share share) {
    for (Index tile = share.begin; tile < share.end; ++tile) {
      const Index top = tile / across * side;
      const Index first = tile % across * side;
      fill_scores<Scalar>(
          table.block(top, first, std::min(side, count - top), std::min(side, rows.size() - first)),
          rows, first, ask, top);
    }
  });
  return table;
}

}  // namespace semspace::detail
