#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <semspace/kernels/pack.hpp>

namespace semspace::detail {

/// Sorts the columns of one row after another, stably and in linear time. A comparison sort would
/// mispredict every other branch, and neither method here branches on the data.
class ColumnSort {
 public:
  /// A column, and where in the row it stood.
  struct Sorted {
    int col;
    int from;
  };

  /// Valid until the next call.
  std::span<const Sorted> operator()(std::span<const int> cols) {
    if (sorted_.size() < cols.size()) sorted_.resize(cols.size());
    if (cols.size() <= longest_ranked) {
      rank(cols);
    } else {
      sort_by_digits(cols);
    }
    return {sorted_.data(), cols.size()};
  }

 private:
  using Ints = Pack<int, 16>;
  static constexpr std::size_t longest_ranked = 48;

  /// Counts, for four columns at a time, those that go before each.
  void rank(std::span<const int> cols) {
    const auto size = static_cast<int>(cols.size());
    for (int first = 0; first < size; first += Ints::size) {
      const auto place = [&](int lane) { return std::min(first + lane, size - 1); };
      const Ints::Lanes places{place(0), place(1), place(2), place(3)};
      const Ints::Lanes own{cols[place(0)], cols[place(1)], cols[place(2)], cols[place(3)]};
      Ints::Lanes ranks{};
      Ints::Lanes other_place{};
      for (const int other : cols) {
        // A true comparison is -1, so an equal column counts if it stood earlier.
        ranks -= other < own - (other_place < places);
        other_place += 1;
      }
      for (int lane = 0; lane < Ints::size; ++lane)
        sorted_[ranks[lane]] = {own[lane], places[lane]};
    }
  }

  /// A radix sort, with about as many buckets as the row has entries.
  void sort_by_digits(std::span<const int> cols) {
    constexpr int widest = 11;
    if (spare_.size() < cols.size()) spare_.resize(cols.size());
    unsigned all = 1;
    for (int at = 0; const int col : cols) {
      sorted_[at] = {col, at};
      all |= static_cast<unsigned>(col);
      ++at;
    }
    const auto bits = static_cast<int>(std::bit_width(all));
    const int most = std::min(static_cast<int>(std::bit_width(cols.size())) + 1, widest);
    const int passes = (bits + most - 1) / most;
    const int width = (bits + passes - 1) / passes;
    std::array<int, 1U << widest> next;
    for (int shift = 0; shift < bits; shift += width) {
      const auto digit = [=](int col) { return col >> shift & ((1 << width) - 1); };
      std::fill_n(next.begin(), 1 << width, 0);
      for (const int col : cols) ++next[digit(col)];
      std::exclusive_scan(next.begin(), next.begin() + (1 << width), next.begin(), 0);
      for (const Sorted entry : std::span(sorted_).first(cols.size())) {
        spare_[next[digit(entry.col)]++] = entry;
      }
      sorted_.swap(spare_);
    }
  }

  std::vector<Sorted> sorted_;
  std::vector<Sorted> spare_;
};

}  // namespace semspace::detail
