#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/accumulate_rows.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/detail/count_rows.hpp>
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

/// The places at which each word occurs in a stretch of a text.
class Occurrences {
 public:
  Occurrences(std::span<const int> text, Index begin, Index end, Index words, int threads)
      : starts_(words + 1), places_(end - begin + look_ahead) {
    const auto read = [text, begin](Share share, const auto& emit) {
      for (Index at = begin + share.begin; at < begin + share.end; ++at) {
        if (text[at] >= 0) emit(text[at], static_cast<std::uint32_t>(at));
      }
    };
    counting_sort(end - begin, std::span(starts_), threads, read,
                  [places = places_.data()](Index at, std::uint32_t place) { places[at] = place; });
    std::fill_n(places_.begin() + starts_.back(), look_ahead, 0);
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
template <Real Count = double>
class WindowCounter {
 public:
  WindowCounter(Index words, Window window, int threads, Index least_chunk = Index{1} << 23U)
      : window_(std::move(window)),
        reach_(std::max(std::ssize(window_.left), std::ssize(window_.right))),
        threads_(threads),
        least_chunk_(least_chunk),
        counts_(words, words) {}

  void append(std::span<const int> text) {
    // Each chunk rewrites the counts, so chunks grow with them, as far as 32-bit places allow.
    const Index chunk = std::clamp(2 * counts_.nonZeros(), least_chunk_, max_entries) + 2 * reach_;
    const Index size = std::ssize(text_) + std::ssize(text);
    // It grows in few steps, because the other threads wait while it is copied.
    if (std::cmp_greater(size, text_.capacity())) text_.reserve(size + std::min(32 * size, chunk));
    text_.resize(size);
    std::ranges::copy_backward(text, text_.end());
    if (size < chunk) return;

    // The last words wait for their right neighbours, and keep their left ones.
    count_until(size - reach_);
    text_.erase(text_.begin(), text_.end() - 2 * reach_);
    counted_ = reach_;
  }

  [[nodiscard]] SparseValues<Count> finish() && {
    text_.push_back(text_break);
    count_until(std::ssize(text_));
    if (window_.divisor != 1) counts_.coeffs() /= window_.divisor;
    SparseValues<Count> result;
    result.swap(counts_);  // Eigen 3.4 has no move constructor
    return result;
  }

 private:
  void count_until(Index end) {
    const Index words = counts_.rows();
    const int threads = threads_for((end - counted_) * reach_, threads_);
    const Occurrences occurrences(text_, counted_, end, words, threads);
    const auto add_row = [&](Index word, auto& row) {
      add_row_of(counts_, word, row);
      add_windows(occurrences.of(word), row);
    };
    accumulate_rows<Count>(words, words, threads, add_row, require_counts_fit).swap(counts_);
  }

  template <class Row>
  void add_windows(std::span<const std::uint32_t> places, Row& row) const {
    const auto add_side = [&row](const int* at, int step, std::span<const double> weights) {
      for (const double weight : weights) {
        at += step;
        if (*at < 0) return;
        row.add(*at, weight);
      }
    };
    const Index last = std::ssize(text_) - 1;
    for (const std::uint32_t& place : places) {
      const Index coming = (&place)[Occurrences::look_ahead];
      __builtin_prefetch(&text_[std::max<Index>(coming - 7, 0)]);
      __builtin_prefetch(&text_[std::min(coming + 7, last)]);
      add_side(&text_[place], -1, window_.left);
      add_side(&text_[place], +1, window_.right);
    }
  }

  Window window_;
  Index reach_;
  int threads_;
  Index least_chunk_;
  SparseValues<Count> counts_;
  BulkVector<int> text_{text_break};
  Index counted_ = 0;  // how much of `text_` is there only as context
};

}  // namespace semspace::detail
