#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/mpi/detail/row_exchange.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/detail/window_counter.hpp>

namespace semspace::detail {

/// A `WindowCounter` for one rank's text, which ends up with that rank's rows of all the counts.
///
/// A share of the text touches far more than a share of the cells. So the text is counted in
/// rounds, and after each the counts go to the ranks that keep them.
class ShareCounter {
 public:
  /// A round holds `least_pairs` pairs of words, or as many as this rank has entries if that is
  /// more: then adding it to them costs no more than counting it did.
  ShareCounter(mpi::Ranks& ranks, Index words, Window window, int threads, Index least_pairs)
      : ranks_(ranks),
        words_(words),
        window_(std::move(window)),
        divisor_(std::exchange(window_.divisor, 1)),  // whole numbers add up exactly
        threads_(threads),
        least_pairs_(least_pairs),
        counter_(new_counter()),
        kept_(std::ssize(rows_kept_by(ranks.rank(), ranks.size(), words)), words) {}

  void append(std::span<const int> text) {
    while (!text.empty()) {
      // A round ends at a break, which no window crosses.
      const Index room = std::clamp<Index>(round_length() - length_, 0, std::ssize(text));
      const auto end = std::find_if(text.begin() + room, text.end(), [](int x) { return x < 0; });
      counter_->append({text.begin(), end});
      length_ += end - text.begin();
      if (end == text.end()) return;
      end_round(true);
      text = {end + 1, text.end()};
    }
  }

  [[nodiscard]] SparseValues<double> finish() && {
    while (end_round(false)) {
    }
    kept_.coeffs() /= divisor_;
    SparseValues<double> result;
    result.swap(kept_);  // Eigen 3.4 has no move constructor
    return result;
  }

 private:
  [[nodiscard]] std::unique_ptr<WindowCounter<>> new_counter() const {
    return std::make_unique<WindowCounter<>>(words_, window_, threads_);
  }

  [[nodiscard]] Index round_length() const {
    return std::max(least_pairs_, kept_.nonZeros()) /
           (std::ssize(window_.left) + std::ssize(window_.right));
  }

  /// Returns whether any rank has more text.
  bool end_round(bool more_text) {
    std::vector<SparseValues<double>> parts;
    parts.reserve(ranks_.size() + 1);
    parts.emplace_back().swap(kept_);
    exchange_rows(ranks_, std::move(*counter_).finish(), parts);
    counter_ = new_counter();
    length_ = 0;
    sum_counts(parts, threads_).swap(kept_);
    return transfer::total(ranks_, more_text ? 1 : 0) > 0;
  }

  mpi::Ranks& ranks_;
  Index words_;
  Window window_;
  double divisor_;
  int threads_;
  Index least_pairs_;
  std::unique_ptr<WindowCounter<>> counter_;
  Index length_ = 0;  // of the text in this round
  SparseValues<double> kept_;
};

}  // namespace semspace::detail
