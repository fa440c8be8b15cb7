#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/reasoning/detail/ordered_pairs.hpp>

namespace semspace {

struct Agreement {
  /// Of the pairs of differently rated cells, the share that the predictions put in the same
  /// order. Guessing gives 0.5. A pair whose predictions tie does not count as agreeing.
  double share = 0;

  std::int64_t pairs = 0;
  std::int64_t tied = 0;  ///< Pairs whose predictions are equal.
  Index rated = 0;        ///< Ratings that were used.
  Index skipped = 0;      ///< Ratings whose row or column has no prediction.
};

/// Anything with labelled cells: a view, or a sparse or dense matrix.
template <class P, class RowLabel, class ColLabel>
concept Predictor = requires(const P& predictions, const RowLabel& row, const ColLabel& col) {
  { predictions(row, col) } -> std::convertible_to<double>;
  { predictions.row_labels().contains(row) } -> std::same_as<bool>;
  { predictions.col_labels().contains(col) } -> std::same_as<bool>;
};

namespace detail {

/// A view's rows are lazy, and it is safe to read from many threads.
template <class P, class RowLabel>
concept LazyRows = requires(const P& view, const RowLabel& row) { view.row(row).to_dense(); };

/// The predictions of a row, as a function of the column.
template <class P, LabelType RowLabel>
auto row_predictor(const P& predictions, const RowLabel& row) {
  if constexpr (LazyRows<P, RowLabel>) {
    return predictions.row(row);  // which does the row's part of the work once
  } else {
    return [&](const auto& col) { return predictions(row, col); };
  }
}

/// Whether `held` contains each of `labels`.
template <LabelType Label, class Labels>
std::vector<bool> contained(const LabelIndex<Label>& labels, const Labels& held) {
  if constexpr (std::same_as<Labels, LabelIndex<Label>>) {
    if (labels == held) return std::vector<bool>(static_cast<std::size_t>(labels.size()), true);
  }
  std::vector<bool> found;
  found.reserve(static_cast<std::size_t>(labels.size()));
  for (const Label& label : labels) found.push_back(held.contains(label));
  return found;
}

}  // namespace detail

/// How well `predictions` orders the stored cells of `ratings`, in O(n log n). Throws
/// `InvalidArgument` on a NaN, or if no two usable ratings differ. 0 threads is every core, but
/// only a view is read from more than the caller's.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Predictor<RowLabel, ColLabel> P>
Agreement agreement(const P& predictions, const SparseMatrix<RowLabel, ColLabel, Scalar>& ratings,
                    int threads = 0) {
  const auto has_row = detail::contained(ratings.row_labels(), predictions.row_labels());
  const auto has_col = detail::contained(ratings.col_labels(), predictions.col_labels());
  const auto usable = detail::entries_where(
      ratings.values(), [&](Index row, Index col, Scalar) { return has_row[row] && has_col[col]; });
  const Index count = usable.nonZeros();

  detail::BulkVector<Scored<int>> rated(static_cast<std::size_t>(count));
  detail::BulkVector<Scored<int>> predicted(rated.size());
  const int* starts = usable.outerIndexPtr();
  const auto predict_row = [&](Index i) {
    const RowLabel& row = ratings.row_labels()[i];
    const auto predict = detail::row_predictor(predictions, row);
    for (int at = starts[i]; at < starts[i + 1]; ++at) {
      const ColLabel& col = ratings.col_labels()[usable.innerIndexPtr()[at]];
      rated[at] = {at, usable.valuePtr()[at]};
      predicted[at] = {at, static_cast<double>(predict(col))};
      if (std::isnan(rated[at].score) || std::isnan(predicted[at].score)) {
        throw InvalidArgument("the rating or the prediction of (" + label_text(row) + ", " +
                              label_text(col) + ") is NaN");
      }
    }
  };
  const int parts = detail::LazyRows<P, RowLabel> ? detail::threads_for(10 * count, threads) : 1;
  detail::share_rows(usable.rows(), detail::running_total(starts), parts, [&](detail::Share share) {
    for (Index i = share.begin; i < share.end; ++i) {
      if (starts[i] < starts[i + 1]) predict_row(i);
    }
  });

  const detail::OrderedPairs pairs = detail::count_ordered_pairs(rated, predicted, threads);
  if (pairs.all == 0) {
    throw InvalidArgument("agreement needs two different ratings, but the " +
                          detail::number_text(count) +
                          " rated cells that have a prediction do not hold two");
  }
  return {.share = static_cast<double>(pairs.agreeing) / static_cast<double>(pairs.all),
          .pairs = pairs.all,
          .tied = pairs.tied,
          .rated = count,
          .skipped = ratings.entry_count() - count};
}

}  // namespace semspace
