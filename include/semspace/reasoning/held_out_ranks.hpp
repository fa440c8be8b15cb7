#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/align.hpp>
#include <semspace/matrix/detail/positions.hpp>
#include <semspace/matrix/detail/write_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/reasoning/options.hpp>
#include <semspace/space/product_view.hpp>

namespace semspace {

struct HeldOutRanks {
  double mean_reciprocal_rank = 0;
  double mean_rank = 0;
  std::vector<Index> ranks{};  ///< One for each cell that was ranked, ascending, from 1.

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
Index count_at_least(std::span<const Scalar> scores, Scalar threshold) {
  constexpr std::size_t piece = 64;  // A fixed length is what compilers vectorise at -O2.
  Index count = 0;
  for (; scores.size() >= piece; scores = scores.subspan(piece)) {
    int in_piece = 0;
    for (std::size_t i = 0; i < piece; ++i) in_piece += scores[i] >= threshold ? 1 : 0;
    count += in_piece;
  }
  return count + std::ranges::count_if(scores, [=](Scalar score) { return score >= threshold; });
}

/// Sets the ranks of one row's `wanted` columns, in no order.
template <Real Scalar>
void rank_in_row(std::span<const Scalar> scores, std::span<const int> wanted,
                 std::span<const int> known, Index* ranks) {
  std::vector<Scalar> thresholds;
  thresholds.reserve(wanted.size());
  for (const int col : wanted) {
    if (!std::isfinite(scores[col])) throw InvalidArgument("a prediction to rank is not finite");
    thresholds.push_back(scores[col]);
  }
  std::ranges::sort(thresholds);
  // Each score is counted at the highest threshold that it reaches, and so for all below that too.
  std::fill_n(ranks, thresholds.size(), 0);
  const auto count = [&, lowest = thresholds.front()](Scalar score, Index times) {
    if (score < lowest) return;
    ranks[std::ranges::upper_bound(thresholds, score) - thresholds.begin() - 1] += times;
  };
  if (thresholds.size() > 16) {
    for (const Scalar score : scores) count(score, 1);
  } else {  // a pass for each of a few thresholds beats a search for each score
    for (Index i = std::ssize(thresholds), higher = 0; i-- > 0;) {
      ranks[i] = count_at_least(scores, thresholds[i]) - higher;
      higher += ranks[i];
    }
  }
  for (const auto left_out : {wanted, known}) {
    for (const int col : left_out) count(scores[col], -1);
  }
  Index rank = 1;
  for (std::size_t i = thresholds.size(); i-- > 0;) ranks[i] = rank += ranks[i];
}

}  // namespace detail

/// Ranks each positive cell of `held_out` within its row of `predictions`. It competes with the
/// columns that are neither in `known` nor held out and positive, and loses a tie.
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
  const int threads = detail::threads_for(std::ssize(rows) * cols.size(), options.threads);
  // Each thread forms a band of rows at a time: 30 MB of them, but enough to repay reading the
  // right factor, and few enough that every thread has some.
  const Index fit = std::clamp<Index>((30U << 20U) / sizeof(Scalar) / cols.size(), 16, 256);
  const Index band = std::min(fit, (std::ssize(rows) + threads - 1) / threads);
  const Index round = 2 * band * threads;
  for (Index done = 0; done < std::ssize(rows); done += round) {
    detail::continue_or_throw(options.progress, {"ranking", done, std::ssize(rows)});
    const Index count = std::min(round, std::ssize(rows) - done);
    detail::parallel_tasks((count + band - 1) / band, threads, [&](Index task) {
      const auto some =
          std::span(rows).subspan(done + task * band, std::min(band, count - task * band));
      const auto scores =
          predictions.select_rows(predictions.row_labels().subset(some)).to_dense(1);
      for (Index i = 0; const Index row : some) {
        const std::span<const Scalar> line(scores.values().row(i++).data(), cols.size());
        detail::rank_in_row(line, detail::stored_cols(wanted, row),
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
