#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/count_sums.hpp>
#include <semspace/text/detail/logarithm.hpp>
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

/// `col_sums` may also cover rows that are held elsewhere.
template <Real Result, Real Scalar>
SparseValues<Result> ppmi_values(const SparseValues<Scalar>& counts, const Eigen::ArrayXd& col_sums,
                                 const PpmiOptions& options) {
  using Entry = typename SparseValues<Scalar>::InnerIterator;
  Eigen::ArrayXd smoothed(col_sums.size());
  parallel_shares(smoothed.size(), threads_for(8 * smoothed.size(), options.threads),
                  [&](Share share) {
                    for (Index i = share.begin; i < share.end; ++i)
                      smoothed[i] = std::pow(col_sums[i], options.smoothing);
                  });
  const Eigen::ArrayXd per_context = smoothed.sum() / (smoothed * options.shift);
  Eigen::ArrayXd per_word(counts.rows());
  const auto ratios_in = [&](Index row) {
    return [of_word = per_word[row], of_context = per_context.data()](const Entry& entry) {
      return entry.value() * of_word * of_context[entry.col()];
    };
  };
  // Rounding must not turn the ratio of two independent words, which is 1, into an entry.
  const auto is_positive = [](double ratio) { return ratio > 1 + 1e-13; };

  std::vector<int> sizes(counts.rows());
  share_rows(counts, options.threads, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) {
      const int* const start = counts.outerIndexPtr() + row;
      per_word[row] =
          1 / counts.coeffs().segment(start[0], start[1] - start[0]).template cast<double>().sum();
      const auto ratio_of = ratios_in(row);
      int size = 0;
      for (Entry entry(counts, row); entry; ++entry) size += is_positive(ratio_of(entry)) ? 1 : 0;
      sizes[row] = size;
    }
  });
  auto result = allocate_rows<Result>(sizes, counts.cols());
  share_rows(result, options.threads, [&](Index first, Index last) {
    // Ratios wait for their logarithms across rows, most of which are too short to fill a register.
    std::array<double, 256> ratios;  // NOLINT(*-member-init): filled before it is read
    Index waiting = 0;
    int* cols = result.innerIndexPtr() + result.outerIndexPtr()[first];
    Result* values = result.valuePtr() + result.outerIndexPtr()[first];
    const auto flush = [&] {
      take_logarithms(std::span(ratios).first(waiting));
      Eigen::ArrayX<Result>::Map(values, waiting) =
          Eigen::ArrayXd::Map(ratios.data(), waiting).cast<Result>();
      cols += waiting;
      values += std::exchange(waiting, 0);
    };
    for (Index row = first; row < last; ++row) {
      if (sizes[row] == 0) continue;
      const auto ratio_of = ratios_in(row);
      Entry entry(counts, row);
      for (Index left = sizes[row]; left > 0;) {
        const Index end = std::min(waiting + left, std::ssize(ratios));
        left -= end - waiting;
        for (; waiting < end; ++entry) {  // with no branch to guess
          const double ratio = ratio_of(entry);
          cols[waiting] = entry.index();
          ratios[waiting] = ratio;
          waiting += is_positive(ratio) ? 1 : 0;
        }
        if (waiting == std::ssize(ratios)) flush();
      }
    }
    flush();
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
          detail::ppmi_values<Scalar>(counts.values(), detail::col_counts(counts, options.threads),
                                      options)};
}

}  // namespace semspace
