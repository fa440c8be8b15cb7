#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>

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

struct Judged {
  double rating;
  double prediction;
};

/// The predictions of a row, as a function of the column.
template <class P, LabelType RowLabel>
auto row_predictor(const P& predictions, const RowLabel& row) {
  if constexpr (requires { predictions.row(row).to_dense(); }) {
    return predictions.row(row);  // a view's is lazy, and does the row's part of the work once
  } else {
    return [&](const auto& col) { return predictions(row, col); };
  }
}

/// Merge-sorts by prediction, and counts the pairs whose later member has the strictly higher one.
inline std::int64_t sort_and_count_rises(std::span<Judged> all, std::span<Judged> spare) {
  if (all.size() < 2) return 0;
  const auto early = all.first(all.size() / 2);
  const auto late = all.subspan(all.size() / 2);
  std::int64_t rises = sort_and_count_rises(early, spare) + sort_and_count_rises(late, spare);
  std::size_t lower = 0;
  for (const Judged& judged : late) {
    while (lower < early.size() && early[lower].prediction < judged.prediction) ++lower;
    rises += static_cast<std::int64_t>(lower);
  }
  std::ranges::merge(early, late, spare.begin(), {}, &Judged::prediction, &Judged::prediction);
  std::copy_n(spare.begin(), all.size(), all.begin());
  return rises;
}

/// The pairs within each run of items that `same` takes for equal.
template <std::predicate<Judged, Judged> Same>
std::int64_t equal_pairs(std::span<const Judged> sorted, const Same& same) {
  std::int64_t pairs = 0;
  std::int64_t run = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    run = same(sorted[i - 1], sorted[i]) ? run + 1 : 0;
    pairs += run;
  }
  return pairs;
}

/// Knight's method for Kendall's tau.
inline Agreement agreement_of(std::vector<Judged> all) {
  // Within one rating the predictions fall, so that no pair of equal ratings counts as a rise.
  std::ranges::sort(all, {}, [](Judged j) { return std::pair(j.rating, -j.prediction); });
  const auto same_rating = [](Judged a, Judged b) { return a.rating == b.rating; };
  const auto same_prediction = [](Judged a, Judged b) { return a.prediction == b.prediction; };
  const auto same = [&](Judged a, Judged b) { return same_rating(a, b) && same_prediction(a, b); };
  const std::int64_t n = std::ssize(all);
  const std::int64_t pairs = n * (n - 1) / 2 - equal_pairs(all, same_rating);
  if (pairs == 0) {
    throw InvalidArgument("agreement needs two different ratings, but the " + number_text(n) +
                          " rated cells that have a prediction do not hold two");
  }
  const std::int64_t tied_in_both = equal_pairs(all, same);
  std::vector<Judged> spare(all.size());
  const std::int64_t rises = sort_and_count_rises(all, spare);
  return {.share = static_cast<double>(rises) / static_cast<double>(pairs),
          .pairs = pairs,
          .tied = equal_pairs(all, same_prediction) - tied_in_both,
          .rated = n};
}

}  // namespace detail

/// How well `predictions` orders the stored cells of `ratings`, in O(n log n). Throws
/// `InvalidArgument` on a NaN, or if no two usable ratings differ.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Predictor<RowLabel, ColLabel> P>
Agreement agreement(const P& predictions, const SparseMatrix<RowLabel, ColLabel, Scalar>& ratings) {
  std::vector<detail::Judged> all;
  std::vector<bool> predicted;
  for (const ColLabel& col : ratings.col_labels()) {
    predicted.push_back(predictions.col_labels().contains(col));
  }
  for (Index i = 0; i < ratings.rows(); ++i) {
    const RowLabel& row = ratings.row_labels()[i];
    typename SparseValues<Scalar>::InnerIterator cell(ratings.values(), i);
    if (!cell || !predictions.row_labels().contains(row)) continue;
    for (const auto predict = detail::row_predictor(predictions, row); cell; ++cell) {
      if (!predicted[cell.col()]) continue;
      const ColLabel& col = ratings.col_labels()[cell.col()];
      all.push_back({cell.value(), static_cast<double>(predict(col))});
      if (std::isnan(cell.value()) || std::isnan(all.back().prediction)) {
        throw InvalidArgument("the rating or the prediction of (" + label_text(row) + ", " +
                              label_text(col) + ") is NaN");
      }
    }
  }
  Agreement result = detail::agreement_of(std::move(all));
  result.skipped = ratings.entry_count() - result.rated;
  return result;
}

}  // namespace semspace
