#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/sieve.hpp>

namespace semspace::detail {

/// Counts the rows that rank before a target for one question, which has no shifts.
template <Real Scalar>
class RankCounter {
 public:
  RankCounter(const RowStore<Scalar>& rows, const LinearQuestion& question, Index target)
      : rows_(&rows),
        question_(&question),
        target_(target),
        score_(score_of(rows, question, target)) {}

  /// Leaves out the question's excluded rows.
  [[nodiscard]] Index count(int threads) const {
    const Sieve* const sieve = rows_->sieve_for(1, thread_count(threads));
    const Index sieved = sieve == nullptr ? 0 : sieve->strips() * strip_rows;
    std::atomic<Index> total = 0;
    const auto count_share = [&](Share share) {
      const Index middle = std::clamp(sieved, share.begin, share.end);
      if (middle > share.begin) total += sift(*sieve, share.begin, middle);
      total += score_all(middle, share.end);
    };
    parallel_shares(rows_->size(), threads_for(rows_->pass_cost(false), threads), count_share,
                    strip_rows);
    for (const Index row : question_->excluded) total -= score_all(row, row + 1);
    return total;
  }

 private:
  [[nodiscard]] Index score_all(Index begin, Index end) const {
    Index before = 0;
    for_each_score(*rows_, *question_, begin, end, [&](Index row, double score) {
      before += (row < target_ ? score >= score_ : score > score_) ? 1 : 0;
    });
    return before;
  }

  /// Upper bounds rule rows out, and those of the opposite question rule them in. The rest are
  /// scored a strip later, when they have arrived from memory.
  [[nodiscard]] Index sift(const Sieve& sieve, Index begin, Index end) const {
    const LinearQuestion opposite = -*question_;
    const Sieve::Key key = sieve.key_for(question_->probes[0]);
    const Sieve::Key opposite_key = sieve.key_for(opposite.probes[0]);
    const float cut = key.least_bound(question_->least_product(score_));
    const float opposite_cut = opposite_key.least_bound(opposite.least_product(-score_));

    Index before = 0;
    std::uint64_t waiting = 0;
    Index waiting_from = 0;
    const auto score_waiting = [&] {
      for_each_row(waiting, waiting_from, [&](Index row) { before += score_all(row, row + 1); });
    };
    StripBounds bounds;  // NOLINT(*-member-init): filled before it is read
    for (Index first = begin, last = 0; first < end; first = last) {
      last = first + strip_rows;
      sieve.bound(first / strip_rows, {&key.codes, 1}, &bounds);
      const std::uint64_t maybe_higher = bounds.reaching(cut);
      if (maybe_higher == 0) continue;
      sieve.bound(first / strip_rows, {&opposite_key.codes, 1}, &bounds);
      const std::uint64_t unsure = maybe_higher & bounds.reaching(opposite_cut);
      if (std::popcount(unsure) > strip_rows / 4) {  // then reading straight through is faster
        last = std::min(first + Index{16} * strip_rows, end);
        before += score_all(first, last);
        continue;
      }
      before += std::popcount(maybe_higher & ~unsure);
      for (std::uint64_t rest = unsure; rest != 0; rest &= rest - 1) {
        rows_->prefetch(first + std::countr_zero(rest));
      }
      score_waiting();
      waiting = unsure;
      waiting_from = first;
    }
    score_waiting();
    return before;
  }

  const RowStore<Scalar>* rows_;
  const LinearQuestion* question_;
  Index target_;
  double score_;
};

}  // namespace semspace::detail
