#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/count_sums.hpp>
#include <semspace/text/detail/sparse_rows.hpp>

namespace semspace {

struct PpmiOptions {
  /// The power of the columns' sums, up to 1, which is no smoothing. Lower powers temper the high
  /// scores that rare contexts get by chance.
  double smoothing = 0.75;

  /// ln(shift) is subtracted, so 1 is no shift. It plays the part of word2vec's number of negative
  /// samples, and makes the result sparser.
  double shift = 1;

  int threads = 0;  ///< 0 uses every core.
};

namespace detail {

inline void check_options(const PpmiOptions& options) {
  require_positive("shift", options.shift);
  if (options.smoothing > 0 && options.smoothing <= 1) return;
  throw InvalidArgument("smoothing must be above 0 and at most 1, but is " +
                        number_text(options.smoothing));
}

template <Real Result, Real Scalar>
SparseValues<Result> ppmi_values(const SparseValues<Scalar>& counts, const CountSums& sums,
                                 const PpmiOptions& options) {
  const Eigen::ArrayXd smoothed = sums.cols.pow(options.smoothing);
  const Eigen::ArrayXd per_context = smoothed.sum() / (smoothed * options.shift);
  const auto for_each_positive = [&](Index row, const auto& visit) {
    // Rounding must not turn the ratio of two independent words, which is 1, into an entry.
    constexpr double least_ratio = 1 + 1e-13;
    const double per_word = 1 / sums.rows[row];
    for (typename SparseValues<Scalar>::InnerIterator entry(counts, row); entry; ++entry) {
      const double ratio = entry.value() * per_word * per_context[entry.col()];
      visit(entry.index(), ratio, ratio > least_ratio);
    }
  };

  std::vector<int> sizes(counts.rows());
  for_each_filled_row(counts, options.threads, [&](Index row) {
    int size = 0;
    for_each_positive(row, [&](int, double, bool positive) { size += positive ? 1 : 0; });
    sizes[row] = size;
  });
  auto result = allocate_rows<Result>(sizes, counts.cols());
  for_each_filled_row(result, options.threads, [&](Index row) {
    int at = result.outerIndexPtr()[row];
    for_each_positive(row, [&](int col, double ratio, bool positive) {
      if (!positive) return;
      result.innerIndexPtr()[at] = col;
      result.valuePtr()[at++] = static_cast<Result>(std::log(ratio));
    });
  });
  return result;
}

}  // namespace detail

/// Positive pointwise mutual information (Levy, Goldberg and Dagan 2015):
///
///     max(0, ln(P(context | word) / P(context)) - ln(shift))
///
/// where words are rows, contexts are columns, and P(context) is proportional to the column's sum
/// raised to `smoothing`. Zeros are not stored. O(entries). Throws `InvalidArgument`, naming the
/// cell, if a count is negative or not finite.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar>
SparseMatrix<RowLabel, ColLabel, Scalar> ppmi(
    const SparseMatrix<RowLabel, ColLabel, Scalar>& counts, const PpmiOptions& options = {}) {
  detail::check_options(options);
  return {counts.row_labels(), counts.col_labels(),
          detail::ppmi_values<Scalar>(counts.values(), detail::count_sums(counts), options)};
}

}  // namespace semspace
