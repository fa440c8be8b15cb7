#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/kernels/panel_product.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scores.hpp>

// The scores of all rows for many questions, as a matrix product in the rows' own scalar.

namespace semspace::detail {

/// One thread's work on a table with a line for each question and a column for each row.
template <Real Scalar>
class TableFiller {
 public:
  static constexpr Index width =
      384 / sizeof(Scalar);           ///< Rows that stay in the first-level cache.
  static constexpr Index band = 32;   ///< Questions that are multiplied with them at once.
  static constexpr Index side = 576;  ///< Of a tile, whose rows are made ready once.

  TableFiller(const RowStore<Scalar>& rows, DenseValues<Scalar>& table)
      : rows_(&rows), table_(&table), axes_(rows.values().cols()) {}

  /// Fills the tile whose corner is question `top` and row `first`.
  template <std::invocable<Index> Ask>
  void fill(const Ask& ask, Index top, Index first) {
    const Index count = std::min(side, table_->cols() - first);
    const Index padded = (count + 15) / 16 * 16;  // to whole registers
    take_rows(first, count);
    for (Index i = top; i < std::min(top + side, table_->rows()); i += band) {
      take_questions(ask, i);
      products_.setZero(probes_.rows(), padded);
      for (Index at = 0; at < padded; at += width) {
        const Index cols = std::min(width, padded - at);
        add_product<Scalar>(panel_of(probes_), panel_of(block_of(at).leftCols(cols)),
                            panel_of(products_).middle_cols(at, cols));
      }
      for (Index j = 0; const LinearQuestion& question : questions_) {
        auto line = table_->row(i + j).segment(first, count);
        line = products_.row(j++).head(count);
        if (std::same_as<Scalar, double> || std::isfinite(line.sum())) {
          question.score_all(first, line.array());
        } else {  // a term was too large for a float, which the score need not be
          for_each_score(*rows_, question, first, first + count, [&](Index row, double score) {
            line[row - first] = static_cast<Scalar>(score);
          });
        }
      }
    }
  }

 private:
  [[nodiscard]] auto block_of(Index at) { return blocks_.middleRows(at / width * axes_, axes_); }

  void take_rows(Index first, Index count) {
    if (std::exchange(first_, first) == first) return;
    blocks_.setZero((count + width - 1) / width * axes_, width);
    for (Index at = 0; at < count; ++at) {
      const Scalar* const row = rows_->values().row(first + at).data();
      Scalar* const column = block_of(at).data() + at % width;
      const double divisor = rows_->divisor(first + at);
      if (divisor == 1) {
        for (Index axis = 0; axis < axes_; ++axis) column[axis * width] = row[axis];
      } else {
        for (Index axis = 0; axis < axes_; ++axis)
          column[axis * width] = static_cast<Scalar>(row[axis] / divisor);
      }
    }
  }

  template <class Ask>
  void take_questions(const Ask& ask, Index top) {
    if (std::exchange(top_, top) == top) return;
    questions_.clear();
    probes_.resize(std::min(band, table_->rows() - top), axes_);
    for (Index j = 0; j < probes_.rows(); ++j) {
      const Probe& probe = questions_.emplace_back(ask(top + j)).probes[0];
      probes_.row(j) = (probe.vector * (1 / probe.divisor)).cast<Scalar>();
    }
  }

  const RowStore<Scalar>* rows_;
  DenseValues<Scalar>* table_;
  Index axes_;
  Index first_ = -1;            // the first row in `blocks_`
  Index top_ = -1;              // the first of `questions_`
  DenseValues<Scalar> blocks_;  // each `width` rows over their divisors, as columns
  std::vector<LinearQuestion> questions_;
  DenseValues<Scalar> probes_;
  DenseValues<Scalar> products_;
};

/// The scores for the questions `ask(0)` to `ask(count - 1)`, which agree with `score_of` to
/// rounding.
template <Real Scalar, std::invocable<Index> Ask>
DenseValues<Scalar> score_table(const RowStore<Scalar>& rows, Index count, const Ask& ask,
                                int threads) {
  constexpr Index fewest = 8;  // questions that repay turning the rows into columns
  auto table = uninitialized_values<Scalar>(count, rows.size());
  if (count < fewest) {
    for (Index i = 0; i < count; ++i) write_scores(rows, ask(i), table.row(i).data(), threads);
    return table;
  }
  constexpr Index side = TableFiller<Scalar>::side;
  const Index across = (rows.size() + side - 1) / side;
  const Index tiles = (count + side - 1) / side * across;
  parallel_shares(tiles, threads_for(count * rows.pass_cost(true), threads), [&](Share share) {
    TableFiller<Scalar> filler(rows, table);
    for (Index tile = share.begin; tile < share.end; ++tile) {
      filler.fill(ask, tile / across * side, tile % across * side);
    }
  });
  return table;
}

}  // namespace semspace::detail
