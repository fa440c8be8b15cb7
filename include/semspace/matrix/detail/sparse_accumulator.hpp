#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Sums one sparse row after another in a dense array, which costs far less than hashing or
/// sorting the terms (Gustavson 1978). A column whose terms cancel is still part of the row.
class SparseAccumulator {
 public:
  explicit SparseAccumulator(Index cols)
      : sums_(cols), log_(cols + 1), flags_(cols), bits_(cols / 64 + 1), words_(cols / 4096 + 1) {}

  void add(int col, double term) noexcept {
    sums_[col] += term;
    // Repeats are logged too, because asking whether a column is new would wait for memory.
    if (logged_ < log_.size()) {
      log_[logged_++] = col;
    } else {
      flags_[col].set = true;
    }
  }

  /// Calls `visit(col, sum)` in ascending order of column and empties the row, in about the time
  /// that adding took.
  template <std::invocable<int, double> Visit>
  void take(const Visit& visit) {
    for (const int col : std::span(log_.data(), sort_log())) {
      visit(col, std::exchange(sums_[col], 0));
    }
    logged_ = 0;
  }

 private:
  struct Flag {  // not a char, whose stores would make the compiler reload every member
    bool set = false;
  };

  /// Clears one word of a bit set, and visits the positions of the bits that were set.
  template <std::invocable<int> Visit>
  static void take_bits(std::span<std::uint64_t> set, int word, const Visit& visit) {
    for (auto bits = std::exchange(set[word], 0); bits != 0; bits &= bits - 1) {
      visit(word * 64 + std::countr_zero(bits));
    }
  }

  /// Rewrites the log as the distinct columns in order, and returns their number.
  std::size_t sort_log() {
    const std::span<int> logged(log_.data(), logged_);
    std::size_t count = 0;
    if (logged.size() == log_.size()) {  // more terms than columns
      for (const int col : logged) flags_[col].set = true;
      for (int col = 0; col < std::ssize(flags_); ++col) {
        log_[count] = col;
        count += std::exchange(flags_[col].set, false) ? 1 : 0;
      }
    } else if (logged.size() * 32 < words_.size()) {  // too few to repay a sweep of the bit sets
      std::sort(logged.begin(), logged.end());
      count = std::unique(logged.begin(), logged.end()) - logged.begin();
    } else {
      for (const unsigned col : logged) {
        bits_[col / 64] |= std::uint64_t{1} << col % 64;
        words_[col / 4096] |= std::uint64_t{1} << col / 64 % 64;
      }
      for (int group = 0; group < std::ssize(words_); ++group) {
        take_bits(words_, group,
                  [&](int word) { take_bits(bits_, word, [&](int col) { log_[count++] = col; }); });
      }
    }
    return count;
  }

  std::vector<double> sums_;
  std::vector<int> log_;              // the column of each term, until it is full
  std::vector<Flag> flags_;           // the columns of the terms after that
  std::vector<std::uint64_t> bits_;   // for sorting: a bit for each column
  std::vector<std::uint64_t> words_;  // and a bit for each word of those
  std::size_t logged_ = 0;
};

/// Counts the entries that a `SparseAccumulator` would give.
class ColumnCounter {
 public:
  explicit ColumnCounter(Index cols) : last_rows_(cols, -1) {}

  void add(int col, double /*term*/) noexcept {
    size_ += std::exchange(last_rows_[col], static_cast<int>(row_)) != row_ ? 1 : 0;
  }

  /// The size of the row, which then starts afresh.
  int take() noexcept {
    ++row_;
    return static_cast<int>(std::exchange(size_, 0));
  }

 private:
  std::vector<int> last_rows_;
  Index row_ = 0;
  Index size_ = 0;
};

}  // namespace semspace::detail
