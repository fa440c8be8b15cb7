#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/dispatch.hpp>
#include <semspace/core/detail/pack.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/space/product_view.hpp>

namespace semspace {

struct HeldOutOptions {
  int threads = 0;              ///< 0 uses every core.
  ProgressCallback progress{};  ///< Counts rows. Stopping throws `Stopped`.
};

struct HeldOutRanks {
  double mean_reciprocal_rank = 0;
  double mean_rank = 0;
  std::vector<Index> ranks{};  ///< One for each cell that was ranked, rising, from 1.

  /// Held-out cells that are not positive, are known already, or have no prediction.
  Index skipped = 0;

  /// The share of the ranks that are n or better.
  [[nodiscard]] double hits(Index n) const {
    const auto count = std::ranges::upper_bound(ranks, n) - ranks.begin();
    return ranks.empty() ? 0 : static_cast<double>(count) / static_cast<double>(ranks.size());
  }
};

namespace detail {

template <Real Scalar>
Index count_at_least(std::span<const Scalar> scores, Scalar bar) {
  return dispatch([=]<class Isa>(Isa) {
    using P = Pack<Scalar, Isa::bytes>;
    decltype(P{}.lanes >= bar) negated{};  // a true comparison is -1
    std::size_t at = 0;
    for (; at + P::size <= scores.size(); at += P::size) {
      negated += P::load(scores.data() + at).lanes >= bar;
    }
    Index count = 0;
    for (int lane = 0; lane < P::size; ++lane) count -= negated[lane];
    for (; at < scores.size(); ++at) count += static_cast<Index>(scores[at] >= bar);
    return count;
  });
}

/// Sets the ranks of one row's `wanted` columns, and spoils its `scores`.
template <Real Scalar>
void rank_in_row(std::span<Scalar> scores, std::span<const int> wanted, std::span<const int> known,
                 Index* ranks) {
  std::vector<Scalar> bars;
  for (const int col : wanted) {
    if (!std::isfinite(scores[col])) throw InvalidArgument("a prediction to rank is not finite");
    bars.push_back(scores[col]);
  }
  std::ranges::sort(bars);
  for (const auto cols : {wanted, known}) {
    for (const int col : cols) scores[col] = -std::numeric_limits<Scalar>::infinity();
  }
  // A pass for each bar beats a search for each score, unless the bars are many.
  if (bars.size() <= 32) {
    for (const Scalar bar : bars) *ranks++ = 1 + count_at_least<Scalar>(scores, bar);
    return;
  }
  // Each rival is counted at the highest bar that it reaches, and so for all below that too.
  std::fill_n(ranks, bars.size(), 0);
  for (const Scalar score : scores) {
    if (score >= bars.front()) ++ranks[std::ranges::upper_bound(bars, score) - bars.begin() - 1];
  }
  Index rank = 1;
  for (std::size_t i = bars.size(); i-- > 0;) ranks[i] = rank += ranks[i];
}

}  // namespace detail

/// Ranks each positive cell of `held_out` within its row of `predictions`. Its rivals are the
/// columns that are neither in `known` nor held out and positive, and a tie goes to the rival.
///
/// O(cols x k) for each row with a held-out cell. Throws `InvalidArgument` if none can be ranked.
template <LabelType RowLabel, LabelType ColLabel, Real Scalar, Real Weight>
HeldOutRanks rank_held_out(const ProductView<RowLabel, ColLabel, Scalar>& predictions,
                           const SparseMatrix<RowLabel, ColLabel, Weight>& held_out,
                           const SparseMatrix<RowLabel, ColLabel, Weight>& known,
                           const HeldOutOptions& options = {}) {
  const auto& cols = predictions.col_labels();
  const auto seen = reindex(known, predictions.row_labels(), cols, options.threads);
  const auto is_wanted = [&](Index row, Index col, Weight weight) {
    return weight > 0 && !std::ranges::binary_search(detail::stored_cols(seen.values(), row), col);
  };
  const SparseValues<Weight> wanted = detail::entries_where(
      reindex(held_out, predictions.row_labels(), cols, options.threads).values(), is_wanted);
  if (wanted.nonZeros() == 0) {
    throw InvalidArgument("no held-out cell is positive, new, and among the predictions' labels");
  }
  detail::Positions rows = detail::all_positions(wanted.rows());
  std::erase_if(rows, [&](Index row) { return detail::stored_cols(wanted, row).empty(); });

  HeldOutRanks result{.ranks = std::vector<Index>(static_cast<std::size_t>(wanted.nonZeros())),
                      .skipped = held_out.entry_count() - wanted.nonZeros()};
  // Each thread forms a band of rows at a time, in at most about 32 MB.
  const Index band = std::clamp<Index>((Index{1} << 22U) / cols.size(), 1, 32);
  const int threads = detail::threads_for(std::ssize(rows) * cols.size(), options.threads);
  const Index round = 4 * band * threads;
  for (Index done = 0; done < std::ssize(rows); done += round) {
    detail::continue_or_throw(options.progress, {"ranking", done, std::ssize(rows)});
    const Index count = std::min(round, std::ssize(rows) - done);
    detail::parallel_tasks((count + band - 1) / band, threads, [&](Index task) {
      const auto some =
          std::span(rows).subspan(done + task * band, std::min(band, count - task * band));
      const auto scores =
          predictions.select_rows(predictions.row_labels().subset(some)).to_dense(1);
      Eigen::RowVectorX<Scalar> line;
      for (Index i = 0; const Index row : some) {
        line = scores.values().row(i++);
        detail::rank_in_row(std::span(line.data(), line.size()), detail::stored_cols(wanted, row),
                            detail::stored_cols(seen.values(), row),
                            result.ranks.data() + wanted.outerIndexPtr()[row]);
      }
    });
  }

  std::ranges::sort(result.ranks);
  const auto count = static_cast<double>(result.ranks.size());
  for (const Index rank : result.ranks) {
    result.mean_reciprocal_rank += 1 / static_cast<double>(rank);
    result.mean_rank += static_cast<double>(rank);
  }
  result.mean_reciprocal_rank /= count;
  result.mean_rank /= count;
  return result;
}

}  // namespace semspace
