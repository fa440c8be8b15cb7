#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/space/detail/contest.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_filter.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/sieve.hpp>
#include <semspace/space/detail/strip_bounds.hpp>

namespace semspace::detail {

/// What all the questions of a search have in common.
template <Real Scalar>
struct ScanTask {
  const RowStore<Scalar>* rows;
  const Sieve* sieve;  ///< May be null.
  StripFilter filter;
  Index n;
  double min_score;
};

/// One pass over some rows for a group of questions. Rows are the outer loop, so each strip comes
/// from memory once for the whole group.
template <Real Scalar, Question Q>
class Scan {
 public:
  Scan(const ScanTask<Scalar>& task, std::span<const Q> questions) : task_(&task) {
    contests_.reserve(questions.size());
    for (const Q& question : questions) {
      const auto& contest = contests_.emplace_back(question, task.n, task.min_score, task.sieve);
      if (task.sieve == nullptr) continue;
      for (const Sieve::Key& key : contest.keys()) codes_.push_back(key.codes);
      places_ = std::max(places_, task.n + std::ssize(question.excluded));
      copies_tie_ = copies_tie_ && question.copies_tie();
    }
  }

  /// The best rows from `begin`, which starts a strip, to `end` for each question. Further
  /// `threads` only work out bounds, so the filter stays on this one.
  [[nodiscard]] std::vector<TopN> run(Index begin, Index end, int threads = 1) && {
    if (task_->sieve != nullptr) {
      const Index sieved = std::clamp(task_->sieve->strips() * strip_rows, begin, end);
      sift(begin / strip_rows, sieved / strip_rows, threads);
      begin = sieved;
    }
    for (; begin < end; begin += strip_rows) {
      for (Contest<Q>& contest : contests_)
        score_all(contest, begin, std::min(begin + strip_rows, end));
    }
    std::vector<TopN> found;
    found.reserve(contests_.size());
    for (Contest<Q>& contest : contests_) found.push_back(std::move(contest).best());
    return found;
  }

 private:
  static_assert(Sieve::max_probes % Q::terms == 0);

  [[nodiscard]] bool admits(const Contest<Q>& contest, Index row, double score) const {
    return contest.could_enter(row, score) && !contest.excludes(row) && task_->filter.accepts(row);
  }

  void score_all(Contest<Q>& contest, Index begin, Index end) const {
    double least = contest.threshold();
    for_each_score(*task_->rows, contest.question(), begin, end, [&](Index row, double score) {
      if (score < least || !admits(contest, row, score)) return;
      contest.offer(row, score);
      least = contest.threshold();
    });
  }

  void sift(Index strip, Index end, int threads) {
    const Index block = threads > 1 ? Index{1024} * threads : 64;
    while (strip < end) {
      const Index count = std::min(block, end - strip);
      sift_block(strip, count, threads);
      strip += count;
      if (threads == 1) break;  // the cuts are now high enough to take strips as they come
    }
    for (; strip < end; ++strip) sift_strip(strip);
    score_queue();
  }

  /// Calls `visit(probes, contests)` for as many at a time as the kernel takes.
  template <class Visit>
  void for_each_team(const Visit& visit) {
    for (std::size_t first = 0; first < codes_.size(); first += Sieve::max_probes) {
      const auto count = std::min<std::size_t>(Sieve::max_probes, codes_.size() - first);
      visit(std::span(codes_).subspan(first, count),
            std::span(contests_).subspan(first / Q::terms, count / Q::terms));
    }
  }

  void sift_strip(Index strip) {
    const std::uint64_t rows = contenders(strip);
    if (rows == 0) return;
    std::array<StripBounds, Sieve::max_probes> bounds;
    for_each_team([&](std::span<const ProbeCodes> probes, std::span<Contest<Q>> contests) {
      task_->sieve->bound(strip, probes, bounds.data());
      for (StripBounds* own = bounds.data(); Contest<Q> & contest : contests) {
        contest.combine(strip * strip_rows, own);
        if (!(own->highest < contest.cut())) {
          queue(contest, strip, rows & own->reaching(contest.cut()), *own);
        }
        own += Q::terms;
      }
    });
  }

  /// Bounds all the strips first, and starts with the most promising rows. Taken in order, about
  /// n ln(rows / n) rows would each be the best so far.
  void sift_block(Index first, Index count, int threads) {
    const Index stride = std::min<Index>(Sieve::max_probes, std::ssize(codes_));
    block_.resize(static_cast<std::size_t>(count * stride));
    std::vector<std::uint64_t> open(static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) open[i] = contenders(first + i);
    for_each_team([&](std::span<const ProbeCodes> probes, std::span<Contest<Q>> contests) {
      parallel_shares(count, threads, [&](Share share) {
        for (Index i = share.begin; i < share.end; ++i) {
          task_->sieve->bound(first + i, probes, &block_[i * stride]);
          for (Index q = 0; q < std::ssize(contests); ++q) {
            contests[q].combine((first + i) * strip_rows, &block_[i * stride + q * Q::terms]);
          }
        }
      });
      for (const StripBounds* own = block_.data(); Contest<Q> & contest : contests) {
        const float high = std::max(contest.cut(), high_bound(own, count, stride, places_));
        for (const bool first_wave : {true, false}) {
          for (Index i = 0; i < count; ++i) {
            const StripBounds& bounds = own[i * stride];
            if (open[i] == 0 || bounds.highest < (first_wave ? high : contest.cut())) continue;
            const std::uint64_t early = bounds.reaching(high);
            const std::uint64_t rows = first_wave ? early : bounds.reaching(contest.cut()) & ~early;
            if (rows != 0) queue(contest, first + i, rows & open[i], bounds);
          }
          score_queue();
        }
        own += Q::terms;
      }
    });
  }

  /// The rows of a strip that are not refused, nor crowded out by their own earlier copies.
  [[nodiscard]] std::uint64_t contenders(Index strip) const {
    if (!copies_tie_ || !task_->filter.accepts_all()) return task_->filter.mask(strip);
    return task_->sieve->with_fewer_copies(strip, places_);
  }

  /// Rows wait a little for their exact score, while they come from memory.
  void queue(Contest<Q>& contest, Index strip, std::uint64_t rows, const StripBounds& bounds) {
    for_each_row(rows, strip * strip_rows, [&](Index row) {
      const double ceiling = contest.ceiling(row, bounds.rows[row - strip * strip_rows]);
      if (!admits(contest, row, ceiling)) return;
      task_->rows->prefetch(row);
      if (queued_ - scored_ == queue_.size()) score_oldest();
      queue_[queued_++ % queue_.size()] = {&contest, row, ceiling};
    });
  }

  void score_oldest() {
    const auto [contest, row, ceiling] = queue_[scored_++ % queue_.size()];
    if (!contest->could_enter(row, ceiling)) return;
    contest->offer(row, score_of(*task_->rows, contest->question(), row));
  }

  void score_queue() {
    while (scored_ < queued_) score_oldest();
  }

  struct Waiting {
    Contest<Q>* contest;
    Index row;
    double ceiling;
  };

  const ScanTask<Scalar>* task_;
  std::vector<Contest<Q>> contests_;
  std::vector<ProbeCodes> codes_;  // of each probe of each question
  Index places_ = 0;               // the most that an answer and its excluded rows take up
  bool copies_tie_ = true;
  BulkVector<StripBounds> block_;
  std::array<Waiting, 4> queue_{};
  std::size_t queued_ = 0;
  std::size_t scored_ = 0;
};

}  // namespace semspace::detail
