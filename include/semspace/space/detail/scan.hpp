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
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_filter.hpp>
#include <semspace/space/detail/row_store.hpp>
#include <semspace/space/detail/scores.hpp>
#include <semspace/space/detail/sieve.hpp>

namespace semspace::detail {

/// What all the questions of a search have in common.
template <Real Scalar>
struct SearchTask {
  const RowStore<Scalar>* rows;
  const Sieve* sieve;  ///< May be null.
  RowFilter filter;
  Index n;
  double min_score;
};

/// One pass over some rows, in rising order, for a group of questions. Rows are the outer loop, so
/// each strip comes from memory once for the whole group.
template <Real Scalar, Question Q>
class Scan {
 public:
  Scan(const SearchTask<Scalar>& task, std::span<const Q> questions)
      : task_(&task),
        questions_(questions),
        best_(questions.size(), TopN(task.n, task.min_score)) {}

  /// The best rows from `begin`, which starts a strip, to `end` for each question. If there is
  /// only one, `threads` work out its bounds while this thread does all else.
  [[nodiscard]] std::vector<TopN> run(Index begin, Index end, int threads = 1) && {
    if (const Sieve* const sieve = task_->sieve) {
      const Index sieved = std::clamp(sieve->strips() * strip_rows, begin, end);
      make_keys();
      if (threads > 1) {
        sift_with_help(begin / strip_rows, sieved / strip_rows, threads);
      } else {
        sift(begin / strip_rows, sieved / strip_rows);
      }
      while (scored_ < queued_) score_oldest();
      begin = sieved;
    }
    for (; begin < end; begin += strip_rows) {
      for (std::size_t q = 0; q < questions_.size(); ++q) {
        score_all(q, begin, std::min(begin + strip_rows, end));
      }
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool allowed(std::size_t q, Index row) const {
    return !std::ranges::binary_search(questions_[q].excluded, row) && task_->filter.accepts(row);
  }

  /// Whether a row after all those seen could enter the top n. It would lose a tie.
  [[nodiscard]] bool could_enter(std::size_t q, double score) const {
    const double threshold = best_[q].threshold();
    return !(score < threshold || (score == threshold && threshold > task_->min_score));
  }

  void score_all(std::size_t q, Index begin, Index end) {
    for_each_score(*task_->rows, questions_[q], begin, end, [&](Index row, double score) {
      if (could_enter(q, score) && allowed(q, row)) best_[q].offer(row, score);
    });
  }

  void make_keys() {
    keys_.reserve(questions_.size() * Q::terms);
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      for (const Probe& probe : questions_[q].probes) {
        codes_.push_back(keys_.emplace_back(task_->sieve->key_for(probe)).codes);
      }
      cuts_.push_back(cut_of(q));
      most_excluded_ = std::max(most_excluded_, std::ssize(questions_[q].excluded));
      copies_tie_ = copies_tie_ && questions_[q].copies_tie();
    }
  }

  /// The least bound on a question's first product that is worth a look.
  [[nodiscard]] float cut_of(std::size_t q) const {
    return keys_[q * Q::terms].least_bound(questions_[q].least_product(best_[q].threshold()));
  }

  /// The rows of a strip that are not refused, nor crowded out by their own earlier copies.
  [[nodiscard]] std::uint64_t contenders(Index strip) const {
    if (!copies_tie_ || !task_->filter.accepts_all()) return task_->filter.mask(strip);
    return task_->sieve->with_fewer_copies(strip, task_->n + most_excluded_);
  }

  void sift(Index first_strip, Index end_strip) {
    static_assert(Sieve::max_probes % Q::terms == 0);
    std::array<StripBounds, Sieve::max_probes> bounds;
    for (Index strip = first_strip; strip < end_strip; ++strip) {
      const std::uint64_t rows = contenders(strip);
      for (std::size_t first = 0; rows != 0 && first < codes_.size(); first += bounds.size()) {
        const std::size_t count = std::min(bounds.size(), codes_.size() - first);
        task_->sieve->bound(strip, std::span(codes_).subspan(first, count), bounds.data());
        for (std::size_t p = 0; p < count; p += Q::terms) {
          const std::size_t q = (first + p) / Q::terms;
          if (!(bounds[p].highest < cuts_[q])) queue_survivors(q, strip, rows, &bounds[p]);
        }
      }
    }
  }

  void sift_with_help(Index first_strip, Index end_strip, int threads) {
    const Index round = std::min(Index{1024} * threads, end_strip - first_strip);
    BulkVector<std::array<StripBounds, Q::terms>> bounds(static_cast<std::size_t>(round));
    for (Index first = first_strip; first < end_strip; first += round) {
      const Index count = std::min(round, end_strip - first);
      parallel_shares(count, threads, [&](Share share) {
        for (Index i = share.begin; i < share.end; ++i) {
          task_->sieve->bound(first + i, codes_, bounds[i].data());
        }
      });
      for (Index i = 0; i < count; ++i) {
        if (bounds[i][0].highest < cuts_[0]) continue;
        queue_survivors(0, first + i, whole_strip, bounds[i].data());
      }
    }
  }

  /// Queues each of a strip's `rows` that could still enter the top n.
  void queue_survivors(std::size_t q, Index strip, std::uint64_t rows, const StripBounds* bounds) {
    const Index first = strip * strip_rows;
    for_each_row(rows & bounds->reaching(cuts_[q]), first, [&](Index row) {
      std::array<double, Q::terms> products;
      for (int t = 0; t < Q::terms; ++t) {
        products[t] = keys_[q * Q::terms + t].product(bounds[t].rows[row - first]);
      }
      const double bound = questions_[q].score(row, products);
      if (!could_enter(q, bound) || !allowed(q, row)) return;
      task_->rows->prefetch(row);
      if (queued_ - scored_ == queue_.size()) score_oldest();
      queue_[queued_++ % queue_.size()] = {q, row, bound};
    });
  }

  void score_oldest() {
    const auto [q, row, bound] = queue_[scored_++ % queue_.size()];
    if (!could_enter(q, bound)) return;
    const double score = score_of(*task_->rows, questions_[q], row);
    if (!could_enter(q, score)) return;
    best_[q].offer(row, score);
    cuts_[q] = cut_of(q);
  }

  struct Survivor {
    std::size_t q;
    Index row;
    double bound;
  };

  const SearchTask<Scalar>* task_;
  std::span<const Q> questions_;
  std::vector<TopN> best_;
  std::vector<Sieve::Key> keys_;   // for each probe of each question
  std::vector<ProbeCodes> codes_;  // the keys' own, side by side
  std::vector<float> cuts_;
  std::array<Survivor, 4> queue_{};  // waiting for their rows to arrive from memory
  std::size_t queued_ = 0;
  std::size_t scored_ = 0;
  Index most_excluded_ = 0;
  bool copies_tie_ = true;
};

}  // namespace semspace::detail
