#pragma once

#include <cmath>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/row_shares.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/count_sums.hpp>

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

/// `col_sums` may also cover rows that are held elsewhere.
template <Real Result, Real Scalar>
SparseValues<Result> ppmi_values(const SparseValues<Scalar>& counts, const Eigen::ArrayXd& col_sums,
                                 const PpmiOptions& options) {
  using Entry = typename SparseValues<Scalar>::InnerIterator;
  // ln(P(context) shift), as a difference, which cannot underflow.
  double total = 0;
  for (const double sum : col_sums) total += std::pow(sum, options.smoothing);
  const double offset = std::log(options.shift) - std::log(total);
  Eigen::ArrayXd log_chance = col_sums;
  for (double& x : log_chance) x = options.smoothing * std::log(x) + offset;
  // The PMI of two independent words is 0, which rounding must not turn into an entry.
  constexpr double least_pmi = 1e-12;

  const auto write_row = [&](Index word, int* contexts, Result* values) {
    double word_count = 0;
    for (Entry entry(counts, word); entry; ++entry) word_count += entry.value();
    int size = 0;
    for (Entry entry(counts, word); entry; ++entry) {
      const double pmi = std::log(entry.value() / word_count) - log_chance[entry.col()];
      contexts[size] = entry.index();
      values[size] = static_cast<Result>(pmi);
      size += pmi > least_pmi ? 1 : 0;
    }
    return size;
  };
  return write_rows<Result>(counts.rows(), counts.cols(), running_total(counts.outerIndexPtr()),
                            options.threads, write_row);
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
          detail::ppmi_values<Scalar>(counts.values(), detail::col_counts(counts, options.threads),
                                      options)};
}

}  // namespace semspace
