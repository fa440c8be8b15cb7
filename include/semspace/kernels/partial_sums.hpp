#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <semspace/core/random.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Keeps the running sums of a sparse matrix's columns short. Adding n like terms one by one loses
/// about n epsilon / 10, which in float passes the tolerance from some 20,000 terms on.
///
/// After each run of rows, the sums of the last row's columns are set aside and begin again from 0.
/// Runs have random lengths, so whatever the pattern that happens to a column about once in 256 of
/// its entries, and a short column seldom costs anything.
template <Real T>
class PartialSums {
 public:
  /// `sums` holds `width` values for each column.
  PartialSums(T* sums, Index width) : sums_(sums), width_(width) {}

  [[nodiscard]] Index next_run() { return 1 + random_.below(512); }

  void set_aside(std::span<const int> cols) {
    for (const int col : cols) {
      T* const sum = sums_ + col * width_;
      cols_.push_back(col);
      aside_.insert(aside_.end(), sum, sum + width_);
      std::fill_n(sum, width_, T{0});
    }
  }

  /// Call it once, at the end.
  void add_back() const {
    const T* part = aside_.data();
    for (const int col : cols_) {
      for (T& sum : std::span(sums_ + col * width_, width_)) sum += *part++;
    }
  }

 private:
  T* sums_;
  Index width_;
  Random random_{0};
  std::vector<int> cols_;
  std::vector<T> aside_;
};

}  // namespace semspace::detail
