#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/row_accumulator.hpp>
#include <semspace/text/detail/scan.hpp>

// Counting pair by pair, in a hash table or by sorting, misses the cache for nearly every pair.
// Here a chunk of the corpus is indexed by word instead, and each word's row is summed in one go
// in a dense array. Threads take whole rows, so they share nothing and have nothing to merge, and
// each cell is summed in the corpus's order whatever the number of threads and chunks.

namespace semspace::detail {

/// A neighbour at distance d counts `left[d - 1] / divisor` or `right[d - 1] / divisor`.
struct Window {
  std::vector<double> left;
  std::vector<double> right;
  double divisor = 1;
};

/// The places at which each word occurs in one stretch of a text, by a counting sort.
class Occurrences {
 public:
  Occurrences() = default;

  Occurrences(std::span<const int> text, Index begin, Index end, Index words) : starts_(words + 1) {
    for (Index at = begin; at < end; ++at) {
      if (text[at] >= 0) ++starts_[text[at]];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    places_.resize(starts_.back() + look_ahead);
    std::fill_n(places_.rbegin(), look_ahead, 0);
    for (Index at = end; at-- > begin;) {
      if (text[at] >= 0) places_[--starts_[text[at]]] = static_cast<std::uint32_t>(at);
    }
  }

  /// This many places can be read past the end of any word's, for prefetching.
  static constexpr int look_ahead = 12;

  [[nodiscard]] std::span<const std::uint32_t> of(Index word) const {
    return {places_.data() + starts_[word], places_.data() + starts_[word + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  BulkVector<std::uint32_t> places_;
};

/// Takes a corpus as words' positions and negative breaks, and sums the windows round each word.
class WindowCounter {
 public:
  WindowCounter(Index words, Window window, int threads, Index least_chunk = Index{1} << 23U)
      : window_(std::move(window)),
        reach_(std::max(std::ssize(window_.left), std::ssize(window_.right))),
        threads_(threads),
        least_chunk_(least_chunk),
        rows_(words) {}

  void append(std::span<const int> text) {
    text_.insert(text_.end(), text.begin(), text.end());
    // Each chunk rewrites the rows that it touches, so chunks grow with the counts.
    if (std::ssize(text_) < std::max(least_chunk_, entries_) + 2 * reach_) return;
    // The last words wait for their right neighbours, and keep their left ones.
    count_until(std::ssize(text_) - reach_);
    text_.erase(text_.begin(), text_.end() - 2 * reach_);
    counted_ = reach_;
  }

  [[nodiscard]] SparseValues<double> finish() && {
    text_.push_back(text_break);
    count_until(std::ssize(text_));
    text_ = BulkVector<int>();
    const Index words = std::ssize(rows_);
    return join_rows(std::move(rows_), words, window_.divisor, threads_);
  }

 private:
  void count_until(Index end) {
    const Index words = std::ssize(rows_);
    const int threads = threads_for((end - counted_) * reach_, threads_);
    std::vector<Occurrences> stretches(threads);
    parallel_shares(end - counted_, threads, [&](Share share) {
      stretches[share.part] = {text_, counted_ + share.begin, counted_ + share.end, words};
    });

    // Frequent words come first, so the threads finish together on the short rows.
    std::atomic<Index> next_word = 0;
    parallel_tasks(threads, threads, [&](Index /*thread*/) {
      RowAccumulator sums(words);
      for (Index word = 0; word < words;) {
        const Index batch = word / 64 + 1;
        word = next_word.fetch_add(batch);
        for (const Index last = std::min(word + batch, words); word < last; ++word) {
          count_row(word, stretches, sums);
        }
      }
    });

    entries_ = 0;
    for (const SparseRow& row : rows_) entries_ += std::ssize(row.cols);
    require_entries_fit(entries_);
  }

  void count_row(Index word, std::span<const Occurrences> stretches, RowAccumulator& sums) {
    const auto lacks_word = [&](const Occurrences& stretch) { return stretch.of(word).empty(); };
    if (std::ranges::all_of(stretches, lacks_word)) return;
    SparseRow& row = rows_[word];
    for (std::size_t i = 0; i < row.cols.size(); ++i) sums.add(row.cols[i], row.values[i]);
    for (const Occurrences& stretch : stretches) {
      for (const std::uint32_t& place : stretch.of(word)) {
        __builtin_prefetch(&text_[(&place)[Occurrences::look_ahead]]);
        add_side<-1>(&text_[place], window_.left, sums);
        add_side<+1>(&text_[place], window_.right, sums);
      }
    }
    row = sums.take();
  }

  template <int Step>
  static void add_side(const int* at, std::span<const double> weights, RowAccumulator& sums) {
    for (const double weight : weights) {
      at += Step;
      if (*at < 0) return;
      sums.add(*at, weight);
    }
  }

  Window window_;
  Index reach_;
  int threads_;
  Index least_chunk_;
  std::vector<SparseRow> rows_;
  Index entries_ = 0;
  BulkVector<int> text_{text_break};
  Index counted_ = 0;  // how much of `text_` is there only as context
};

}  // namespace semspace::detail
