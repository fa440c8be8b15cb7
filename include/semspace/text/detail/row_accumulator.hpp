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

/// Sums positive amounts by column in a dense array, which costs far less than hashing or sorting
/// them (Gustavson 1978).
class RowAccumulator {
 public:
  explicit RowAccumulator(Index cols)
      : sums_(cols), log_(cols + 1), marks_(cols / 64 + 1), marked_(cols / 4096 + 1) {}

  void add(int col, double amount) noexcept {
    sums_[col] += amount;
    // Repeats are logged too, because asking whether a column is new would wait for its sum.
    if (logged_ < log_.size()) log_[logged_++] = col;
  }

  /// Calls `visit(col, sum)` by rising column and empties the row, in about the time that adding
  /// took.
  template <std::invocable<int, double> Visit>
  void take(const Visit& visit) {
    for (const int col : std::span(log_.data(), list_columns())) {
      visit(col, std::exchange(sums_[col], 0));
    }
    logged_ = 0;
  }

 private:
  /// Clears one word of a set of bits, and visits the positions of those that were set.
  template <std::invocable<int> Visit>
  static void take_bits(std::span<std::uint64_t> set, int word, const Visit& visit) {
    for (auto bits = std::exchange(set[word], 0); bits != 0; bits &= bits - 1) {
      visit(word * 64 + std::countr_zero(bits));
    }
  }

  /// Rewrites the log as the distinct columns in order, and returns their number.
  std::size_t list_columns() {
    const std::span<int> logged(log_.data(), logged_);
    std::size_t count = 0;
    if (logged.size() == log_.size()) {  // it has overflowed
      for (int col = 0; col < std::ssize(sums_); ++col) {
        log_[count] = col;
        count += sums_[col] > 0 ? 1 : 0;
      }
    } else if (logged.size() * 32 < marked_.size()) {  // too short to repay a sweep of the marks
      std::ranges::sort(logged);
      count = logged.size() - std::ranges::unique(logged).size();
    } else {
      for (const unsigned col : logged) {
        marks_[col / 64] |= std::uint64_t{1} << col % 64;
        marked_[col / 4096] |= std::uint64_t{1} << col / 64 % 64;
      }
      for (int group = 0; group < std::ssize(marked_); ++group) {
        take_bits(marked_, group, [&](int word) {
          take_bits(marks_, word, [&](int col) { log_[count++] = col; });
        });
      }
    }
    return count;
  }

  std::vector<double> sums_;
  std::vector<int> log_;
  std::vector<std::uint64_t> marks_;   // a bit for each column
  std::vector<std::uint64_t> marked_;  // a bit for each word of those
  std::size_t logged_ = 0;
};

/// Counts the entries that a `RowAccumulator` would give.
class RowSizer {
 public:
  explicit RowSizer(Index cols) : last_rows_(cols, -1) {}

  void add(int col, double /*amount*/) noexcept {
    size_ += std::exchange(last_rows_[col], static_cast<int>(row_)) != row_ ? 1 : 0;
  }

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
